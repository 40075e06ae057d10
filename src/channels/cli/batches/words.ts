import { clip, counted, quote, squeeze } from '../../../base/text.js';
import type { BatchView } from '../../../runs/batches/batches.js';
import type { Counts, RowResult } from '../../../runs/batches/results.js';
import type { Fault } from '../../../runs/batches/row-fault.js';
import { columns } from '../output.js';

const MOST_LINES = 100;
const BAR_WIDTH = 24;

export function countsInWords({ counts, status }: BatchView): string {
  const words: Record<keyof Counts, string> = {
    succeeded: 'succeeded',
    previewed: 'previewed',
    repeated: 'repeated',
    in_doubt: 'in doubt',
    failed: 'failed',
    remaining: status === 'running' ? 'to go' : 'not sent',
  };
  const kinds = (Object.keys(words) as (keyof Counts)[]).filter((kind) => counts[kind] > 0);
  return kinds.map((kind) => `${counts[kind].toLocaleString('en')} ${words[kind]}`).join(', ');
}

/** `secondsPerRow` is unknown until a row has ended. */
export function progressLine(batch: BatchView, secondsPerRow: number | undefined): string {
  const { total, counts } = batch;
  const done = total - counts.remaining;
  const bar = '█'.repeat(Math.floor((done / total) * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
  if (batch.resumes_at)
    return `${bar} ${done}/${total}  the site is busy; going on at ${new Date(batch.resumes_at).toLocaleTimeString()}`;
  const minutes = Math.round(((secondsPerRow ?? 0) * counts.remaining) / 60);
  const time = minutes > 90 ? counted(Math.round(minutes / 60), 'hour') : counted(minutes, 'minute');
  return `${bar} ${done}/${total}  ${countsInWords(batch)}${minutes > 0 ? `, about ${time}` : ''}`;
}

function shortened(lines: readonly string[], total: number): string[] {
  const more = total - Math.min(lines.length, MOST_LINES);
  return [...lines.slice(0, MOST_LINES), ...(more > 0 ? [`And ${more} more; --json lists them all.`] : [])];
}

export function faultLines(faults: readonly Fault[]): string[] {
  const lines = faults.map(({ row, column, message }) =>
    row === undefined ? message : `Row ${row}${column === undefined ? '' : `, column ${quote(column)}`}: ${message}`,
  );
  return shortened(lines, lines.length);
}

export function faultsInWords(file: string, faults: readonly Fault[]): string[] {
  return [...faultLines(faults), `${file} has ${counted(faults.length, 'fault')}. Nothing was sent.`];
}

function adviceFor({ counts, again, dry_run }: BatchView): (string | false)[] {
  const isUnfinished = counts.failed + counts.remaining > 0;
  if (dry_run) return ['This was a dry run: nothing was sent.'];
  return [
    counts.repeated > 0 &&
      (again
        ? 'This went on with an earlier --again that had not been seen to succeed. The repeated rows were sent then.'
        : 'The repeated rows were written earlier, and were not sent now. --again sends every row anew.'),
    counts.in_doubt > 0 &&
      'A row in doubt is not sent again. Look at the site, then run "wbt settle RUN_ID --written yes" or "--written no".',
    isUnfinished &&
      `${counts.failed > 0 ? 'Mend what is wrong, and run' : 'To go on, run'} the same command again. What was written is not sent twice.`,
  ];
}

export function batchInWords(batch: BatchView, failures: readonly RowResult[]): (string | false | undefined)[] {
  const { counts, total, reason, request, status } = batch;
  const rows = failures.map(({ row, status, written, run_id = '', message }) => [
    `Row ${row}`,
    written === 'no' ? status : `${status} (written: ${written}, ${run_id})`,
    clip(squeeze(message), 200),
  ]);
  const listed = rows.length > 0 ? columns(rows.slice(0, MOST_LINES)).split('\n') : [];
  return [
    ...shortened(listed, counts.failed + counts.in_doubt),
    reason && `Stopped. ${reason}`,
    `${counted(total, 'row')}: ${countsInWords(batch)}.`,
    request && `${request.message}\nAnswer with "${request.command}". The batch then goes on in the server.`,
    ...(status === 'running' ? [] : adviceFor(batch)),
  ];
}
