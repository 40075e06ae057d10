import { mapStrings } from './json.js';
import { MASK, type Secret } from './secret.js';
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

/** Takes known secrets, in their common encodings, out of whatever a page says. */
export class Redactor {
  private readonly patterns = new Map<string, RegExp>();

  add(secret: Secret): void {
    const value = secret.reveal().trim();
    if (value.length < SHORTEST_MASKED || this.patterns.has(value)) return;
    const bytes = Buffer.from(secret.reveal());
    const forms = [[...value].map(anySpelling).join(''), ...base64Forms(bytes), inEitherCase(bytes.toString('hex'))];
    // A stored token can be a whole document, too long for a pattern of its spellings.
    this.patterns.set(
      value,
      new RegExp(
        value.length > 2000 ? `${escapeRegExp(value.slice(0, 2000))}.{0,${value.length - 2000}}` : forms.join('|'),
        'g',
      ),
    );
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
