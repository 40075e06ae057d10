import { WbtError } from '../../../base/errors.js';
import { LIMITS } from '../../../base/limits.js';
import { MOST_ROWS_ABOVE, tooManyRows } from './table.js';
import { zipEntries } from './zip.js';

/**
 * Where a workbook shows something else than read-excel-file gives. That library reads an error and a formula that
 * was never calculated as empty, 01234 in the format 00000 as 1234, and 15% as 0.15.
 */

export interface ShownCell {
  /** Both from 0. */
  row: number;
  column: number;
  shown: string | Error;
}

const MOST_UNPACKED_BYTES = 3 * LIMITS.batchBytes;
const BUILT_IN_FORMATS = new Map([
  ['9', '0%'],
  ['10', '0.00%'],
]);

function elements(xml: string, name: string): IterableIterator<RegExpExecArray> {
  return xml.matchAll(new RegExp(`<(?:\\w+:)?${name}(\\s[^<>]*?)?(?:/>|>(.*?)(?:</(?:\\w+:)?${name}>|$))`, 'gs'));
}

function attribute(attributes: string | undefined, name: string): string {
  return new RegExp(`[\\s:]${name}=["']([^"']*)`).exec(attributes ?? '')?.[1] ?? '';
}

/** The number format of each style, without its quoted texts. */
function formatsOf(styles: string): string[] {
  const codes = new Map(BUILT_IN_FORMATS);
  for (const [, attributes] of elements(styles, 'numFmt'))
    codes.set(attribute(attributes, 'numFmtId'), attribute(attributes, 'formatCode'));
  const [list] = elements(styles, 'cellXfs');
  return [...elements(list?.[2] ?? '', 'xf')].map(([, attributes]) =>
    (codes.get(attribute(attributes, 'numFmtId')) ?? '').replace(/&quot;.*?&quot;|\\%/g, '').replaceAll('\\', ''),
  );
}

function inFormat(stored: string, format: string): string | undefined {
  if (format.includes('%')) return `${Number((Number(stored) * 100).toPrecision(15))}%`;
  if (!/^0[0 -]*0$/.test(format) || !/^\d+$/.test(stored)) return undefined;
  const places = format.replace(/[ -]/g, '').length;
  const digits = [...stored.padStart(places, '0')];
  return digits.splice(0, digits.length - places).join('') + format.replace(/0/g, () => digits.shift() ?? '');
}

function shownIn(attributes: string, content: string, formats: readonly string[]): ShownCell['shown'] | undefined {
  const type = /\st=["'](\w+)/.exec(attributes)?.[1] ?? 'n';
  const stored = /<(?:\w+:)?v>([^<]+)/.exec(content)?.[1];
  if (type === 'e') return new Error(`"${stored}" is a spreadsheet's error, not a value.`);
  if (type !== 'n') return undefined;
  if (stored !== undefined) return inFormat(stored, formats[Number(/\ss=["'](\d+)/.exec(attributes)?.[1] ?? 0)] ?? '');
  const isFormula = /<(?:\w+:)?f[ >]/.test(content);
  return isFormula ? new Error('Its formula has no result yet. Open the workbook and save it.') : undefined;
}

function shownCellsOf(sheet: string, formats: readonly string[]): ShownCell[] {
  const cells: ShownCell[] = [];
  let filledRows = 0;
  for (const [, , row = ''] of elements(sheet, 'row')) {
    if (/<(?:\w+:)?(v|is)>/.test(row)) filledRows += 1;
    if (filledRows > LIMITS.rows + MOST_ROWS_ABOVE) throw tooManyRows();
  }
  for (const [, attributes = '', content = ''] of elements(sheet, 'c')) {
    const shown = shownIn(attributes, content, formats);
    const [, letters, number] = (shown && /^([A-Z]+)(\d+)$/.exec(attribute(attributes, 'r'))) || [];
    if (!shown || !letters) continue;
    const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
    cells.push({ row: Number(number) - 1, column: column - 1, shown });
  }
  return cells;
}

/** For each sheet, in the workbook's order. A workbook that is too large is refused here, before it is parsed. */
export function shownCells(workbook: Buffer): ShownCell[][] {
  const entries = zipEntries(workbook);
  const parts = [...entries].filter(([name]) => name.endsWith('.xml'));
  if (parts.reduce((sum, [, { bytes }]) => sum + bytes, 0) > MOST_UNPACKED_BYTES)
    throw new WbtError('too_large', 'The workbook is too large.', 'Save the one sheet as CSV.');
  const part = (path: string): string => String(entries.get(`xl/${path.replace(/^\/?xl\//, '')}`)?.read() ?? '');
  const formats = formatsOf(part('styles.xml'));
  const paths = new Map<string, string>();
  for (const [, attributes] of elements(part('_rels/workbook.xml.rels'), 'Relationship'))
    paths.set(attribute(attributes, 'Id'), attribute(attributes, 'Target'));
  return [...elements(part('workbook.xml'), 'sheet')]
    .map(([, attributes]) => paths.get(attribute(attributes, 'id')) ?? '')
    .filter((path) => !path.includes('chartsheets/'))
    .map((path) => shownCellsOf(part(path), formats));
}
