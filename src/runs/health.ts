import { fingerprint } from '../base/json.js';
import { latestRuns, type Run } from '../store/runs.js';
import type { RunServices } from './services.js';

/** One refusal is the caller's mistake. The same one this many times in a row is the form having changed. */
const SAME_REFUSALS = 3;

async function keepsBeingRefused({ db }: RunServices, run: Run): Promise<boolean> {
  const recent = await latestRuns(db, 20, run.wbt_id);
  const telling = recent.filter(
    ({ status, revision }) => revision === run.revision && ['succeeded', 'validation_error'].includes(status),
  );
  const refusals = telling.slice(0, SAME_REFUSALS).map(({ result }) => fingerprint(result?.errors ?? null));
  return (
    refusals.length === SAME_REFUSALS && refusals.every((refusal) => refusal === fingerprint(run.result?.errors ?? []))
  );
}

/** Marks a WBT as working, or as in need of repair, by how its run has ended. */
export async function noteHealth(services: RunServices, run: Run): Promise<void> {
  const { wbt_id, revision, status, result, written } = run;
  if (revision === null) return;
  if (status === 'succeeded') {
    const proven = written === 'yes' ? { untested: false as const } : {};
    await services.catalog.noteHealth(wbt_id, revision, { ...proven, needs_repair: null, last_success_at: new Date() });
  } else if (status === 'broken' || (status === 'validation_error' && (await keepsBeingRefused(services, run)))) {
    await services.catalog.noteHealth(wbt_id, revision, { needs_repair: result?.message });
  }
}
