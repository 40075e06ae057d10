import { dateToSerial } from 'hucre';
import { type Cell, type CellValue, readXlsx, type Sheet as XlsxSheet } from 'hucre/xlsx';
import { format, getFormatDateInfo } from 'numfmt';
import { addsUpOtherRows } from './formulas.js';
import { errorCell, Formatted, isBlank, type Line, type Sheet, uncalculatedCell, withoutNoise } from './table.js';

const DAYS_TO_1904 = 1462;
/** Excel's own short dates are stored without a language, and each computer shows them in its own. */
const SHORT_DATES = new Map([
  ['m/d/yyyy', 'yyyy-mm-dd'],
  ['m/d/yyyy h:mm', 'yyyy-mm-dd hh:mm'],
]);

function shownAs(pattern: string, value: number | string): string {
  return format(pattern, value, { throws: false }).trim();
}

function numberCell(stored: number, pattern = 'General'): unknown {
  return /^(general|@)$/i.test(pattern) ? stored : new Formatted(shownAs(pattern, stored), stored, 'number');
}

function momentCell(moment: Date, is1904: boolean, given = 'm/d/yyyy'): unknown {
  const pattern = SHORT_DATES.get(given) ?? given;
  const serial = dateToSerial(moment, is1904);
  const { type } = getFormatDateInfo(pattern);
  // hucre takes some formats with a unit for dates, and has then rounded the number to a millisecond.
  if (type === 'none') return numberCell(Number(serial.toFixed(7)), pattern);
  const shift = is1904 && type !== 'time' ? DAYS_TO_1904 : 0;
  return new Formatted(shownAs(pattern, serial + shift), serial + shift, 'moment', shift);
}

function cellOf(value: CellValue, details: Cell | undefined, is1904: boolean): unknown {
  const pattern = details?.style?.numFmt;
  if (details?.type === 'error') return errorCell(String(value));
  if (value === null) return details?.formula === undefined ? undefined : uncalculatedCell();
  if (value instanceof Date) return momentCell(value, is1904, pattern);
  if (typeof value === 'number') return numberCell(withoutNoise(value), pattern);
  if (typeof value === 'boolean') return new Formatted(String(value).toUpperCase(), Number(value), 'truth');
  return value !== '' && pattern?.includes('@') ? shownAs(pattern, value) : value;
}

function linesOf({ rows, cells: details, rowDefs }: XlsxSheet, is1904: boolean): Line[] {
  return rows.flatMap((values, row) => {
    const line: Line = { number: row + 1, cells: [], isHidden: rowDefs?.get(row)?.hidden };
    for (const [column, value] of values.entries()) {
      const detail = details?.get(`${row},${column}`);
      const cell = cellOf(value, detail, is1904);
      if (!isBlank(cell)) line.cells[column] = cell;
      if (detail?.formula && addsUpOtherRows(detail.formula, line.number, column)) line.isTotal = true;
    }
    return line.cells.length > 0 ? line : [];
  });
}

export async function sheetsOfXlsx(bytes: Buffer): Promise<Sheet[]> {
  const { sheets, dateSystem } = await readXlsx(bytes, { readStyles: true });
  return sheets.map((sheet) => ({
    name: sheet.name,
    isHidden: Boolean(sheet.hidden || sheet.veryHidden),
    lines: linesOf(sheet, dateSystem === '1904'),
    hiddenColumns: (sheet.columns ?? []).flatMap(({ hidden }, place) => (hidden ? place : [])),
    merges: sheet.merges ?? [],
  }));
}
