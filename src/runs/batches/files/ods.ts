import { Parser } from 'htmlparser2';
import { LIMITS } from '../../../base/limits.js';
import { DAY_MS } from '../../schedules/wall-clock.js';
import { addsUpOtherRows } from './formulas.js';
import {
  DAY_ZERO,
  errorCell,
  Formatted,
  isBlank,
  type Line,
  MOST_CELLS,
  MOST_LINES,
  type Sheet,
  tooLargeWorkbook,
  tooManyRows,
  uncalculatedCell,
  withoutNoise,
} from './table.js';

/**
 * An OpenDocument sheet stores each cell's shown text beside its value, so no format has to be drawn. hucre's reader
 * of it gives neither that text nor what is hidden, and drops rows that are grouped or repeated on each printed page.
 */

type Attributes = Record<string, string | undefined>;

/** What holds text or tables that are not the sheet's cells: comments, drawings, and the caches of links and changes. */
const FOREIGN = /^(office:annotation|office:master-styles|draw:|table:(shapes|dde-links|tracked-changes)$)/;
const DURATION = /^(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?$/;
const SPACING = new Map([
  ['text:s', ' '],
  ['text:tab', '\t'],
  ['text:line-break', '\n'],
]);
const MOST_COLUMNS = 16_384;

function timesOf(written: string | undefined): number {
  return Math.max(1, Math.trunc(Number(written)) || 1);
}

function isConcealed(attributes: Attributes): boolean {
  return (attributes['table:visibility'] ?? 'visible') !== 'visible';
}

function daysOf(attributes: Attributes): number {
  const date = attributes['office:date-value'];
  if (date !== undefined)
    return (Date.parse(`${date.slice(0, 10)}T${date.slice(11, 19) || '00:00'}Z`) - DAY_ZERO) / DAY_MS;
  const [whole, sign, ...parts] = DURATION.exec(attributes['office:time-value'] ?? '') ?? [];
  const [days = 0, hours = 0, minutes = 0, seconds = 0] = parts.map((part) => Number(part ?? 0));
  return whole === undefined ? Number.NaN : (sign ? -1 : 1) * (days + (hours + (minutes + seconds / 60) / 60) / 24);
}

/** `shown` is absent where the program that wrote the file has left it out. */
function cellOf(attributes: Attributes, shown: string | undefined): unknown {
  if (attributes['calcext:value-type'] === 'error') return errorCell(shown ?? '');
  switch (attributes['office:value-type']) {
    case 'float':
    case 'currency':
    case 'percentage': {
      const stored = withoutNoise(Number(attributes['office:value']));
      if (Number.isNaN(stored)) return shown ?? uncalculatedCell();
      return shown === undefined ? stored : new Formatted(shown, stored, 'number');
    }
    case 'date':
    case 'time': {
      const days = daysOf(attributes);
      const text = shown ?? attributes['office:date-value'] ?? '###';
      return Number.isNaN(days) ? text : new Formatted(text, days, 'moment');
    }
    case 'boolean': {
      const isTrue = /^(true|1)$/i.test(attributes['office:boolean-value'] ?? '');
      return new Formatted(shown ?? String(isTrue).toUpperCase(), Number(isTrue), 'truth');
    }
    case undefined:
      return shown ?? (attributes['table:formula'] === undefined ? undefined : uncalculatedCell());
    default:
      return shown ?? attributes['office:string-value'];
  }
}

/** `of:=SUM([.B2:.B3])` as `SUM(B2:B3)`. A place on another sheet gets Excel's exclamation mark. */
function asExcelWrites(formula: string): string {
  return formula
    .replace(/^\w*:?=/, '')
    .replace(/\[([^\]]*)\]/g, (_, area: string) => area.replace(/(^|:)\./g, '$1').replaceAll('.', '!'));
}

class SheetCollector {
  readonly sheets: Sheet[] = [];
  private readonly hiddenStyles = new Set<string | undefined>();
  private styleName?: string;
  private sheet: Sheet = { name: '', isHidden: true, lines: [], hiddenColumns: [], merges: [] };
  private line: Line = { number: 1, cells: [] };
  private rowTimes = 1;
  private column = 0;
  private cell: Attributes = {};
  private shown?: string;
  private isInParagraph = false;
  private foreignDepth = 0;
  private cellCount = 0;

