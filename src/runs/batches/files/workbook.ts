import { headline } from '../../../base/errors.js';
import { caseless, quote, quoteAll } from '../../../base/text.js';
import {
  belowHeadings,
  type Content,
  type HeadingCount,
  headingLine,
  isBlank,
  type Line,
  unreadable,
} from './table.js';

interface Sheet {
  name: string;
  lines: Line[];
}

/** A spreadsheet shows 15 digits, and stores the noise of its arithmetic behind them. */
function parseNumber(stored: string): number {
  const number = Number(stored);
  return Number.isInteger(number) ? number : Number(number.toPrecision(15));
}

async function sheetsOf(bytes: Buffer): Promise<Sheet[]> {
  const { default: readWorkbook } = await import('read-excel-file/node');
  const sheets = await readWorkbook(bytes, { parseNumber }).catch((error) => {
    throw unreadable(`This is not an xlsx workbook that can be read (${headline(error)}).`, 'Save it as xlsx or CSV.');
  });
  return sheets.map(({ sheet, data }) => ({
    name: sheet,
    lines: data.map((cells, index) => ({ number: index + 1, cells })).filter(({ cells }) => !cells.every(isBlank)),
  }));
}

/** The one that was asked for, or all that could be meant. */
function candidates(sheets: Sheet[], count: HeadingCount, wanted: string | undefined): Sheet[] {
  if (wanted !== undefined) {
    const sheet = sheets.find(({ name }) => caseless(name) === caseless(wanted));
    if (sheet) return [sheet];
    throw unreadable(`There is no sheet ${quote(wanted)}. The sheets are ${quoteAll(sheets.map(({ name }) => name))}.`);
  }
  const filled = sheets.filter(({ lines }) => lines.length > 0);
  const fitting = filled.filter(({ lines }) => headingLine(lines, count).named > 0);
  return fitting.length > 0 ? fitting : filled.slice(0, 1);
}

export async function readWorkbook(bytes: Buffer, count: HeadingCount, wanted: string | undefined): Promise<Content> {
  const sheets = candidates(await sheetsOf(bytes), count, wanted);
  if (sheets.length > 1) return { sheets: sheets.map(({ name }) => name) };
  return { ...belowHeadings(sheets[0]?.lines ?? [], count), hasDecimalPoint: false };
}
