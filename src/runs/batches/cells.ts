import { quote } from '../../base/text.js';
import { type Input, valueAsText } from '../../definition/inputs.js';
import { MOST_DIGITS } from './formatted-cells.js';

/** Undoing what a spreadsheet has done to a value, or saying that it cannot be undone. */

type Tidied = { value: unknown } | { problem: string };

const FORMULA_ERROR = /^(#(N\/A|NV|(REF|VALUE|WERT|BEZUG|DIV\/0|NUM|NULL|SPILL|CALC|ERROR)!|NAME\?|#{3,})|Err:5\d\d)$/;
/** A spreadsheet saves a number of twelve digits or more as it shows it. */
const SHORTENED_NUMBER = /^-?\d[.,]\d+E\+(1[1-9]|[2-9]\d)$/;
const WITH_EXPONENT = /^-?\d([.,]\d+)?e[-+]?\d\d?$/i;

function tidyNumber(value: number): Tidied {
  if (Math.abs(value) < 10 ** MOST_DIGITS) return { value };
  return { problem: `${valueAsText(value)} has more than 15 digits, so some may be lost. Store it as text.` };
}

function fromText({ type }: Input, written: string): Tidied {
  const text = written
    .normalize('NFC')
    .replace(/\r\n?/g, '\n')
    .replace(/[\u00a0\u202f]/g, ' ')
    .replace(/^[\s\u200b]+/, '')
    .replace(/\u200b$/, '')
    .trimEnd()
    // Exports write ="007" so that a spreadsheet keeps the zeros.
    .replace(/^="([^"]*)"$/, '$1');
  if (FORMULA_ERROR.test(text)) return { problem: `${quote(text)} is a spreadsheet's error, not a value.` };
  if (SHORTENED_NUMBER.test(text))
    return { problem: `${quote(text)} is a long number that a spreadsheet has shortened. Format the column as text.` };
  if (text.includes('\ufffd'))
    return { problem: `${quote(text)} has lost a character to a wrong encoding. Type it again.` };
  if (/(?![\n\t])\p{Cc}/u.test(text)) return { problem: 'It holds a control character. Type it again.' };
  if (type === 'number' && WITH_EXPONENT.test(text)) return tidyNumber(Number(text.replace(',', '.')));
  if (type === 'number' && text.endsWith('%'))
    return { problem: `${quote(text)} is a percentage. Write the plain number that the site wants.` };
  return { value: type === 'time' ? text.replace(/^(\d+:\d\d):00\b/, '$1') : text };
}

export function tidyCell(input: Input, cell: unknown): Tidied {
  if (typeof cell === 'string') return fromText(input, cell);
  if (cell instanceof Error) return { problem: cell.message };
  return typeof cell === 'number' ? tidyNumber(cell) : { value: cell };
}
