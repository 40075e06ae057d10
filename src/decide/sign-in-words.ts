/** What sign-in pages say, in the common languages. All are matched against text in small letters. */

function anyOf(...alternatives: string[]): RegExp {
  return new RegExp(alternatives.join('|'), 'iu');
}

function whole(...alternatives: string[]): RegExp {
  return new RegExp(`^(?:${alternatives.join('|')})$`, 'iu');
}

const SIGN_IN_VERBS = [
  'log ?(in|on)|sign[- ]?(in|on)|anmelden|einloggen|se connecter|connexion|iniciar sesi[oó]n|iniciar sessão|entrar',
  'acceder|accedi|inloggen|logga in|logg inn|log ind|zaloguj( się)?|giriş yap|войти|ログイン|登录|登入|로그인',
].join('|');

export const SIGN_IN = whole(SIGN_IN_VERBS);
/** "Sign in to your account", "Log in now". */
export const SIGN_IN_AND_MORE = anyOf(`^(${SIGN_IN_VERBS})(?!\\p{L})`);
/** Buttons of a sign-in form that lead somewhere else. */
export const ASIDE = anyOf(
  'forgot|reset|register|sign[- ]?up|create .*account|cancel|^(back|show|hide)\\b|\\bhelp\\b|magic link',
  'vergessen|registrier|abbrechen|oublié|inscri|annuler|olvid|esquec|dimentic|vergeten',
);
/** "Continue with email", beside the providers. */
export const OWN_WAY =
  /(with|using|via|use|mit|avec|con|com|met) (my |your |an? )?(e-?mail|user ?name|password|passwort|credentials|correo)/i;
export const SIGN_OUT = anyOf(
  'log ?(out|off)|sign[- ]?out|abmelden|ausloggen|d[ée]connexion|se déconnecter|cerrar sesi[oó]n|^sair$|^esci$',
  'uitloggen|logga ut|wyloguj|выйти|ログアウト|退出登录|로그아웃',
);
export const GO_ON = whole(
  'next|continue|weiter|suivant|continuer|siguiente|continuar|avanti|volgende|dalej|далее|次へ|下一步',
);
/** "Sign in with Acme", which leaves for another site. */
export const PROVIDER = anyOf(
  `^(${SIGN_IN_VERBS}|continue|weiter|continuer|continuar) (with|via|using|through|mit|über|avec|con|com|met) `,
  '^mit .+ anmelden$|single sign[- ]?on|\\bsso\\b',
);

