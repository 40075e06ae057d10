import { distance } from 'fastest-levenshtein';
import { caseless, digest } from '../../base/text.js';
import { type Input, type Values, valueNamed } from '../../definition/inputs.js';
import { textOf } from './keys.js';

/** Which unsent rows may be corrections of rows that were sent, and that the file no longer has. */

export interface Unsent {
  number: number;
  values: Record<string, unknown>;
}

export interface Gone {
  values: Record<string, unknown>;
  /** It was in an earlier version of this file: one of the same name, or with mostly the same rows. */
  isFromThisFile: boolean;
  /** Its number in a file of the same name that this one still shares rows with. */
  number?: number;
}

/** How many pairs are compared at most, and for one row at least. */
const MOST_PAIRS = 1_000_000;
const LEAST_PAIRS = 10;
const SHORTEST_WORD = 3;
const LONG_WORD = 7;

/** One word has a letter wrong or two swapped, or only the case differs. Another number or initial is another thing. */
function isTypingSlip(first: string, second: string): boolean {
  const [ours = [], theirs = []] = [first, second].map((text) => caseless(text).split(/[^\p{L}\p{N}]+/u));
  if (ours.join('') === theirs.join('')) return true;
  const [pair, further] = ours.flatMap((word, at) => (word === theirs[at] ? [] : [[word, theirs[at] ?? '']]));
  const [one = '', other = ''] = pair ?? [];
  const length = Math.min(one.length, other.length);
  if (further || ours.length !== theirs.length || length < SHORTEST_WORD || /\d/.test(one + other)) return false;
  const isSwap = [...one].sort().join() === [...other].sort().join();
  return distance(one, other) <= (isSwap || length >= LONG_WORD ? 2 : 1);
}

/** A row with its values as texts, in the order of the inputs. */
type Compared<Row> = Row & { texts: string[] };

/** How many values differ, if the row may be a correction of the other. `fixed` have one value for all rows. */
function slipsBetween(
  inputs: readonly Input[],
  fixed: readonly string[],
  row: Compared<Unsent>,
  gone: Compared<Gone>,
): number | undefined {
  const differing = inputs.filter((_, at) => row.texts[at] !== gone.texts[at]);
  const same = inputs.filter(
    ({ name }, at) => row.texts[at] && row.texts[at] === gone.texts[at] && !fixed.includes(name),
  );
  const isInItsPlace = row.number === gone.number;
  const has = (list: Input[], type: Input['type']): boolean => list.some((input) => input.type === type);
  const lacks = ({ texts }: Compared<object>): boolean => differing.every((input) => !texts[inputs.indexOf(input)]);
  const [only] = differing.length === 1 ? differing : [];
  const mayBe = (): boolean => {
    if (same.length > 0 && (lacks(row) || lacks(gone))) return true;
    if (differing.some(({ identity }) => identity)) return Boolean(only) && same.length > 0 && isInItsPlace;
    if (same.some(({ identity }) => identity)) return gone.isFromThisFile || Boolean(only) || !has(differing, 'date');
    if (gone.isFromThisFile && same.length >= differing.length) return true;
    if (isInItsPlace && (only || same.length > 0)) return true;
    if (only?.type === 'number') return has(same, 'date') && same.length > 1;
    const at = only?.type === 'text' ? inputs.indexOf(only) : -1;
    return at >= 0 && isTypingSlip(row.texts[at] ?? '', gone.texts[at] ?? '');
  };
  return mayBe() ? differing.length : undefined;
}

/** Rows that are worth comparing share one of these: all values, all but one, the place, or one value. */
function marksOf({ texts, number }: Compared<{ number?: number }>): number[] {
  const ofValues = texts.flatMap((text, at) => (text ? Number.parseInt(digest(`${at}${text}.`), 36) : []));
  const whole = ofValues.reduce((sum, mark) => sum + mark, 0);
  return [...new Set([whole, ...ofValues.map((mark) => whole - mark), -(number ?? 0), ...ofValues])].filter(Boolean);
}

/** For each row that has one, the closest. A gone row goes to those that are closest to it. */
export function lookAlikes<Row extends Unsent, Earlier extends Gone>(
  inputs: readonly Input[],
  fixed: readonly string[],
  rows: readonly Row[],
  gone: readonly Earlier[],
): Map<number, Earlier> {
  const found = new Map<number, Earlier>();
  if (rows.length === 0 || gone.length === 0) return found;
  const compared = <Item extends { values: object }>(item: Item): Compared<Item> => ({
    ...item,
    texts: inputs.map(({ name }) => textOf(valueNamed(item.values as Values, name))),
  });
  const unsent = rows.map(compared);
  const sharing = new Map<number, Compared<Earlier>[]>();
  for (const row of unsent) for (const mark of marksOf(row)) sharing.set(mark, []);
  for (const each of gone.toReversed().map(compared)) for (const mark of marksOf(each)) sharing.get(mark)?.push(each);

  const most = Math.max(LEAST_PAIRS, Math.floor(MOST_PAIRS / rows.length));
  const pairs = unsent.flatMap((row) => {
    const groups = marksOf(row).map((mark) => sharing.get(mark) ?? []);
    const candidates = new Set<Compared<Earlier>>();
    for (const group of groups.sort((first, second) => first.length - second.length))
      for (const each of group.slice(0, most - candidates.size)) candidates.add(each);
    return [...candidates].flatMap((earlier) => {
      const slips = slipsBetween(inputs, fixed, row, earlier);
      return slips === undefined ? [] : { row, earlier, rank: slips - (row.number === earlier.number ? 0.5 : 0) };
    });
  });
  const takenAt = new Map<Earlier, number>();
  const closestFirst = pairs.sort((first, second) => first.rank - second.rank);
  // Each gone row is first given to one row. Another that is just as close to it may be the correction as well.
  for (const maySharePartner of [false, true]) {
    for (const { row, earlier, rank } of closestFirst) {
      const isFree =
        !takenAt.has(earlier) || (maySharePartner && Math.ceil(rank) <= Math.ceil(takenAt.get(earlier) ?? 0));
      if (found.has(row.number) || !isFree) continue;
      found.set(row.number, earlier);
      if (!maySharePartner) takenAt.set(earlier, rank);
    }
  }
  return found;
}
