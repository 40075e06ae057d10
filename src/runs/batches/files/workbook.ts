import { unzipSync } from 'fflate';
import { headline, WbtError } from '../../../base/errors.js';
import { LIMITS } from '../../../base/limits.js';
import { caseless, quote, quoteAll } from '../../../base/text.js';
import { sheetsOfOds } from './ods.js';
import {
  belowHeadings,
  type Content,
  type HeadingCount,
  headingLine,
  type Line,
  MOST_CELLS,
  type Sheet,
  type Table,
  tooLargeWorkbook,
  unreadable,
} from './table.js';
import { sheetsOfXlsx } from './xlsx.js';

const MOST_UNPACKED_BYTES = 3 * LIMITS.batchBytes;
/** What deflating can gain at most. It bounds a part that states no size. */
const BEST_RATIO = 1032;
const ODS_CONTENT = 'content.xml';

/** Both unpackers stop at the size that a part states, so a workbook that is too large is refused before either begins. */
function refuseLarge(archive: Buffer): void {
  let bytes = 0;
  unzipSync(archive, {
    filter({ size, originalSize }) {
      bytes += originalSize > 0 ? originalSize : size * BEST_RATIO;
      return false;
    },
  });
  if (bytes > MOST_UNPACKED_BYTES) throw tooLargeWorkbook();
}

async function sheetsOf(bytes: Buffer, isZipped: boolean): Promise<Sheet[]> {
  try {
    if (isZipped) refuseLarge(bytes);
    const content = isZipped ? unzipSync(bytes, { filter: ({ name }) => name === ODS_CONTENT })[ODS_CONTENT] : bytes;
    return content ? sheetsOfOds(new TextDecoder().decode(content)) : await sheetsOfXlsx(bytes);
  } catch (error) {
    if (error instanceof WbtError) throw error;
    const message = `This is not an xlsx or ods workbook that can be read (${headline(error)}).`;
    throw unreadable(message, 'Save it as xlsx, ods or CSV, without a password.');
  }
}

/** The one that was asked for, or all that could be meant. */
function candidates(sheets: Sheet[], count: HeadingCount, wanted: string | undefined): Sheet[] {
  if (wanted !== undefined) {
    const sheet = sheets.find(({ name }) => caseless(name) === caseless(wanted));
    if (sheet) return [sheet];
    throw unreadable(`There is no sheet ${quote(wanted)}. The sheets are ${quoteAll(sheets.map(({ name }) => name))}.`);
  }
  const shown = sheets.filter(({ lines, isHidden }) => lines.length > 0 && !isHidden);
  const fitting = shown.filter(({ lines }) => headingLine(lines, count).named > 0);
  return fitting.length > 0 ? fitting : shown.slice(0, 1);
}

/** A merged cell lends its value to the rows that it spans. What the cells under it still hold is not seen, and goes. */
function spreadMerges({ lines, merges }: Sheet, width: number): void {
  const byRow = new Map(lines.map((line) => [line.number - 1, line]));
  const lastRow = (lines.at(-1)?.number ?? 0) - 1;
  let covered = 0;
  for (const { startRow, startCol, endRow, endCol } of merges) {
    const value = byRow.get(startRow)?.cells[startCol];
    const cover = (line: Line, place: number): void => {
      line.cells[place] = place === startCol ? value : undefined;
      if (value === undefined || (place === startCol && line.number - 1 === startRow)) return;
      line.merged = (line.merged ?? new Map()).set(place, place === startCol ? 'above' : 'left');
    };
    for (let row = startRow; row <= Math.min(endRow, lastRow); row += 1) {
      const line = byRow.get(row);
      covered += 1;
      for (let place = startCol; line && place <= endCol && place < width; place += 1) cover(line, place);
    }
    if (covered > MOST_CELLS) throw tooLargeWorkbook();
  }
}

function tableOf(sheet: Sheet, count: HeadingCount): Table {
  const width = sheet.lines.reduce((most, { cells }) => Math.max(most, cells.length), 0);
  if (width * sheet.lines.length > MOST_CELLS) throw tooLargeWorkbook();
  for (const { cells } of sheet.lines) cells.length = width;
  spreadMerges(sheet, width);
  return { ...belowHeadings(sheet.lines, count), hasDecimalPoint: false, hiddenColumns: sheet.hiddenColumns };
}

export async function readWorkbook(
  bytes: Buffer,
  isZipped: boolean,
  count: HeadingCount,
  wanted: string | undefined,
): Promise<Content> {
  const all = await sheetsOf(bytes, isZipped);
  const meant = candidates(all, count, wanted);
  const sheets = all
    .filter(({ lines }) => lines.length > 0)
    .map((sheet) => ({ name: sheet.name, isHidden: sheet.isHidden, isMeant: meant.includes(sheet) }));
  if (sheets.length === 0) throw unreadable('The file has no rows.');
  const [only, other] = meant;
  return { sheets, table: only && !other ? tableOf(only, count) : undefined };
}
