import type { Tone } from '../components/states.js';
import type { RunStatus } from '../server/types.js';
import type { RunRecord, RunSummary } from '../tools/types.js';

export const STATUSES: Record<RunStatus, { name: string; tone: Tone; headline: string }> = {
  queued: { name: 'Queued', tone: 'neutral', headline: 'It waits for its turn' },
  running: { name: 'Running', tone: 'neutral', headline: 'WBT is at work' },
  waiting: { name: 'Waiting', tone: 'warning', headline: 'It waits for you' },
  succeeded: { name: 'Succeeded', tone: 'good', headline: 'Done' },
  previewed: { name: 'Previewed', tone: 'good', headline: 'This is what would be sent' },
  invalid_input: { name: 'Wrong values', tone: 'bad', headline: 'A value does not fit' },
  validation_error: { name: 'Refused', tone: 'bad', headline: 'The site did not accept the values' },
  submit_error: { name: 'Site error', tone: 'bad', headline: 'The site had a problem with it' },
  not_found: { name: 'Not found', tone: 'bad', headline: 'No record matches' },
  ambiguous: { name: 'Several match', tone: 'bad', headline: 'More than one record matches' },
  broken: { name: 'Broken', tone: 'bad', headline: 'The page no longer fits the tool' },
  unknown: { name: 'Unknown', tone: 'warning', headline: 'WBT could not tell how it ended' },
  denied: { name: 'Denied', tone: 'neutral', headline: 'It was not allowed' },
  cancelled: { name: 'Cancelled', tone: 'neutral', headline: 'It was stopped' },
  failed: { name: 'Failed', tone: 'bad', headline: 'It could not be finished' },
};

const PROOFS: Record<NonNullable<RunRecord['verified']>, string> = {
  read_back: 'It was saved: WBT looked the record up on the site afterwards, and found it.',
  confirmation: 'The site said that it was saved, in a message that was not there before.',
  page_change: 'The page moved on and showed no error. That is the only sign that it was saved.',
};

export function isInDoubt({ finished_at, written, status }: RunSummary): boolean {
  return finished_at !== undefined && (written === 'maybe' || status === 'unknown');
}

/** What became of the site, and how WBT knows. */
export function evidenceOf({ status, written, writes, verified, wbt_type, history, half_done }: RunRecord): string {
  if (written === 'maybe')
    return 'The form went out, and the site may or may not have saved it. Do not send it again yet.';
  if (half_done) return 'Something was saved before it stopped, and the rest is missing.';
  if (written === 'yes' && status !== 'succeeded')
    return 'Something was saved before it stopped. Running it again would save that twice.';
  if (verified && written === 'yes') return PROOFS[verified];
  const ending = history.findLast(({ kind }) => kind === 'result');
  const source = ending?.actor === 'owner' && status !== 'cancelled' && status !== 'denied' ? ', on your word' : '';
  if (writes) return `${written === 'yes' ? 'It was saved' : 'Nothing was saved'}${source}.`;
  return wbt_type === 'getting_data' ? 'This tool only reads, so it sent no form.' : 'Nothing was sent.';
}

/** The timeline shows the step that failed, so its sentence is left out. Runs of earlier versions have only the message. */
export function messageOf({ seen, message = '' }: { seen?: string; message?: string }): string {
  return seen ?? message;
}

export function durationInWords(ms: number): string {
  if (ms < 1000) return `${ms} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}
