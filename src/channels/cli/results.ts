import { filesIn, isDownloadedFile } from '../../base/downloaded-file.js';
import { sizeInWords } from '../../base/file-names.js';
import { previewLabel } from '../../base/preview-words.js';
import type { ServerClient } from '../../client/server-client.js';
import { valueAsText } from '../../definition/inputs.js';
import { asCsv } from '../../runs/csv.js';
import type { RunResult } from '../../runs/result.js';
import { answerOrCancel } from './answer-request.js';
import { columns, EXIT, remark, show, showCsv } from './output.js';
import { hasTerminal } from './prompts.js';

/** Following a run at the terminal, and showing how it ended. */

function adviceFor({ run_id, written, repeated, status, request, next }: RunResult): string | undefined {
  if (request) return `${request.message}\nAnswer with "${request.command}".`;
  if (written === 'maybe')
    return `It may have been saved. Look at the site, then run "wbt settle ${run_id} --written yes" or "--written no".`;
  if (repeated)
    return 'This is an earlier run; nothing was sent now. To send the same again, add --key with a new word.';
  return status === 'succeeded' ? next : undefined;
}

export function resultInWords(result: RunResult): (string | false | undefined)[] {
  const { status, message, written, verified, data = {}, preview = [], candidates = [], run_id } = result;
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
    candidates.length > 0 && `On the page:\n${candidates.map((candidate) => `  ${candidate}`).join('\n')}`,
    `Written: ${written}${verified ? ` (${verified.replace('_', ' ')})` : ''}. Run ${run_id}.`,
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
