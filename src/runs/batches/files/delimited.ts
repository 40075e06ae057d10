import { CsvError, type Options, parse } from 'csv-parse/sync';
import {
  belowHeadings,
  type HeadingCount,
  headingLine,
  isBlank,
  type Line,
  MOST_LINES,
  type Table,
  tooManyRows,
  unreadable,
} from './table.js';

const DELIMITERS = [',', ';', '\t', '|'];
const SAMPLE_CHARACTERS = 100_000;

function linesOf(text: string, delimiter: string, options: Options): Line[] {
  const lines: Line[] = [];
  let number = 0;
  const keep = (cells: string[]): null => {
    number += 1;
    if (!cells.every(isBlank)) lines.push({ number, cells });
    if (lines.length > MOST_LINES) throw tooManyRows();
    return null;
  };
  const layout = { delimiter, record_delimiter: ['\r\n', '\n', '\r'], trim: delimiter !== '\t' };
  parse(text, { ...layout, relax_column_count: true, on_record: keep, ...options });
  return lines;
}

/** The one under which a line names the most inputs, and then has the most cells. */
function delimiterOf(text: string, count: HeadingCount): string {
  const sample = text.slice(0, SAMPLE_CHARACTERS);
  const ranked = DELIMITERS.map((delimiter) => {
    const lines = linesOf(sample, delimiter, { relax_quotes: true, skip_records_with_error: true });
    const { index, named } = headingLine(lines, count);
    return { delimiter, named, width: lines[index]?.cells.length ?? 0 };
  }).sort((first, second) => second.named - first.named || second.width - first.width);
  return ranked[0]?.delimiter ?? ',';
}

/** A quote inside a cell, as in 5" nails, is only a character. One that opens a cell and never closes swallows rows. */
function wholeLines(text: string, delimiter: string, relax_quotes = false): Line[] {
  try {
    return linesOf(text, delimiter, { relax_quotes });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    if (error.code === 'INVALID_OPENING_QUOTE' && !relax_quotes) return wholeLines(text, delimiter, true);
    throw unreadable(
      `Row ${Number(error.records) + 1}: a cell begins with a quote (") and does not end with one.`,
      'Close it, and write a quote inside it twice.',
    );
  }
}

export function readDelimited(text: string, count: HeadingCount): Table {
  const delimiter = delimiterOf(text, count);
  const table = belowHeadings(wholeLines(text, delimiter), count);
  return { ...table, hasDecimalPoint: delimiter === ',' && table.headings.length > 1 };
}
