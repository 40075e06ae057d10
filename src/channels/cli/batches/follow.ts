import { WbtError } from '../../../base/errors.js';
import type { ServerClient } from '../../../client/server-client.js';
import type { BatchView } from '../../../runs/batches/batches.js';
import type { RowResult } from '../../../runs/batches/results.js';
import { answerOrCancel } from '../answer-request.js';
import { EXIT, remark, show, wantsJson } from '../output.js';
import { hasTerminal } from '../prompts.js';
import { saveResults } from './results-file.js';
import { batchInWords, progressLine } from './words.js';

/** Following a batch at the terminal, and showing how it ended. */

/** The results file is brought up to date only so often that this takes a twentieth of the time. */
const SAVING_PAUSE = 20;

export function drawLine(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[2K${text.slice(0, (process.stderr.columns || 80) - 1)}`);
}

async function save(api: ServerClient, batch_id: string, path: string): Promise<string | undefined> {
  return saveResults(path, (await api.call('batch_csv', { batch_id })).csv);
}

async function followToEnd(api: ServerClient, batch_id: string, path: string | undefined): Promise<BatchView> {
  let batch = await api.call('batch_status', { batch_id });
  const first = { at: performance.now(), remaining: batch.counts.remaining };
  let nextSaving = 0;
  let answeredId: string | undefined;
  while (batch.status === 'running' && (!batch.request || hasTerminal || batch.reason)) {
    const now = performance.now();
    if (path !== undefined && now >= nextSaving) {
      await save(api, batch_id, path);
      nextSaving = now + (performance.now() - now) * SAVING_PAUSE;
    }
    const { remaining } = batch.counts;
    const request_id = batch.request?.id;
    if (batch.request && request_id !== answeredId && !batch.reason) {
      drawLine('');
      await answerOrCancel(api, batch.request, () => api.call('batch_cancel', { batch_id }));
    }
    answeredId = request_id;
    const done = first.remaining - remaining;
    drawLine(progressLine(batch, done > 1 ? (now - first.at) / 1000 / done : undefined));
    batch = await api.call('batch_status', { batch_id, wait_seconds: 40, remaining, request_id });
  }
  return batch;
}

async function allResults(api: ServerClient, batch_id: string): Promise<RowResult[]> {
  const all: RowResult[] = [];
  for (;;) {
    const { rows } = await api.call('batch_results', { batch_id, after_row: all.at(-1)?.row });
    if (rows.length === 0) return all;
    all.push(...rows);
  }
}

function exitOf({ status, counts }: BatchView): number {
  if (status === 'running') return EXIT.waitsForOwner;
  return counts.failed + counts.in_doubt + counts.remaining > 0 ? EXIT.failure : EXIT.success;
}

function explainLoss(error: unknown): never {
  if (!(error instanceof WbtError) || error.code !== 'server_unavailable') throw error;
  throw new WbtError(error.code, error.message, 'Run the same command again. It sends only what is missing.');
}

export function followBatch(api: ServerClient, batch_id: string, path: string | undefined): Promise<void> {
  return followAndShow(api, batch_id, path).catch(explainLoss);
}

async function followAndShow(api: ServerClient, batch_id: string, path: string | undefined): Promise<void> {
  const batch = await followToEnd(api, batch_id, path).finally(() => drawLine(''));
  const problem = path === undefined ? undefined : await save(api, batch_id, path);
  const rows = wantsJson
    ? await allResults(api, batch_id)
    : (await api.call('batch_results', { batch_id, only: 'went_wrong' })).rows;
  const shown = rows.map((row) => (row.status === 'waiting' ? { ...row, request: batch.request } : row));
  show(shown, [...batchInWords(batch, rows), path && !problem && `Results: ${path}`]);
  if (wantsJson && batch.reason) remark(`Stopped. ${batch.reason}`);
  if (problem) remark(`The results were not saved: ${problem}. Use "wbt batches ${batch_id} --results FILE".`);
  process.exitCode = exitOf(batch) || (problem ? EXIT.failure : EXIT.success);
}
