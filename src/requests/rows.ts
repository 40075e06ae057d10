import { WbtError } from '../base/errors.js';
import { isRecord } from '../base/json.js';
import { withoutSealed } from '../base/masking.js';
import type { RequestSubject } from '../store/records.js';

/** The rows of an approval, where they are read and struck out as text. */

type Rows = NonNullable<RequestSubject['rows']>;

/** A text keeps its quotes and escapes, so that it cannot pass for a further row. */
export function rowsInWords(rows: Rows): string {
  const lines = withoutSealed(rows).map(({ row, values }) => {
    const cells = isRecord(values)
      ? Object.entries(values).map(([name, value]) => `${name} = ${JSON.stringify(value)}`)
      : [JSON.stringify(values)];
    return `${row}. ${cells.join(', ')}`;
  });
  return lines.join('\n');
}

/** The rows that "2, 5-7" names. It throws unless each number is that of a row. */
export function rowsNamed(text: string, rows: Rows): number[] {
  const numbers = rows.map(({ row }) => row);
  const pieces = text.replace(/\s*[-–]\s*/g, '-').split(/[\s,;]+/);
  const spans = pieces.filter(Boolean).map((piece) => {
    const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(piece) ?? [];
    const [from, to] = [Number(first), Number(last)];
    if (numbers.includes(from) && numbers.includes(to) && from <= to) return { from, to };
    const next = 'Give numbers from the list, as in 2,5-7. The request still waits.';
    throw new WbtError('invalid_arguments', `This request has no row ${JSON.stringify(piece)}.`, next);
  });
  return numbers.filter((number) => spans.some(({ from, to }) => from <= number && number <= to));
}
