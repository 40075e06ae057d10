/** What unmarked text says about an outcome, in the common languages. Markup, where there is any, counts first. */

/** Matches whole words in any script; `\b` knows only ASCII. */
function words(...alternatives: string[]): RegExp {
  return new RegExp(`(?<![\\p{Lu}\\p{Ll}\\p{N}])(?:${alternatives.join('|')})(?![\\p{Lu}\\p{Ll}\\p{N}])`, 'iu');
}

const FAILURE = words(
  'errors?|fail(?:ed|ure|s)?|invalid|incorrect|wrong|denied|forbidden|rejected|refused|declined|unable|unsuccessful(?:ly)?',
  "cannot|can['’]t|could(?: not|n['’]t)|unavailable|expired|required|oops|sorry|try again|no changes|no longer",
  'already (?:exists?|been taken|taken|in use)|not (?:found|allowed|valid|possible|authori[sz]ed)',
  // A maintenance can also be the record that was saved.
  '(?:under|undergoing|for|in|en|to|scheduled) maintenance|maintenance (?:mode|in progress|en cours)|^maintenance$',
  'timed out|read-only',
  '\\p{L}*fehler|fehlgeschlagen|ungültig\\p{L}*|nicht möglich|existiert bereits',
  'erreur|échec|échoué|invalide|impossible|existe déjà',
  'no se pudo|ya existe|erro|falha|falhou|errore|non riuscit[oa]|fout|mislukt|ошибка|не удалось|失败|失敗|エラー',
);

const SUCCESS = words(
  'success(?:ful(?:ly)?)?|saved|sent|added|created|updated|submitted|stored|recorded|received|booked|placed|applied',
  'deleted|removed|uploaded|published|confirmed|archived|renamed|marked as|thank you|thanks',
  'erfolgreich|gespeichert|gesendet|vielen dank|succès|enregistrée?s?|envoyée?s?|merci',
  'éxito|guardad[oa]s?|enviad[oa]s?|gracias|sucesso|salv[oa]s?|obrigad[oa]|salvat[oaie]|grazie|opgeslagen|bedankt',
  'успешно|сохран[её]н\\p{L}*|成功|保存しました',
);

/** Before a word of success, these turn it round: "not saved", "0 records updated", "already added". */
const NEGATION = words(
  "not|\\p{L}+n['’]t|no|never|nothing|none|0|already|nicht|kein\\p{L}*|bereits|pas|aucune?|déjà",
  'ning[uú]n[oa]?|ya|não|nenhuma?|non|nessun[oa]?|già|niet|geen|не|уже|未|不',
);

/** Labels of data, not news: "Created by", "Last updated". */
const LABEL = /^(?:last \p{L}+.*|date \p{L}+:?|\p{L}+ (?:by|at|on|date|time):?|\p{L}+:)$/iu;
const NOT_YET = words('being|(?:will|to|must|should) be|about to|once|before|unsaved');
const QUESTION = words(
  'are you sure|do you (?:really )?want|please (?:confirm|review|check)|(?:confirm|review) your|check your (?:answers|details|entries)|sind sie sicher|êtes-vous sûr|está seguro',
);
/** A fault of the server's own, after which the values may be stored or not. */
const BREAKDOWN = words(
  'internal|unexpected|exception|went wrong|time[d -]*out|unavailable|later|server|interne?r?|unerwartet\\p{L}*|inattendue?|inesperado',
);
const BUSY =
  /^(?:processing|saving|sending|submitting|loading|working|please wait|one moment|bitte warten)\b|^[^.]{1,40}(?:…|\.\.\.)$/i;

/** The person's own values are not the page's words: an issue may well be titled "Printer error". */
export function withoutValues(text: string, values: readonly string[]): string {
  const longestFirst = values.filter((value) => value.length > 2).sort((one, other) => other.length - one.length);
  return longestFirst.reduce((rest, value) => rest.replaceAll(value, ' '), text);
}

function sentencesOf(text: string, values: readonly string[]): string[] {
  return withoutValues(text, values).split(/(?<=[.!?。])\s+/);
}

function stanceOf(sentence: string): 'success' | 'failure' | undefined {
  // "No errors" and "no further action is required" are good news.
  const rest = sentence.replace(/\b(?:no|0|without)(?: \p{L}+){0,3} (?:errors?|required|failures?)\b/giu, '');
  if (FAILURE.test(rest)) return 'failure';
  const praise = SUCCESS.exec(rest);
  if (!praise || LABEL.test(rest.trim())) return undefined;
  if (NEGATION.test(rest.slice(0, praise.index))) return 'failure';
  return NOT_YET.test(rest) || rest.endsWith('?') ? undefined : 'success';
}

export function saysFailure(text: string, values: readonly string[] = []): boolean {
  return sentencesOf(text, values).map(stanceOf).includes('failure');
}

export function saysSuccess(text: string, values: readonly string[] = []): boolean {
  const stances = sentencesOf(text, values).map(stanceOf);
  return stances.includes('success') && !stances.includes('failure') && !asksToConfirm(text, values);
}

export function asksToConfirm(text: string, values: readonly string[] = []): boolean {
  return sentencesOf(text, values).some((sentence) =>
    QUESTION.test(sentence.replace(/please check your (?:e-?mail|inbox)/i, '')),
  );
}

/** Whether it tells of a save at all, as "Order saved, but the mail failed" does. */
export function mentionsSuccess(text: string, values: readonly string[]): boolean {
  const clauses = withoutValues(text, values).split(/[.!?,;:。]\s*|\bbut\b/);
  return clauses.length > 1 && clauses.map(stanceOf).includes('success');
}

/** Whether the word before a phrase turns it round, as in "not paid". */
export function isNegated(line: string, phrase: string): boolean {
  const lead = line.slice(0, Math.max(0, line.toLowerCase().indexOf(phrase.toLowerCase())));
  return NEGATION.test(/(?:\p{Lo}|[\p{L}'’]+[ -](?:yet |been )*)$/u.exec(lead)?.[0] ?? '');
}

export function saysBreakdown(text: string): boolean {
  return BREAKDOWN.test(text);
}

export function saysBusy(text: string): boolean {
  return BUSY.test(text);
}
