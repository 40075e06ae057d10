import { isRecord } from '../../base/json.js';
import { clip, counted } from '../../base/text.js';
import type { Parameter } from '../../definition/inputs.js';
import type { FinalStatus, Outcome, RowReport } from '../../store/records.js';
import type { Standing } from './row-standing.js';

/** Says what became of the rows of a loop that writes. */

const MOST_ERRORS = 20;
const MESSAGE_LENGTH = 300;

export interface Tally {
  name: string;
  standings: readonly Standing[];
  /** The numbers of the rows that the owner has approved, if they were asked. */
  approved?: readonly number[];
  isCollected: boolean;
  /** Each row stands for a call of its own. */
  isOfCall?: boolean;
  /** Why the rest was not begun. */
  halt?: string;
}

export function isStruck({ row, is }: Standing, approved: readonly number[] | undefined): boolean {
  return is === 'due' && approved !== undefined && !approved.includes(row.number);
}

function reportOf(standing: Standing, approved: Tally['approved']): RowReport {
  const { row, run, is, why } = standing;
  const head = { row: row.number, label: row.label, written: run?.written ?? 'no', run_id: run?.id } as const;
  if (isStruck(standing, approved)) return { ...head, status: 'denied', message: 'The owner struck it out.' };
  if (is === 'elsewhere') {
    const state = run?.finished_at ? 'is in doubt' : 'is under way';
    return { ...head, written: 'no', status: 'not_sent', message: `It was held back: it ${state} in run ${run?.id}.` };
  }
  const message = is === 'done' ? '' : [run?.result?.message, why].filter(Boolean).join(' ');
  return {
    ...head,
    status: run?.status ?? row.fault?.status ?? 'not_sent',
    message: clip(message, MESSAGE_LENGTH) || undefined,
  };
}

function saidBy({ run }: Standing): Pick<RowReport, 'message' | 'complete'> {
  return { message: clip(run?.result?.message ?? '', MESSAGE_LENGTH), complete: run?.result?.complete };
}

export function rowReports({ standings, approved, isCollected, isOfCall }: Tally): RowReport[] {
  return standings
    .filter(({ is }) => isOfCall || is !== 'done_before')
    .map((standing) => ({
      ...reportOf(standing, approved),
      ...(isOfCall && standing.is === 'done' && saidBy(standing)),
      data: isCollected ? undefined : standing.run?.result?.data,
    }));
}

function missingOf({ standings, approved }: Tally): Standing[] {
  return standings.filter((one) => one.is === 'stuck' || (one.is === 'due' && !isStruck(one, approved)));
}

export function tallyInWords(tally: Tally): string {
  const { name, standings, approved, halt } = tally;
  const countOf = (is: Standing['is']): number => standings.filter((one) => one.is === is).length;
  const reports = missingOf(tally).map((standing) => reportOf(standing, approved));
  const inDoubt = reports.filter(({ written }) => written === 'maybe').length;
  const unsent = reports.filter(({ status }) => status === 'not_sent').length;
  const counts = {
    done: countOf('done'),
    'done before': countOf('done_before'),
    'struck out': standings.filter((one) => isStruck(one, approved)).length,
    'held back for another run': countOf('elsewhere'),
    'went wrong': reports.length - inDoubt - unsent,
    'in doubt': inDoubt,
    'not begun': unsent,
  };
  const told = Object.entries(counts).flatMap(([words, count]) => (count > 0 ? `${count} ${words}` : []));
  const sum = `${tally.isOfCall ? 'The call' : name} has ${counted(standings.length, 'row')}${told.length > 0 ? `: ${told.join(', ')}` : ''}.`;
  const first = reports.find(({ message }) => message);
  return [sum, halt, first && `Row ${first.row} (${first.label}): ${first.message}`].filter(Boolean).join(' ');
}

/** One row that does not fit its page can be odd. When several do not and none does, the page has changed. */
function statusOf(tally: Tally, reports: readonly RowReport[]): FinalStatus {
  if (reports.some(({ written, status }) => written === 'maybe' || status === 'unknown')) return 'unknown';
  const broken = reports.filter(({ status }) => status === 'broken');
  if (broken.length > 1 && !tally.standings.some(({ is }) => is === 'done')) return 'broken';
  const { status = 'failed' } = reports.find((report) => report.status !== 'not_sent') ?? {};
  return status === 'broken' || status === 'not_sent' ? 'failed' : (status as FinalStatus);
}

/** How the run ends, if a row that it was to do is missing. */
export function shortfallOf(tally: Tally): Outcome | undefined {
  const missing = missingOf(tally);
  if (missing.length === 0) return undefined;
  const errors = missing.flatMap(({ row, run, why }) => {
    const place = `${tally.name}[${row.number - 1}]`;
    const message = run?.result?.message ?? why;
    const own = run?.result?.errors ?? (message === undefined ? [] : [{ message }]);
    return own.map(({ field, message }) => {
      const inRow = tally.isOfCall && field ? `item.${field}` : field;
      return { field: inRow?.startsWith('item') ? inRow.replace('item', place) : place, message };
    });
  });
  const status = statusOf(
    tally,
    missing.map((standing) => reportOf(standing, tally.approved)),
  );
  return {
    status,
    message: tallyInWords(tally),
    step_id: status === 'broken' ? missing.find(({ run }) => run?.status === status)?.run?.result?.step_id : undefined,
    rows: rowReports(tally),
    errors: errors.slice(0, MOST_ERRORS),
  };
}

/** The rows, each with what its steps have collected. Undefined if none has. */
export function joinedRows({ standings, isCollected }: Tally): Parameter | undefined {
  if (!isCollected || !standings.some(({ run }) => run?.result?.data)) return undefined;
  return standings.map(({ row: { item }, run }) => ({
    ...(isRecord(item) ? item : { item }),
    ...run?.result?.data,
  })) as Parameter;
}
