import { fingerprint } from '../base/json.js';
import type { Run } from '../store/runs.js';

/** Decides whether a call is a new run or an earlier one again. It reads no database and no clock. */

export const REPEAT_WINDOW_MS = 5 * 60 * 1000;

/** What tells one call from another. */
export interface CallIdentity {
  /** A digest of the checked parameters. */
  hash: string;
  /** The parameters as they were sent, which still identify a call after a default has changed. */
  asSent?: object;
}

/** Whether a call is the one that spent its key, and not another that reuses the key. */
export function isSameCall({ hash, asSent }: CallIdentity, holder: Pick<Run, 'submitted' | 'submitted_hash'>): boolean {
  if (holder.submitted_hash === hash) return true;
  return asSent !== undefined && fingerprint(asSent) === fingerprint(holder.submitted);
}

/**
 * Whether a call with no key is taken for a resend of a run with the same parameters that wrote, or still can.
 * `hasLaterWrite` is one of the caller's own, which shows that it has moved on. Another client's shows nothing.
 */
export function isResend(
  run: Pick<Run, 'status' | 'written' | 'finished_at' | 'wrote_at'>,
  hasLaterWrite: boolean,
  now: number,
): boolean {
  if (!run.finished_at || run.status === 'unknown' || run.written === 'maybe') return true;
  const isRecent = run.wrote_at !== null && now - run.wrote_at.getTime() < REPEAT_WINDOW_MS;
  return isRecent && !hasLaterWrite;
}
