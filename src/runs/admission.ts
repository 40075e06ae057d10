import { WbtError } from '../base/errors.js';
import { jsonBytes } from '../base/json.js';
import { LIMITS } from '../base/limits.js';
import type { Db } from '../store/database.js';
import { countUnfinished, type Run, runsWithParameters, writesAfter } from '../store/runs.js';

export interface Admitted {
  run: Run;
  isRepeat: boolean;
}

export const REPEAT_WINDOW_MS = 5 * 60 * 1000;

/** Without a key, the earlier run that this call most likely is a resend of. */
export async function resentRun(
  db: Db,
  wbtId: string,
  hash: string,
  isAlike: (run: Run) => boolean,
): Promise<Run | undefined> {
  const since = new Date(Date.now() - REPEAT_WINDOW_MS);
  for (const run of await runsWithParameters(db, wbtId, hash, since)) {
    if (!isAlike(run)) continue;
    if (!run.finished_at || run.status === 'unknown') return run;
    const isRecent = run.wrote_at !== null && run.wrote_at > since;
    if (isRecent && (await writesAfter(db, run)).length === 0) return run;
  }
  return undefined;
}

export async function requireRoom(db: Db): Promise<void> {
  if ((await countUnfinished(db)) < LIMITS.waitingRuns) return;
  throw new WbtError('too_large', `${LIMITS.waitingRuns} runs are waiting already.`, 'Try again when some have ended.');
}

export function requireSmall(parameters: object): void {
  if (jsonBytes(parameters) > LIMITS.parameterBytes)
    throw new WbtError('too_large', 'Parameters may be at most 1 MB.', 'Nothing was sent.');
}