export const REMEMBER = anyOf(
  "remember|keep me|stay (signed|logged)|trust(ed)? (this|device|browser)|(don't|do not) (ask|challenge|require)|skip .* (days|next time)",
  'angemeldet bleiben|eingeloggt bleiben|merken|vertrauen|nicht (mehr|erneut) fragen|souvenir|rester connect|faire confiance|ne plus (me )?demander',
  'recordar|recu[eé]rd|mantener|confiar|no volver a pregunt|lembrar|manter|ricorda|resta (connesso|collegato)|attendibile',
  'onthoud|(ingelogd|aangemeld) blijven|vertrouw|kom ihåg|husk m[ei]g|zapamiętaj|nie wylogowuj|beni hatırla',
  'запомнить|доверять|ログインしたまま|ログイン状態を保持|記憶|信頼|记住|保持登录|信任|로그인 (상태 )?유지|기억',
);
export const FORGET = /(don't|do not|never) (remember|keep|trust|stay)|public|shared|öffentlich|nicht merken/i;
export const YES = anyOf('^(yes|ja|oui|sí|si|sì|sim|tak|да|はい|是|예)(?!\\p{L})|^(trust|stay|remember|keep)\\b');
/** A page that offers to set something up, on the way in. */
export const NOT_NOW = whole(
  'not now|skip for now|maybe later|(remind|ask) me later|jetzt nicht|später|plus tard|ahora no|agora não',
);

export const USERNAME = /user|e-?mail|login|account|identifi|benutzer|usu[aá]rio|utilisateur|utente|gebruiker/i;

/** Names that only a box for a one-time code has. */
export const CODE = anyOf(
  'one[- ]?time|(?<![a-z])(t?otp|2fa|mfa)(?![a-z])|passcode|two[- ]?(factor|step)',
  '(verification|security|authenticat\\w+|confirmation|sms|login|sign-in|digit)[ _-]?(code|token|pin)',
  '(bestätigungs|sicherheits|verifizierungs|einmal|verificatie)-?(code|passwort)|code de (vérification|sécurité|confirmation)',
  'c[oó]digo de (verifica|segur|confirma)|codice di (verifica|sicurezza)|код подтверждения|確認コード|認証コード|验证码|인증 ?(코드|번호)',
);
/** Names that such a box may have, where the page around it says so. */
export const MAYBE_CODE = /code|token|\bpin\b|c[oó]digo|codice|kod|код|コード|digit/i;
export const OTHER_CODE =
  /post|zip|promo|coupon|discount|country|area code|company|branch|captcha|recovery|backup|scratch/i;
export const OPTIONAL = /optional|if (enabled|any|you|set|active|required)|falls |facultatif|opcional/i;
export const CODE_FROM_APP = anyOf('authenticat(or|ion app)|(?<![a-z])totp|\\bapp\\b|application|aplica[cç]|アプリ');
export const CODE_WAS_SENT = anyOf(
  '\\b(sent|texted|e-?mailed|sms|text message|inbox)\\b|check your e-?mail',
  'gesendet|geschickt|envoyé|enviad|enviamos|inviato|verzonden|gestuurd|отправ|送信|已发送',
);
export const SEND_CODE = /^(send|text|e-?mail|get|request)( me)?( a| the| my)?( \w+)? code\b|^code (senden|anfordern)/i;
export const CONFIRM = anyOf(
  '^(verify|confirm|submit|authenticate|validate|ok|bestätigen|prüfen|vérifier|valider|confirmer|verificar|confirmar|verifica|conferma)(?!\\p{L})',
);
/** Buttons beside a code box that must not be taken for the one that sends it. */
export const NOT_CONFIRM = /resend|again|new code|another|cancel|back|erneut|abbrechen|renvoyer|annuler|reenviar/i;

export const APPROVAL = anyOf(
  '(approve|confirm|accept) (the |this |your )?(sign[- ]?in|log ?in|request|notification|prompt)',
  'check your (phone|device|mobile|\\w+ app)|open (the|your) .{0,30}app|push notification|waiting for (your )?(approval|confirmation)',
  'tap (yes|approve)|(sent|pushed) a (notification|request|(sign-in|login|magic) link)',
  'anmeld\\p{L}+ .{0,40}(bestätigen|genehmigen|freigeben)|approuve[zr]|aprueb[ae]|aprov[ae] ',
);
export const PASSKEY = /passkey|security key|webauthn|sicherheitsschlüssel|clé (d'accès|de sécurité)|llave de acceso/i;
export const USE_PASSWORD =
  /(use|enter|with|mit|avec|con) (my |your |a |the )?(password|passwort|mot de passe|contraseña)/i;

export const EXPIRED = anyOf(
  '(session|log ?in|sign-in) (has |is )?(expired|timed out|ended)|(been|are|were) (signed|logged) out|(sign|log) ?in again',
  'sitzung .{0,12}abgelaufen|session a expiré|sesión .{0,6}(caducado|expirado)|sessão expir|sessione .{0,4}scaduta',
);
/** Addresses and titles of pages that are still part of a sign-in. */
export const ON_THE_WAY_IN = anyOf(
  '(?<![a-z])(log[-_ ]?(in|on)|sign[-_ ]?(in|on)|o?auth2?|authenticat\\w+|authori[sz]e|sso|saml|mfa|2fa|t?otp|challenge|verify|verification|checkpoint|two[-_ ]?(factor|step))(?![a-z])',
);

export const PUZZLE = anyOf(
  "captcha|not a (ro)?bot|(you are|you're|are you|i am|i'm) (a |an )?(real )?(human|person|robot)|human (verification|check)",
  'solve (the|this) puzzle|complete the (puzzle|challenge|security check)|press (and|&) hold|slide to (verify|complete)',
  'kein roboter|ein mensch sind|pas un robot|êtes (un )?humain|no soy un robot|eres (un )?humano|não sou um robô|non sono un robot|не робот|人机验证',
);

export const UNAVAILABLE = /temporarily unavailable|service unavailable|maintenance/i;
export const ABOUT_CODE = /code|token|otp|c[oó]digo/i;
export const ABOUT_PASSWORD = /passw|mot de passe|contraseña|senha|credentials/i;

/** Where Google's sign-in leads a browser that a program steers, in every language. */
export function isTurnedAway(url: string): boolean {
  return /^https?:\/\/[^/]+\/(v\d+\/signin\/rejected|signin\/(v\d+\/)?(rejected|deniedsigninrejected))\b/.test(url);
}
