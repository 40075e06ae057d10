import { mapStrings } from './json.js';
import { MASK, Secret } from './secret.js';
import { escapeRegExp } from './text.js';

/** Masking anything shorter would spoil every text and give the secret away by the gaps. */
const SHORTEST_MASKED = 4;

function inEitherCase(hex: string): string {
  return hex.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
}

/** One character, however a URL, JSON or HTML may spell it. Each encoder escapes its own choice of characters. */
function anySpelling(character: string): string {
  if (/[a-z\d]/i.test(character)) return character;
  const code = character.codePointAt(0) ?? 0;
  const units = character
    .split('')
    .map((unit) => `\\\\+u${inEitherCase(unit.charCodeAt(0).toString(16).padStart(4, '0'))}`);
  const bytes = Buffer.from(character).toString('hex').match(/../g) ?? [];
  const spellings = [
    bytes.map((byte) => `%(?:25)?${inEitherCase(byte)}`).join(''),
    units.join(''),
    `&(?:#0*${code}|#[xX]0*${inEitherCase(code.toString(16))}|[a-zA-Z]{2,8});`,
    `\\\\{0,3}${escapeRegExp(character)}`,
    ...(/\s/.test(character) ? ['\\+', '\\s?'] : []),
  ];
  return `(?:${spellings.join('|')})`;
}

/** Inside a longer base64 text, such as "user:password", a secret can start at any of three offsets. */
function base64Forms(bytes: Buffer): string[] {
  const whole = bytes.toString('base64').replace(/=+$/, '');
  const inner = [0, 1, 2].map((skipped) =>
    bytes.subarray(skipped, bytes.length - ((bytes.length - skipped) % 3)).toString('base64'),
  );
  const forms = [whole, ...inner.filter((form) => form.length >= 8)];
  return forms.map((form) => form.replace(/[+/]/g, (sign) => (sign === '+' ? '[+-]' : '[/_]')));
}

const NOT_AFTER_WORD = String.raw`(?<![\p{L}\p{N}/]|\w\.)`;
const NOT_BEFORE_WORD = String.raw`(?![\p{L}\p{N}/]|\.\w)`;
const AFTER_PASSWORD = String.raw`(?<=(?:[Pp]ass|[Pp]wd|PIN|[Ss]ecret)[^\n]{0,30}|\S: ?|=|^)`;

/** One that ordinary text has too, such as "admin" or a year. */
function isPlainWord(value: string): boolean {
  return /^(\p{L}\p{Ll}{3,11}|\d{4,6})$/u.test(value);
}

function encodingsOf(secret: Secret): string[] {
  const bytes = Buffer.from(secret.reveal());
  return [...base64Forms(bytes), inEitherCase(bytes.toString('hex'))];
}

/** A mask inside a word or an address that anyone knows would give a plain word away. So would one wherever a `public` word stands. */
function wordPattern(word: string, encodings: readonly string[], isPublic: boolean): RegExp {
  const spelled = `(?:${word}|${encodeURIComponent(word)})`;
  const asValue = `${AFTER_PASSWORD}${NOT_AFTER_WORD}${spelled}(?=["'<&@,;.]|\\s*$)|(?<=[Pp]assword\\W{1,3}(?:is )?)${spelled}`;
  const own = isPublic ? `(?:${asValue})` : NOT_AFTER_WORD + spelled;
  return new RegExp([own + NOT_BEFORE_WORD, ...encodings].join('|'), 'gu');
}

function patternOf(secret: Secret, isPublic: boolean): RegExp {
  const value = secret.reveal().trim();
  if (isPlainWord(value)) return wordPattern(value, encodingsOf(secret), isPublic);
  // A stored token can be a whole document, too long for a pattern of its spellings.
  if (value.length > 2000) return new RegExp(`${escapeRegExp(value.slice(0, 2000))}.{0,${value.length - 2000}}`, 'g');
  return new RegExp([[...value].map(anySpelling).join(''), ...encodingsOf(secret)].join('|'), 'g');
}

/** Takes known secrets, in their common encodings, out of whatever a page says. */
export class Redactor {
  private readonly patterns = new Map<string, RegExp>();
  /** The values that only look like tokens. */
  private readonly suspects = new Set<string>();
  private readonly publicWords = new Set<string>();

  add(secret: Secret): void {
    const value = secret.reveal().trim();
    if (this.suspects.delete(value)) this.patterns.delete(value);
    if (value.length >= SHORTEST_MASKED && !this.patterns.has(value))
      this.patterns.set(value, patternOf(secret, this.publicWords.has(value)));
  }

  /** It may be the id of a record, so it is not masked in a path, nor at all once a page has had it there. */
  addSuspect(secret: Secret): void {
    const value = secret.reveal().trim();
    if (this.patterns.has(value) || this.publicWords.has(value)) return;
    this.patterns.set(value, new RegExp(`(?<!/)(?:${patternOf(secret, false).source})`, 'g'));
    this.suspects.add(value);
  }

  /** An authenticator key, which sites print in groups and in either case. */
  addKey(key: Secret): void {
    this.add(key);
    this.patterns.set(
      `key ${key.reveal()}`,
      new RegExp([...key.reveal().replace(/=+$/, '')].join('[\\s-]{0,3}'), 'gi'),
    );
  }

  /** What anyone can see: a user name, or the host and path of a page. */
  notePublic(text: string): void {
    for (const word of text.split(/[^\p{L}\p{N}_-]+/u)) {
      if (this.publicWords.has(word)) continue;
      this.publicWords.add(word);
      if (this.suspects.delete(word)) this.patterns.delete(word);
      if (isPlainWord(word) && this.patterns.has(word)) this.patterns.set(word, patternOf(new Secret(word), true));
    }
  }

  finds(text: string): boolean {
    return [...this.patterns.values()].some((pattern) => text.search(pattern) >= 0);
  }

  clean<T>(value: T): T {
    if (this.patterns.size === 0) return value;
    return mapStrings(value, (text) =>
      [...this.patterns.values()].reduce((rest, pattern) => rest.replace(pattern, MASK), text),
    );
  }
}
