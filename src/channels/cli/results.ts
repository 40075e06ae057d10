import { filesIn, isDownloadedFile } from '../../base/downloaded-file.js';
import { sizeInWords } from '../../base/file-names.js';
import { previewLabel } from '../../base/preview-words.js';
import { squeeze } from '../../base/text.js';
import type { ServerClient } from '../../client/server-client.js';
import { receiptLines } from '../../decide/receipt-words.js';
import { valueAsText } from '../../definition/inputs.js';
import { asCsv } from '../../runs/csv.js';
import type { RunResult } from '../../runs/result.js';
import { answerOrCancel } from './answer-request.js';
import { columns, EXIT, remark, show, showCsv } from './output.js';
import { hasTerminal } from './prompts.js';

/** Following a run at the terminal, and showing how it ended. */

export const GOES_ON = 'If that leaves a chore half done, WBT goes on with what is missing, unless you add --stop.';

function rowsAndParts({ rows, writes = [] }: RunResult): string[][] {
  const parts = writes.filter(({ run_id }) => run_id && !rows?.some((row) => row.run_id === run_id));
  return [
    ...parts.map(({ step_id, row, written, run_id = '' }) => [
      `  ${[step_id, row].join(' ')}`,
      `written: ${written}`,
      run_id,
    ]),
    ...(rows ?? []).map(({ row, label, status, written, run_id = '', message }) => [
      `  ${row}.`,
      written === 'maybe' ? 'in doubt' : status,
      run_id,
      squeeze(message ? `${label}: ${message}` : label),
    ]),
  ];
}

export function receiptInWords(receipt: NonNullable<RunResult['receipt']>): string {
  const values = receipt.values.map(({ field, value }) => [field, valueAsText(value)]);
  return columns([...receiptLines(receipt), ...values].map(([name, text = '']) => [`  ${name}`, text]));
}

function adviceFor({ run_id, written, writes = [], repeated, status, request, next }: RunResult): string | undefined {
  if (request) return `${request.message}\nAnswer with "${request.command}".`;
  if (written === 'maybe') {
    const parts = writes.flatMap((write) => (write.written === 'maybe' && write.run_id) || []);
    const [id, each] = parts.length > 1 ? ['RUN', `, for each of ${parts.join(', ')}`] : [run_id, ''];
    return `It may have been saved. Look at the site, then run "wbt settle ${id} --written yes" or "--written no"${each}. ${GOES_ON}`;
  }
  if (repeated)
    return 'This is an earlier run; nothing was sent now. To send the same again, add --key with a new word.';
  return status === 'succeeded' ? next : undefined;
}

export function resultInWords(result: RunResult): (string | false | undefined)[] {
  const {
    status,
    message,
    written,
    verified,
    data = {},
    preview = [],
    candidates = [],
    run_id,
    part_of,
    receipt,
  } = result;
  const parts = rowsAndParts(result);
  const values = [...Object.entries(data), ...preview.map((one) => [previewLabel(one, preview), one.value] as const)];
  return [
    `${status}: ${message}`,
    values.length > 0 &&
      columns(
        values.map(([name, value]) => [
          `  ${name}`,
          isDownloadedFile(value)
            ? filesIn(value)
                .map(({ path, bytes }) => `${path} (${sizeInWords(bytes)})`)
                .join(', ')
            : valueAsText(value),
        ]),
      ),
    parts.length > 0 && columns(parts),
    receipt?.link && !result.rows && `The record: ${receipt.link}`,
    candidates.length > 0 && `On the page:\n${candidates.map((candidate) => `  ${candidate}`).join('\n')}`,
    `Written: ${written}${verified ? ` (${verified.replace('_', ' ')})` : ''}. Run ${run_id}${part_of ? `, a part of ${part_of}` : ''}.`,
    adviceFor(result),
  ];
}

/** Only the rows go to standard output. */
function showRows({ status, message, data, complete }: RunResult, list: string | true): void {
  if (status !== 'succeeded' || complete === false) remark(`${status}: ${message}`);
  if (status === 'succeeded') showCsv(asCsv(data ?? {}, list === true ? undefined : list));
}

export function showResult(result: RunResult, csv?: string | true): void {
  if (csv) showRows(result, csv);
  else show(result, resultInWords(result));
  if (result.status === 'waiting') process.exitCode = EXIT.waitsForOwner;
  else if (result.status !== 'succeeded' && result.status !== 'previewed') process.exitCode = EXIT.failure;
}

export async function followToEnd(api: ServerClient, first: RunResult): Promise<RunResult> {
  const { run_id, repeated } = first;
  let result = first;
  let answeredId: string | undefined;
  let toldWait: string | undefined;
  while (['queued', 'running', 'waiting'].includes(result.status)) {
    const { request } = result;
    if (request && (['approval', 'site_tool'].includes(request.kind) || !hasTerminal)) break;
    if (request && request.id !== answeredId)
      await answerOrCancel(api, request, () => api.call('wbt_run_cancel', { run_id }));
    answeredId = request?.id;
    if (result.resumes_at && result.resumes_at !== toldWait) remark(result.message);
    toldWait = result.resumes_at;
    result = { repeated, ...(await api.call('wbt_run_status', { run_id, wait_seconds: 40 })) };
  }
  return result;
}
