import { counted, quote } from '../base/text.js';
import type { Count } from './list-counts.js';

/** Whether a list has been read to its end, and what proves that. */

export type Proof = 'total' | 'last_page' | 'scrolled' | 'nothing_more' | 'first_page';

/** What a move answers that has brought no rows. With `isDoubt` nothing failed: something was not understood. */
export type Stop = { is: 'ended'; by: Exclude<Proof, 'total'> } | { is: 'unknown'; why: string; isDoubt?: boolean };

export interface Ending {
  end: Proof | 'limit' | 'unknown';
  message: string;
  /** As the site states it. */
  total?: number;
  /** The line that says so. */
  totalLine?: string;
  /** The rows that came on two pages are one record each. */
  dropsRepeats?: boolean;
}

export interface EndEvidence {
  stop: Stop;
  rows: number;
  /** How many of them an earlier page had too, where no page had twins of its own. */
  repeats: number;
  counts: readonly Count[];
  /** The firm total of the first page. */
  firstTotal?: number;
  blankRows: number;
  lacksColumns: boolean;
  /** Of a request for the list's data. */
  failure?: string;
  /** In earlier runs a pager followed this many rows. */
  usualPage?: number;
  /** The columns that have no text in any row, and had one in every row of earlier runs. */
  emptied: readonly string[];
}

const PROOFS: Record<Exclude<Proof, 'total'>, string> = {
  last_page: 'Its pager is on the last page.',
  scrolled: 'It is scrolled to its end, and nothing is loading.',
  nothing_more: 'Nothing around it leads on.',
  first_page: 'The step asks for this page alone.',
};

export function isWhole({ end }: Pick<Ending, 'end'>): boolean {
  return end !== 'limit' && end !== 'unknown';
}

export function totalAmong(counts: readonly Count[], kind: 'firm' | 'loose'): (Count & { total: number }) | undefined {
  const totals = counts.filter((count) => 'total' in count).filter((count) => count.kind === kind);
  return totals.sort((first, second) => second.total - first.total)[0];
}

export function isCountedOut(counts: readonly Count[], rows: number): boolean {
  return totalAmong(counts, 'firm')?.total === rows;
}

function gapInCells({ lacksColumns, emptied: [column] }: EndEvidence): string | undefined {
  if (lacksColumns) return 'Some of its columns were never drawn.';
  return column && `The column ${quote(column)} is empty, and never was before.`;
}

function gapInRows({ stop, rows, counts, failure, blankRows, usualPage }: EndEvidence): string | undefined {
  if (stop.is === 'unknown') return stop.why;
  const isMore = (count: Count): boolean =>
    count.kind === 'pages' ? count.left > 0 : count.kind === 'cut' || count.total > rows;
  const more = counts.find(isMore);
  if (more) return `The page says ${quote(more.text)}, and no way on was found. If there is one, name it in "next".`;
  if (failure) return `A request for its rows failed. ${failure}`;
  if (blankRows > 0) return `It has ${counted(blankRows, 'row')} with no text under its headings.`;
  const isCounted = totalAmong(counts, 'loose')?.total === rows;
  if (stop.by === 'nothing_more' && rows === usualPage && !isCounted)
    return `It has one full page of ${rows} rows, and the pager that used to follow is gone.`;
  return undefined;
}

function gapToTotal({ stop, rows, repeats, firstTotal = 0 }: EndEvidence, total: number): string | undefined {
  if (firstTotal > total) return `It shrank from ${firstTotal} to ${total} rows while it was read.`;
  if (rows - repeats >= total) return undefined;
  const cause = stop.is === 'unknown' ? ` ${stop.why}` : '';
  const twice = repeats > 0 ? ` ${counted(repeats, 'row')} came twice.` : '';
  return `The page counts ${total} rows, and ${rows - repeats} were read.${twice}${cause}`;
}

export function judgeEnd(evidence: EndEvidence): Ending {
  const { stop, rows, repeats, counts } = evidence;
  const firm = totalAmong(counts, 'firm');
  const stated = firm ?? totalAmong(counts, 'loose');
  const facts = { total: stated?.total, totalLine: stated?.text };
  const isMet = firm?.total === rows - repeats;
  const isFirstPage = stop.is === 'ended' && stop.by === 'first_page';
  const inRows = (firm && gapToTotal(evidence, firm.total)) ?? (isMet ? undefined : gapInRows(evidence));
  const gap = gapInCells(evidence) ?? (isFirstPage ? undefined : inRows);
  if (gap) return { ...facts, end: 'unknown', message: gap };
  if (stop.is === 'ended' && !isMet && stated?.total !== rows)
    return { ...facts, end: stop.by, message: PROOFS[stop.by] };
  return {
    ...facts,
    end: 'total',
    message: `The page counts ${counted(rows - (isMet ? repeats : 0), 'row')} too.`,
    dropsRepeats: isMet,
  };
}

/** A click on a pager after which the list has no new rows. */
export interface IdleTurn {
  name: string;
  /** It was only placed as a pager is. */
  isGuess: boolean;
  failure?: string;
  hasList: boolean;
  saysEmpty: boolean;
  isLoading: boolean;
  /** What the click had the page fetch. */
  fetched: 'nothing' | 'data' | 'page';
  adds: boolean;
  /** It can be clicked again. */
  isStillOn: boolean;
  /** An error that the page shows. */
  complaint?: string;
  /** The last rows that came were fewer than those before. */
  wasShort: boolean;
}

/** Undefined where a guess has turned out to be no pager. */
export function judgeIdleTurn(turn: IdleTurn): Stop | undefined {
  const { name, isGuess, failure, hasList, saysEmpty, fetched, adds, isStillOn, complaint } = turn;
  const unknown = (why: string): Stop => ({ is: 'unknown', why: `${name} ${why}` });
  if (failure) return unknown(`brought no rows. ${failure}`);
  if (turn.isLoading) return unknown('brought no rows in time.');
  if (complaint && fetched !== 'nothing') return unknown(`brought no rows, and the page says ${quote(complaint)}.`);
  if (isGuess && (fetched !== 'data' || !hasList)) return undefined;
  if (!hasList && !saysEmpty) return unknown('led to a page without the list.');
  // A site that holds rows back can answer as it does at their end, but then keeps offering more.
  const isOpenEnded =
    isStillOn && !saysEmpty && !turn.wasShort && (fetched === 'data' || (adds && fetched === 'nothing'));
  const advice = isGuess ? ' If it is no pager, give the step "next": false.' : '';
  return isOpenEnded ? unknown(`brought no rows, and is still offered.${advice}`) : { is: 'ended', by: 'last_page' };
}
