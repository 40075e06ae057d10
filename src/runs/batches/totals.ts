import { readNumber } from '../../base/numbers.js';
import { Formatted, isBlank, type Line } from './files/table.js';

/** Which rows only add up others. A workbook's formulas tell; in a file without them, the figures do. */

const WORD = /(grand |sub-?)?totals?|sum|(zwischen|gesamt)?summe|gesamt|totale|totaal|suma/.source;
const ONLY_THE_WORD = new RegExp(`^(${WORD})\\s*:?$`, 'i');
const WITH_THE_WORD = new RegExp(`(?<!\\p{L})(${WORD})(?!\\p{L})`, 'iu');
/** Each figure may have been rounded to cents by itself. */
const HALF_A_CENT = 0.005;

interface Block {
  sum: number;
  count: number;
  first?: number;
  hasFractions: boolean;
}

function figureIn(cell: unknown): number | undefined {
  if (cell instanceof Formatted) return cell.stored;
  if (typeof cell === 'number') return cell;
  if (typeof cell !== 'string' || cell.length > 30) return undefined;
  const [, hours, minutes] = /^(\d+):(\d\d)(?::00)?$/.exec(cell) ?? [];
  return hours === undefined ? readNumber(cell)[0] : Number(hours) * 60 + Number(minutes);
}

function emptyBlock(): Block {
  return { sum: 0, count: 0, hasFractions: false };
}

function isSumOf({ sum, count, hasFractions }: Block, figure: number): boolean {
  return figure !== 0 && count > 0 && Math.abs(sum - figure) <= (hasFractions ? count : 1) * HALF_A_CENT;
}

/** 1, 2, 3 and 10, 10, 20 add up by chance. */
function isChance({ sum, count, first = 0 }: Block): boolean {
  return count < 2 || (count === 2 && Number.isInteger(sum / first));
}

class ColumnOfFigures {
  /** The rows since the last total, and all that are no totals. */
  private blocks = [emptyBlock(), emptyBlock()];

  constructor(readonly place: number) {}

  /** The rows above that the line's figure is the sum of. */
  summedBy({ cells }: Line): Block[] {
    const figure = figureIn(cells[this.place]);
    return figure === undefined ? [] : this.blocks.filter((block) => isSumOf(block, figure));
  }

  add({ cells }: Line): void {
    const figure = figureIn(cells[this.place]);
    if (!figure) return;
    this.blocks = this.blocks.map(({ sum, count, first = figure, hasFractions }) => ({
      sum: sum + figure,
      count: count + 1,
      first,
      hasFractions: hasFractions || !Number.isInteger(figure),
    }));
  }

  endBlock(): void {
    this.blocks[0] = emptyBlock();
  }
}

/** A record has a date or a code where the one above has; a total has a label in words, or nothing. */
function looksLikeRecord(line: Line, above: Line, figurePlaces: readonly number[]): boolean {
  const hasDigits = ({ cells }: Line, place: number): boolean => /\d/.test(String(cells[place] ?? ''));
  const coded = [...above.cells.keys()].filter((place) => !figurePlaces.includes(place) && hasDigits(above, place));
  return coded.length > 0 && coded.every((place) => hasDigits(line, place));
}

function hasGap(line: Line, above: Line): boolean {
  return above.cells.some((cell, place) => !isBlank(cell) && isBlank(line.cells[place]));
}

/** `figurePlaces` are the columns that may be added up. */
export function totalsAmong(lines: readonly Line[], figurePlaces: readonly number[]): Set<Line> {
  const totals = new Set<Line>();
  const columns = figurePlaces.map((place) => new ColumnOfFigures(place));
  let above: Line | undefined;
  const addsUp = (line: Line, isLast: boolean): boolean => {
    const summing = columns.filter((column) => column.summedBy(line).length > 0);
    if (!above || summing.length === 0) return false;
    const isLabelled = ({ cells }: Line): boolean => cells.some((cell) => WITH_THE_WORD.test(String(cell)));
    if (isLabelled(line) && !isLabelled(above)) return true;
    if (summing.every((column) => column.summedBy(line).every(isChance))) return false;
    const places = summing.map(({ place }) => place);
    return !looksLikeRecord(line, above, places) && (isLast || hasGap(line, above));
  };
  for (const line of lines) {
    const isLast = line === lines.at(-1);
    const isNamed = isLast && ONLY_THE_WORD.test(String(line.cells.find((cell) => !isBlank(cell))).trim());
    if (line.isTotal || isNamed || addsUp(line, isLast)) {
      totals.add(line);
      for (const column of columns) column.endBlock();
    } else {
      for (const column of columns) column.add(line);
      above = line;
    }
  }
  return totals;
}
