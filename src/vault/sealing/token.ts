/** Bytes as one word of letters and digits, which no chat or Markdown renderer has a reason to change. */

export type Bytes = Uint8Array<ArrayBuffer>;
export type TokenKind = 'seal' | 'sealed';

const ALPHABET = 'abcdefghijklmnopqrstuvwxyz234567';
const CHECK_BYTES = 4;
/** Line breaks and spaces as JSON and HTML spell them, whose letters would pass for part of a token. */
const SPELT_OUT = /\\[nrt]|<\/?[a-z]{1,6} ?\/?>|&#?[a-z0-9]{1,6};/g;

export class SealingError extends Error {
  constructor(readonly reason: 'absent' | 'damaged' | 'foreign' | 'malformed') {
    super(`The text is ${reason}.`);
  }
}

export function joined(...parts: Uint8Array[]): Bytes {
  return Uint8Array.from(parts.flatMap((part) => [...part]));
}

export function toBase32(bytes: Uint8Array): string {
  const bits = [...bytes].map((byte) => byte.toString(2).padStart(8, '0')).join('');
  return (bits.match(/.{1,5}/g) ?? []).map((group) => ALPHABET[Number.parseInt(group.padEnd(5, '0'), 2)]).join('');
}

export function fromBase32(text: string): Bytes {
  const bits = [...text].map((letter) => ALPHABET.indexOf(letter).toString(2).padStart(5, '0')).join('');
  return Uint8Array.from(bits.match(/.{8}/g) ?? [], (group) => Number.parseInt(group, 2));
}

export async function toToken(kind: TokenKind, body: Bytes): Promise<string> {
  const check = new Uint8Array(await crypto.subtle.digest('SHA-256', body), 0, CHECK_BYTES);
  return `wbt${kind}1${toBase32(joined(body, check))}0`;
}

/** Finds the token among other words, whatever spaces and punctuation have got into it. */
export async function fromToken(kind: TokenKind, text: string): Promise<Bytes> {
  const lowered = text.toLowerCase();
  const spellings = [lowered, lowered.replace(SPELT_OUT, '')].map((spelling) => spelling.replace(/[^a-z0-9]/g, ''));
  for (const spelling of spellings) {
    for (const [token, letters = ''] of spelling.matchAll(new RegExp(`wbt${kind}1([a-z2-7]+)0`, 'g'))) {
      const body = fromBase32(letters).slice(0, -CHECK_BYTES);
      if ((await toToken(kind, body)) === token) return body;
    }
  }
  throw new SealingError(spellings.some((spelling) => spelling.includes(`wbt${kind}1`)) ? 'damaged' : 'absent');
}
