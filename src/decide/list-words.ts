/** The words around a list. They only spare trying: a pager is known by its build and its place, in any language. */

export const NEXT =
  /^(go to )?(the )?(next|older|weiter|nächste|suivante?|siguiente|próxim[ao]|successiv[ao]|volgende|далее|下一页|次へ)( (page|seite|\d+|results|entries|posts))*$|^(page|página) (suivante|siguiente)$/;
export const PREVIOUS =
  /^(go to |show )?(the )?(first|prev|previous|newer|vorherige|précédente?|anterior|precedente|vorige)( (page|seite|\d+|results|entries|posts))*$|^[‹«<←◀❮⟨]+$/;
export const MORE =
  /^(load|show|view|see) (\d+ )?(more|older|next)\b|^more( results)?$|^(mehr|weitere) (\S+ )?(laden|anzeigen)|^(voir|charger|afficher) plus|^(cargar|ver|mostrar) más/;

/** "No description" and "No access" are not among these: a page that lacks the list for another reason must not pass. */
export const EMPTY = new RegExp(
  [
    '^(showing |found )?0 \\p{L}+s( found)?[.!]?$',
    '\\b(0|no|zero) (matching )?(results?|records?|rows|items|entries|matches)\\b|\\bno data\\b',
    '^(there (are|were) |you have )no (\\p{L}+ ){0,2}\\p{L}+s\\b|^no (\\p{L}+ ){0,2}\\p{L}+s (were |have been )?(found|yet|match|logged|available|to (show|display))',
    '^nothing (found|here yet|to (show|display))|did not match any|(list|folder|inbox|cart) is empty',
    '^keine \\p{L}+ (gefunden|vorhanden)|^keine (ergebnisse|einträge|treffer|daten)|^aucun(e)? (résultat|élément|donnée)',
    '^no (hay|se encontraron) |^nenhum (resultado|registro)|^nessun risultato|^geen resultaten',
  ].join('|'),
  'iu',
);
export const LOADING = /^(loading|please wait|fetching|searching|lädt|wird geladen|chargement|cargando)\b[^\d]{0,20}$/i;

/** In a control's words or its markup. */
export const COMMAND =
  /export|import|download|upload|print|filter|search|sort|refresh|reload|save|submit|apply|cancel|close|delete|remove|danger|destroy|clear|reset|edit|create|share|select|logout|\b(add|new|send|back|top|help|go|ok|csv|pdf|xlsx?|excel)\b/i;
