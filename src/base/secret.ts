export const MASK = '[secret]';

/** A value that prints as a mask, so that a log line or an error cannot carry it by accident. */
export class Secret {
  readonly #value: string;

  constructor(value: string) {
    this.#value = value;
  }

  reveal(): string {
    return this.#value;
  }

  toString(): string {
    return MASK;
  }

  toJSON(): string {
    return MASK;
  }
}

/** A secret parameter is stored as a text with this start, and opened only for the step that uses it. */
export const SEALED = 'wbt-sealed:';

export function isSealed(value: unknown): value is `${typeof SEALED}${string}` {
  return typeof value === 'string' && value.startsWith(SEALED);
}

export function holdsSealed(value: unknown): boolean {
  return JSON.stringify(value)?.includes(SEALED) ?? false;
}

const PASSWORD = String.raw`\b(pass(word|wort|phrase|wd)|pwd)\b`;
const SIGNS = [
  String.raw`${PASSWORD}\s*[:=]\s*\S`,
  String.raw`${PASSWORD}(\s+(for|of|at|on|to)(\s+[^\s,]+){1,3})?\s+is\s`,
  String.raw`${PASSWORD}\s+\S*[\d!#$%&*@]`,
  String.raw`\bwith\s+(the\s+)?${PASSWORD}\s+\S`,
  'otpauth://',
  String.raw`\b\d{6,}:[\w-]{30,}`,
];

/** Whether a person's text seems to give a password, an authenticator key or a bot's token. A bare one cannot be told. */
export function namesSecret(text: string): boolean {
  return new RegExp(SIGNS.join('|'), 'i').test(text);
}
