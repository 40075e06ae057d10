import { restartFeed } from '../../catalog/feed.js';
import type { Db } from '../../store/database.js';
import { pauseAllSchedules } from '../../store/schedules.js';
import { endUnfinishedRuns } from './unfinished-runs.js';
import { spendUnsentRows } from './unsent-rows.js';

/** The home that a backup was taken from went on working, so nothing that was under way in it may go on after a restore. */
export async function endOldWork(db: Db): Promise<{ unknown_runs: string[]; unknown_rows: number }> {
  await restartFeed(db);
  const unknown_runs = await endUnfinishedRuns(db);
  const unknown_rows = await spendUnsentRows(db);
  await pauseAllSchedules(db, 'It was restored from a backup. Resume it once the old home no longer runs it.');
  return { unknown_runs, unknown_rows };
}
