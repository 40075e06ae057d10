import { unique } from '../../base/text.js';
import { type Values, valueNamed } from '../../definition/inputs.js';
import type { Batch, BatchRow, RowGroup } from '../../store/batches.js';
import type { Run } from '../../store/runs.js';
import { csvOf } from '../csv.js';
import { isFailure, type RunResult, resultOf } from '../result.js';
import { differencesInWords } from './differences.js';

/** What became of a batch's rows: counted, one by one, and as a file. */

export interface RowResult extends Partial<Omit<RunResult, 'status'>> {
  row: number;
  message: string;
  written: RunResult['written'];
  /** `pending` while the batch may still send it. */
  status: RunResult['status'] | 'pending' | 'not_sent';
  parameters: Values;
}

/** Every row is in exactly one of these. */
export interface Counts {
  succeeded: number;
  previewed: number;
  /** Written by an earlier batch. */
  repeated: number;
  /** It did not succeed, and something was or may have been written. It is never sent again by itself. */
  in_doubt: number;
  /** Nothing was written, so the next batch tries it again. */
  failed: number;
  remaining: number;
}

export const STATUS_HEADING = 'wbt_status';
export const RUN_HEADING = 'wbt_run_id';
export const RESULT_HEADINGS = ['wbt_row', STATUS_HEADING, 'wbt_written', 'wbt_repeated', 'wbt_message', RUN_HEADING];

export function kindOf({ status, written, repeated }: Omit<RowGroup, 'rows'>): keyof Counts {
  if (status === 'succeeded') return repeated ? 'repeated' : status;
  if (status === 'previewed') return status;
  if (status === null || !isFailure(status)) return 'remaining';
  return written === 'no' ? 'failed' : 'in_doubt';
}

export function countsOf(groups: readonly RowGroup[]): Counts {
  const counts: Counts = { succeeded: 0, previewed: 0, repeated: 0, in_doubt: 0, failed: 0, remaining: 0 };
  for (const group of groups) counts[kindOf(group)] += group.rows;
  return counts;
}

export function rowResultOf(batch: Batch, { row, run }: { row: BatchRow; run?: Run }): RowResult {
  const { number, parameters, repeated } = row;
  if (run) {
    const { next: _next, ...result } = resultOf(run);
    const others = repeated ? differencesInWords(run.submitted, parameters) : '';
    const message = others ? `It was sent earlier with ${others}. The site was not changed.` : result.message;
    return { row: number, ...result, message, repeated: repeated || undefined, parameters };
  }
  if (batch.status === 'running')
    return { row: number, status: 'pending', message: 'It has not had its turn yet.', written: 'no', parameters };
  return { row: number, status: 'not_sent', message: 'The batch stopped before this row.', written: 'no', parameters };
}

export function resultsAsCsv(results: readonly RowResult[]): string {
  const inputs = unique(results.flatMap(({ parameters }) => Object.keys(parameters)));
  const outputs = unique(results.flatMap(({ data = {} }) => Object.keys(data)));
  const lines = results.map(({ row, status, written, repeated, message, run_id, parameters, data = {} }) => [
    // The file outlasts the moment, so it makes no claim about a row that may be sent the next second.
    ...[row, status, run_id || status === 'not_sent' ? written : '', repeated ? 'yes' : '', message, run_id],
    ...inputs.map((name) => valueNamed(parameters, name)),
    ...outputs.map((name) => valueNamed(data, name)),
  ]);
  return csvOf([[...RESULT_HEADINGS, ...inputs, ...outputs], ...lines]);
}

export function isResultsFile(start: string): boolean {
  return start.replace(/^\ufeff/, '').startsWith(RESULT_HEADINGS.join());
}
