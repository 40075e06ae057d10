import { decodeText, WESTERN } from '../../../base/decode-text.js';
import { WbtError } from '../../../base/errors.js';
import { harmless, quote } from '../../../base/text.js';
import type { Content } from './table.js';

/**
 * Excel saves plain CSV in the code page of its country, and the file does not say which. Statistical detectors call
 * every short file Western, so the owner is shown its words in each, and chooses.
 */

const REGIONS = {
  [WESTERN]: 'Western European',
  'windows-1250': 'Central European',
  'windows-1251': 'Cyrillic',
  'windows-1253': 'Greek',
  'windows-1254': 'Turkish',
  'windows-1255': 'Hebrew',
  'windows-1256': 'Arabic',
  'windows-1257': 'Baltic',
  'windows-874': 'Thai',
  shift_jis: 'Japanese',
  gbk: 'Simplified Chinese',
  big5: 'Traditional Chinese',
  'euc-kr': 'Korean',
  macintosh: 'Western, from a Mac',
};

/** Signs and letters that the Latin code pages share, and letters in places where only Western languages have them. */
const SURELY_WESTERN =
  /[€„…“”•–—™\u00a0§°«»©®]|[‘’](?![a-z]{2})|£(?!\p{L})|[äöüßéáíóúçô]|ñ(?=[aeiouáéíóú])|ão|õe|(?<![aeiouy])è(?![aeiouy])|à(?!\p{L})/giu;
/** A word of another script comes out as nothing but accents, and a Mac's accents as signs inside words. */
const SURELY_OTHER = /(?<!\p{L})[À-ÿ]{2,}(?!\p{L})|[A-Za-z][„…“”•§][A-Za-z]|[a-z]–[a-z]/u;
const CELL_BEYOND_ASCII = /[^\t\r\n,;|"]{0,20}[\x80-\xff][^\t\r\n,;|"]{0,20}/g;
const SAMPLE_CELLS = 3;

function isBeyondAscii(text: string): boolean {
  return /[^\0-\x7f]/.test(text);
}

function readsOnlyAsWestern(text: string): boolean {
  return !SURELY_OTHER.test(text) && !isBeyondAscii(text.replace(SURELY_WESTERN, ''));
}

export function isSurelyWestern(bytes: Buffer): boolean {
  return readsOnlyAsWestern(decodeText(bytes));
}

export function decodeAs(bytes: Buffer, encoding: string): string {
  try {
    const decoder = new TextDecoder(encoding);
    return decoder.encoding === WESTERN ? decodeText(bytes) : decoder.decode(bytes);
  } catch {
    const next = `Some are ${Object.keys(REGIONS).join(', ')}.`;
    throw new WbtError('invalid_arguments', `There is no encoding ${quote(encoding)}.`, next);
  }
}

/** The first cells with letters that are in doubt, in each encoding that can read them. */
export function encodingsOf(bytes: Buffer): NonNullable<Content['encodings']> {
  const cells: string[] = [];
  for (const [cell] of bytes.toString('latin1').matchAll(CELL_BEYOND_ASCII)) {
    const isNews = [...cell].some((byte) => isBeyondAscii(byte) && !cells.some((other) => other.includes(byte)));
    if (isNews && !isSurelyWestern(Buffer.from(cell, 'latin1'))) cells.push(cell);
    if (cells.length === SAMPLE_CELLS) break;
  }
  const sample = Buffer.from(cells.join(', '), 'latin1');
  return Object.entries(REGIONS)
    .map(([name, region]) => ({ name, region, sample: harmless(decodeAs(sample, name)) }))
    .filter(({ name, sample }) => name === WESTERN || !/\ufffd(?!,|$)/.test(sample));
}
