import { quote } from '../../base/text.js';
import { type Input, valueAsText } from '../../definition/inputs.js';

/** Undoing what a spreadsheet has done to a value, or saying that it cannot be undone. */

type Tidied = { value: unknown } | { problem: string };

const FORMULA_ERROR = /^(#(N\/A|NV|(REF|VALUE|WERT|BEZUG|DIV\/0|NUM|NULL|SPILL|CALC|ERROR)!|NAME\?|#{3,})|Err:5\d\d)$/;
/** A spreadsheet saves a number of twelve digits or more as it shows it. */
const SHORTENED_NUMBER = /^-?\d[.,]\d+E\+(1[1-9]|[2-9]\d)$/;
const WITH_EXPONENT = /^-?\d([.,]\d+)?e[-+]?\d\d?$/i;
/** A spreadsheet keeps 15 digits of a number. */
const FIRST_INEXACT = 1e15;

function fromMoment({ type }: Input, moment: Date): string {
  const [date = '', time = ''] = new Date(Math.round(moment.getTime() / 1000) * 1000).toISOString().split(/[T.]/);
  const shortTime = time.replace(/:00$/, '');
  const hasNoDate = date < '1900' || date === '1904-01-01';
  if (hasNoDate || (type === 'time' && time !== '00:00:00')) return shortTime;
  return type === 'date' || time === '00:00:00' ? date : `${date} ${shortTime}`;
}

function tidyNumber(value: number): Tidied {
  if (Math.abs(value) < FIRST_INEXACT) return { value };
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
  if (cell instanceof Date)
    return Number.isNaN(cell.getTime()) ? { problem: 'This is no date.' } : { value: fromMoment(input, cell) };
  if (typeof cell === 'string') return fromText(input, cell);
  if (cell instanceof Error) return { problem: cell.message };
  return typeof cell === 'number' ? tidyNumber(cell) : { value: cell };
}
