import { pathOfDownload } from '../../access/downloads.js';
import { filesIn, isDownloadedFile } from '../../base/downloaded-file.js';
import { sizeInWords } from '../../base/file-names.js';
import { isRecord } from '../../base/json.js';
import { previewLabel } from '../../base/preview-words.js';
import { clip, squeeze } from '../../base/text.js';
import { type Parameter, type Values, valueAsText } from '../../definition/inputs.js';
import { asCsv } from '../../runs/csv.js';
import { isFailure, type RunResult } from '../../runs/result.js';
import type { RunStatus } from '../../store/records.js';
import type { BotContext } from './bot-context.js';
import { MOST_FILE_BYTES } from './chat.js';
import { type Button, lines, type Message } from './message.js';

/** A run's result, to be read on a phone. */

/** The keys of runs that were begun in the chat start with this. */
export const CHAT_KEY = 'telegram';

const MOST_CANDIDATES = 8;
const MOST_ROWS = 15;
const MOST_FILES = 10;
const SHORT = { rows: 15, characters: 1200 };

const STATUSES: Record<RunStatus, string> = {
  queued: '⏳ Waiting for its turn',
  running: '⏳ Running',
  waiting: '⏳ Waiting for you',
  succeeded: '✅ Done',
  previewed: '👁 Filled in, not sent',
  invalid_input: '❌ The values do not fit',
  validation_error: '❌ The site refused the values',
  submit_error: '❌ The site reported an error',
  not_found: '❌ Not found',
  ambiguous: '❌ More than one fits',
  broken: '❌ The tool needs repair',
  unknown: '⚠️ Outcome unknown',
  denied: '🚫 Rejected',
  cancelled: '🚫 Cancelled',
  failed: '❌ Failed',
};

const EVIDENCE = {
  read_back: 'Saved, and read back from the site.',
  confirmation: 'Saved, as the site confirmed.',
  page_change: 'Saved, to judge by the page that followed.',
};

function cellInWords(value: Parameter): string {
  if (!isDownloadedFile(value)) return valueAsText(value);
  return filesIn(value)
    .map(({ name, bytes }) => `${name} (${sizeInWords(bytes)})`)
    .join(', ');
}

function rowInWords(row: string | Values): string {
  if (!isRecord(row)) return `• ${row}`;
  const cells = Object.entries(row).map(([name, value]) => `${name}: ${cellInWords(value)}`);
  return `• ${cells.join(' · ')}`;
}

/** Undefined for a list that is too long to read in a chat. */
function listInWords(rows: readonly (string | Values)[]): string | undefined {
  const text = rows.length <= SHORT.rows ? rows.map(rowInWords).join('\n') : undefined;
  return text !== undefined && text.length <= SHORT.characters ? text : undefined;
}

function dataInWords([name, value]: [string, Parameter]): string {
  if (!Array.isArray(value)) return `${name}: ${cellInWords(value)}`;
  const shown = listInWords(value);
  return lines(
    `${name}: ${value.length} ${value.length === 1 ? 'row' : 'rows'}${shown === undefined ? `, in ${name}.csv` : ''}`,
    shown,
  );
}

export function isInDoubt({ status, written }: Pick<RunResult, 'status' | 'written'>): boolean {
  return status === 'unknown' || (written === 'maybe' && !['queued', 'running', 'waiting'].includes(status));
}

function savingOf(result: RunResult): string {
  const { status, written, verified } = result;
  if (isInDoubt(result)) return 'It may have been saved. Look at the site before you send it again, and tell me:';
  if (written === 'no') return status === 'succeeded' ? '' : 'Nothing was saved.';
  if (status !== 'succeeded') return 'A part of it has gone out to the site. Do not send it again.';
  return verified ? EVIDENCE[verified] : 'Saved.';
}

/** A long list is cut down to the rows that are not done. */
function rowReportsInWords({ rows = [] }: RunResult): string {
  const told = rows.length > MOST_ROWS ? rows.filter(({ status }) => status !== 'succeeded') : rows;
  const stateOf = (status: RunStatus | 'not_sent'): string => (status === 'not_sent' ? 'Not sent' : STATUSES[status]);
  return lines(
    ...told.slice(0, MOST_ROWS).map(({ row, label, status }) => `${row}. ${squeeze(label)}: ${stateOf(status)}`),
    told.length > MOST_ROWS && `… and ${told.length - MOST_ROWS} more, in the console.`,
  );
}

function buttonsOf(result: RunResult): Button[] {
  const { run_id, status, written, part_of, writes = [], rows = [] } = result;
  if (isInDoubt(result))
    return [
      ['It was saved', `saved:${run_id}`],
      ['It was not saved', `unsaved:${run_id}`],
    ];
  const isHalfDone = isFailure(status) && written === 'yes' && !part_of && Math.max(writes.length, rows.length) > 1;
  return isHalfDone ? [['Go on with the rest', `go_on:${run_id}`]] : [];
}

export function runInWords({ wbt, status, message }: Pick<RunResult, 'wbt' | 'status' | 'message'>): string {
  return `${wbt}: ${STATUSES[status]}. ${clip(message, 160)}`;
}

export function resultMessage(result: RunResult, details?: string): Message {
  const { wbt, status, message, data = {}, preview = [], candidates = [], complete } = result;
  return {
    title: STATUSES[status],
    body: lines(
      `${wbt}: ${message}`,
      details,
      ...Object.entries(data).map(dataInWords),
      ...preview.map((one) => `${previewLabel(one, preview)}: ${valueAsText(one.value)}`),
      ...candidates.slice(0, MOST_CANDIDATES).map((candidate) => `• ${candidate}`),
    ),
    foot: lines(complete === false && 'The list is not complete.', savingOf(result)),
    buttons: buttonsOf(result),
  };
}

/** Sends a run's result, with its rows or its record's link, and its long lists and its downloads as files. */
export async function sendResult(bot: BotContext, result: RunResult): Promise<void> {
  const { chat, services } = bot;
  const mayRetry = isFailure(result.status) && result.written === 'no' && services.catalog.find(result.wbt);
  const retry: Button = ['Change it and try again', `again:${result.run_id}`];
  const link = result.receipt?.link;
  const details = result.rows ? rowReportsInWords(result) : link && `The record: ${link}`;
  await chat.say({ ...resultMessage(result, details), ...(mayRetry && { buttons: [retry] }) });
  await sendFiles(bot, result);
}

export async function sendFiles({ chat, services }: BotContext, { run_id, data = {} }: RunResult): Promise<void> {
  for (const [name, value] of Object.entries(data)) {
    if (Array.isArray(value) && listInWords(value) === undefined)
      await chat.file(Buffer.from(asCsv(data, name)), `${name}.csv`);
  }
  const left: string[] = [];
  for (const [index, { name, bytes, path: place }] of filesIn(data).entries()) {
    const isSent = index < MOST_FILES && bytes > 0 && bytes <= MOST_FILE_BYTES;
    const path = isSent ? await pathOfDownload(services.home, run_id, name) : undefined;
    if (path) await chat.file(path, name);
    else left.push(place);
  }
  const foot = `I send up to ${MOST_FILES} files of a run, of 50 MB at most.`;
  if (left.length > 0) await chat.say({ title: 'Left on the computer', body: lines(...left), foot });
}
