import { createReadStream } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { WbtError } from '../../../base/errors.js';
import { quote } from '../../../base/text.js';
import type { ServerClient } from '../../../client/server-client.js';
import { errorsInWords } from '../../../definition/parameters.js';
import type { ArgumentsOf, BodyOf } from '../../../operations/list.js';
import type { Answers } from '../../../runs/batches/questions.js';
import type { Fault } from '../../../runs/batches/row-fault.js';
import { EXIT, remark, show } from '../output.js';
import { hasTerminal } from '../prompts.js';
import { drawLine, followBatch } from './follow.js';
import { answerOf } from './questions.js';
import { claimResultsFile, resultsPathFor } from './results-file.js';
import { countsInWords, faultsInWords } from './words.js';

export interface EachOptions extends Answers {
  each: string;
  column?: string[];
  sendRows?: number[];
  again?: boolean;
  dryRun?: boolean;
  results?: string;
}

function columnsFrom(assignments: readonly string[] = []): Record<string, string> {
  const pairs = assignments.map((assignment) => {
    const [, heading, input] = /^(.+)=\s*(\w*)\s*$/s.exec(assignment) ?? [];
    if (heading !== undefined) return [heading, input];
    throw new WbtError('invalid_arguments', `Write --column ${quote(assignment)} as --column "HEADING=INPUT".`);
  });
  return Object.fromEntries(pairs);
}

/** The server cannot read this process's pipes, so it is handed a copy. */
async function handedOver(api: ServerClient, stream: AsyncIterable<Buffer>): Promise<string> {
  const name = 'standard input';
  const { file_id, path } = await api.call('file_put', { name, blob: '' });
  let offset = 0;
  for await (const chunk of stream) {
    await api.call('file_put', { name, blob: chunk.toString('base64'), file_id, offset });
    offset += chunk.length;
  }
  return path;
}

async function sourceOf(api: ServerClient, given: string): Promise<{ path: string; folder: string; piped: boolean }> {
  const found = given === '-' ? undefined : await stat(given).catch(() => undefined);
  if (given !== '-' && (!found || found.isDirectory()))
    throw new WbtError('not_found', found ? `${given} is a folder.` : `There is no file ${given}.`);
  if (found?.isFile() && !/^\/dev\/(stdin|fd\/)/.test(given))
    return { path: await realpath(given), folder: dirname(resolve(given)), piped: false };
  const path = await handedOver(api, found ? createReadStream(given) : process.stdin);
  return { path, folder: process.cwd(), piped: true };
}

function showFaults(file: string, found: readonly Fault[]): void {
  const faults = found.map(({ usage, ...fault }) => ({ ...fault, message: `${fault.message} ${usage ?? ''}`.trim() }));
  const words = faultsInWords(file, faults);
  if (faults.some(({ row }) => row === undefined)) throw new WbtError('invalid_file', words.join('\n'));
  const byRow = new Map<number | undefined, { field?: string; column?: string; message: string }[]>();
  for (const { row, input: field, column, message } of faults)
    byRow.set(row, [...(byRow.get(row) ?? []), { field, column, message }]);
  const refusal = { status: 'invalid_input', written: 'no' };
  show(
    [...byRow].map(([row, errors]) => ({ row, ...refusal, message: errorsInWords(errors), errors })),
    words,
  );
  process.exitCode = EXIT.failure;
}

/** The first Ctrl-C lets the row that is at work end, and begins no other. The second ends this command alone. */
function cancelOnSignal(api: ServerClient, begun: Promise<{ batch_id?: string }>): () => void {
  const signals = ['SIGINT', 'SIGTERM'] as const;
  const forget = (): void => {
    for (const signal of signals) process.off(signal, cancel);
  };
  const cancel = async (): Promise<void> => {
    forget();
    drawLine('');
    remark('Stopping after the row that is at work.');
    await Promise.allSettled([begun.then(async ({ batch_id }) => batch_id && api.call('batch_cancel', { batch_id }))]);
  };
  for (const signal of signals) process.on(signal, cancel);
  return forget;
}

/** At a terminal, what the file leaves open is asked, and the file is checked again with the answer. */
async function begin(api: ServerClient, order: ArgumentsOf<'batch_start'>): Promise<BodyOf<'batch_start'>> {
  drawLine('Checking the rows…');
  const starting = api.call('batch_start', order).finally(() => drawLine(''));
  const forgetSignals = cancelOnSignal(api, starting);
  const begun = await starting;
  if (begun.batch_id !== undefined) return begun;
  forgetSignals();
  const answer = hasTerminal ? await answerOf(begun, order) : undefined;
  return answer ? begin(api, { ...order, ...answer }) : begun;
}

export async function runEach(
  api: ServerClient,
  wbt: string,
  parameters: Record<string, unknown>,
  options: EachOptions,
): Promise<void> {
  const { each, sendRows: send_rows, again, dryRun: dry_run = false, results } = options;
  const { sheet, encoding, dates, decimal, rounded, hidden, totals, changed, repeats } = options;
  const answers = { sheet, encoding, dates, decimal, rounded, hidden, totals, changed, repeats, send_rows };
  const columns = columnsFrom(options.column);
  const source = await sourceOf(api, each);
  const wanted = results ?? (source.piped ? undefined : resultsPathFor(each, dry_run));
  const resultsPath = wanted === undefined ? undefined : await claimResultsFile(wanted, source.path);
  const order = { wbt, ...source, columns, parameters, ...answers, again, dry_run };
  const { batch_id, faults, notes } = await begin(api, order);
  for (const note of notes) remark(note);
  if (batch_id === undefined) return showFaults(source.piped ? 'The input' : each, faults);
  await followBatch(api, batch_id, resultsPath);
  if (process.exitCode === EXIT.success) await api.call('batch_acknowledge', { batch_id });
}

export async function showBatch(api: ServerClient, batch_id: string, results: string | undefined): Promise<void> {
  const path = results === undefined ? undefined : await claimResultsFile(results);
  await followBatch(api, batch_id, path);
}

export async function cancelBatch(api: ServerClient, batch_id: string): Promise<void> {
  let batch = await api.call('batch_cancel', { batch_id });
  while (batch.status === 'running') {
    const known = { remaining: batch.counts.remaining, request_id: batch.request?.id };
    batch = await api.call('batch_status', { batch_id, wait_seconds: 40, ...known });
  }
  show(batch, `The batch has ${batch.status}: ${countsInWords(batch)}.`);
}