  open(name: string, attributes: Attributes): void {
    if (this.foreignDepth > 0 || FOREIGN.test(name)) this.foreignDepth += 1;
    else if (name === 'style:style') this.styleName = attributes['style:name'];
    else if (name === 'table:table') this.openSheet(attributes);
    else if (name === 'table:table-column') this.addColumns(attributes);
    else if (name === 'table:table-row') this.openRow(attributes);
    else if (name.endsWith('table-cell')) [this.cell, this.shown] = [attributes, undefined];
    else if (name === 'text:p') this.openParagraph();
    else if (name === 'style:table-properties' && attributes['table:display'] === 'false')
      this.hiddenStyles.add(this.styleName);
    else this.addText(SPACING.get(name)?.repeat(Math.min(timesOf(attributes['text:c']), LIMITS.columns)) ?? '');
  }

  addText(text: string): void {
    if (this.isInParagraph && this.foreignDepth === 0) this.shown += text;
  }

  close(name: string): void {
    if (this.foreignDepth > 0) this.foreignDepth -= 1;
    else if (name === 'text:p') this.isInParagraph = false;
    else if (name.endsWith('table-cell')) this.closeCell();
    else if (name === 'table:table-row') this.closeRow();
  }

  private openSheet(attributes: Attributes): void {
    const isHidden = this.hiddenStyles.has(attributes['table:style-name']);
    this.sheet = { name: attributes['table:name'] ?? '', isHidden, lines: [], hiddenColumns: [], merges: [] };
    this.sheets.push(this.sheet);
    this.line = { number: 1, cells: [] };
    this.column = 0;
  }

  private addColumns(attributes: Attributes): void {
    const end = Math.min(this.column + timesOf(attributes['table:number-columns-repeated']), MOST_COLUMNS);
    for (; this.column < end; this.column += 1) if (isConcealed(attributes)) this.sheet.hiddenColumns.push(this.column);
  }

  private openRow(attributes: Attributes): void {
    this.line.isHidden = isConcealed(attributes);
    this.rowTimes = timesOf(attributes['table:number-rows-repeated']);
    this.column = 0;
  }

  private openParagraph(): void {
    this.shown = this.shown === undefined ? '' : `${this.shown}\n`;
    this.isInParagraph = true;
  }

  private closeCell(): void {
    const { cell: attributes, line, column } = this;
    this.column += timesOf(attributes['table:number-columns-repeated']);
    const rows = timesOf(attributes['table:number-rows-spanned']);
    const columns = timesOf(attributes['table:number-columns-spanned']);
    const [startRow, startCol] = [line.number - 1, column];
    if (rows * columns > 1)
      this.sheet.merges.push({ startRow, startCol, endRow: startRow + rows - 1, endCol: startCol + columns - 1 });
    const cell = cellOf(attributes, this.shown);
    if (isBlank(cell)) return;
    if (this.column > MOST_COLUMNS) throw tooLargeWorkbook();
    for (let place = column; place < this.column; place += 1) line.cells[place] = cell;
    const formula = attributes['table:formula'];
    if (formula && addsUpOtherRows(asExcelWrites(formula), line.number, column)) line.isTotal = true;
  }

  /** Equal rows are stored once, with a count. A sheet ends with a million empty ones. */
  private closeRow(): void {
    const { line, rowTimes, sheet } = this;
    this.line = { number: line.number + rowTimes, cells: [] };
    if (line.cells.length === 0) return;
    this.cellCount += line.cells.length * rowTimes;
    if (sheet.lines.length + rowTimes > MOST_LINES) throw tooManyRows();
    if (this.cellCount > MOST_CELLS) throw tooLargeWorkbook();
    for (let copy = 0; copy < rowTimes; copy += 1)
      sheet.lines.push({ ...line, number: line.number + copy, cells: line.cells.slice() });
  }
}

export function sheetsOfOds(content: string): Sheet[] {
  const collector = new SheetCollector();
  const handler = {
    onopentag: (name: string, attributes: Attributes) => collector.open(name, attributes),
    ontext: (text: string) => collector.addText(text),
    onclosetag: (name: string) => collector.close(name),
  };
  // The parser closes by itself what is left open.
  if (!/<\/office:document(-content)?>\s*$/.test(content.slice(-200))) throw new Error('it is cut short, or locked');
  new Parser(handler, { xmlMode: true }).end(content);
  return collector.sheets;
}
