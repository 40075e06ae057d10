import { fold } from '../base/text.js';
import { withoutValues } from './message-words.js';

/** What the words beside a list say of its length. Figures are told by how they fit the rows, and so in any language. */

export interface NearLine {
  text: string;
  /** It stands under the list, where "1 / 3" is no step of a wizard. */
  isBelow: boolean;
}

export interface Position {
  /** The rows that have been read, and those of them that are on this page. */
  seen: number;
  shown: number;
  page: number;
}

/** A `firm` total stands with the range or the number that is shown. A `loose` one stands alone, and may count only that. */
export type Count = { text: string } & (
  | { kind: 'firm' | 'loose'; total: number }
  | { kind: 'pages'; left: number }
  | { kind: 'cut' }
);

interface Figure {
  value: number;
  /** What stands between it and the figure before. */
  lead: string;
}

const NO_COUNTS = /\d+[-./]\d+[-./]\d+|\d+:\d\d|\p{Sc} ?[\d.,]+|[\d.,]+ ?[\p{Sc}%]|\d+[.,]\d\d?(?!\d)/gu;
const FIGURES = /\d{1,3}(?:[,.'’ ٬]\d{3})+(?!\d)|\d+/g;
const LONGEST_LINK = 20;
const DASH = /^ ?[-–—~〜] ?$/;
const COUNTED = /\b(results|records|rows|items|entries|matches|hits)\b/i;
const CUT = /\b(only|first|limited to|more than|at least) (the )?(first )?\d|\d\+/i;

function isDigit(code: number): boolean {
  return /\p{Nd}/u.test(String.fromCodePoint(code));
}

/** Every script has its ten digits in a run. */
export function plainDigits(text: string): string {
  return text.normalize('NFKC').replace(/(?![0-9])\p{Nd}/gu, (digit) => {
    const code = digit.codePointAt(0) ?? 0;
    let zero = code;
    while (isDigit(zero - 1)) zero -= 1;
    return String((code - zero) % 10);
  });
}

function figuresIn(line: string): Figure[] {
  const text = plainDigits(line).replace(NO_COUNTS, '|');
  const leads = text.split(FIGURES);
  return (text.match(FIGURES) ?? []).map((figure, index) => ({
    value: Number(figure.replace(/\D/g, '')),
    lead: leads[index] ?? '',
  }));
}

/** Whether a figure goes with the one before it, as in "10 of 30" and not as in "10 open, 30 closed". */
function isLinked(figure: Figure | undefined): figure is Figure {
  return figure !== undefined && figure.lead.length <= LONGEST_LINK && !/[,;·•|]|^\s*$/.test(figure.lead);
}

interface Range {
  from: number;
  to: number;
  total: number;
  /** The figure stands before the range and equals its end, so it may be the size of a page. */
  isLoose: boolean;
}

function rangeIn(figures: readonly Figure[], { seen, shown }: Position): Range | undefined {
  for (const [index, to] of figures.entries()) {
    const [before, from, after] = [figures[index - 2], figures[index - 1], figures[index + 1]];
    if (!from || !isLinked(to) || from.value > to.value) continue;
    const startsPage = from.value === seen - shown + 1;
    // A row that was missed must not make the line pass for something else.
    const spansPage = Math.abs(to.value - from.value + 1 - shown) <= Math.min(shown / 5, 2);
    const fits = DASH.test(to.lead)
      ? startsPage || to.value === seen || spansPage
      : spansPage || (to.value === seen && from.value === 1);
    const totals = [after, before].filter((figure) => figure !== undefined && figure.lead.length <= LONGEST_LINK * 2);
    const total = totals.find((figure) => figure && figure.value >= Math.min(to.value, seen));
    if (fits && total)
      return {
        from: from.value,
        to: to.value,
        total: total.value,
        isLoose: total === before && total.value === to.value,
      };
  }
  return undefined;
}

/** Whether rows come before those that are shown. Undefined where no line gives their range. */
export function isPastStart(lines: readonly NearLine[], shown: number): boolean | undefined {
  const [range] = lines.flatMap(({ text }) => rangeIn(figuresIn(text), { seen: shown, shown, page: 1 }) ?? []);
  return range && range.from > 1 && range.total >= range.to;
}

/** A line with its figures taken out, by which it is known again. */
export function formOfLine(text: string): string {
  return fold(plainDigits(text).replace(FIGURES, '#'));
}

function countIn({ text, isBelow }: NearLine, position: Position, names: readonly string[]): Count | undefined {
  const figures = figuresIn(text);
  const [first, second, third] = figures;
  if (!first) return undefined;
  const range = rangeIn(figures, position);
  if (range) return { text, kind: range.isLoose ? 'loose' : 'firm', total: range.total };
  const { seen, page } = position;
  if (isLinked(second) && !third && !DASH.test(second.lead)) {
    const [least, most] = [Math.min(first.value, second.value), Math.max(first.value, second.value)];
    const isYear = most >= 1990 && most <= 2100;
    if (least === page && (isBelow || /\bpage\b/i.test(text))) return { text, kind: 'pages', left: most - page };
    if (least === seen && seen > 1 && !isYear) return { text, kind: 'firm', total: most };
  }
  if (second) return undefined;
  if (first.value === seen && CUT.test(plainDigits(text))) return { text, kind: 'cut' };
  const words = fold(formOfLine(text).replace(/[#()[\]]/g, ''));
  const isNamed = names.some((name) => [words, formOfLine(text)].includes(fold(name)));
  const isTotal = isNamed || (COUNTED.test(text) && text.length < 40 && !/\b(per|selected)\b|\//i.test(text));
  return isTotal || first.value === seen ? { text, kind: 'loose', total: first.value } : undefined;
}

/**
 * `names` are the list's own, and the form of the line that has given its total before. A line may repeat what was
 * searched for, which is among the `given` values.
 */
export function countsIn(
  lines: readonly NearLine[],
  position: Position,
  names: readonly string[] = [],
  given: readonly string[] = [],
): Count[] {
  const named = given.filter((value) => /\p{L}/u.test(value) && /\d/.test(value));
  return lines.flatMap((line) => countIn({ ...line, text: withoutValues(line.text, named) }, position, names) ?? []);
}
