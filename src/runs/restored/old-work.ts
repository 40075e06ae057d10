import type { RestoreOptions } from '../../backup/restore.js';
import { restartFeed } from '../../catalog/feed.js';
import { forgetCountsOfDoubtfulRuns } from '../../store/restored.js';
import { unfinishedRuns } from '../../store/runs.js';
import { pauseAllSchedules } from '../../store/schedules.js';
import { askForConfirmations } from './confirmations.js';
import { endUnfinishedRuns } from './unfinished-runs.js';
import { spendUnsentRows } from './unsent-rows.js';

/**
 * The home that a backup was taken from went on working, so nothing that was under way in it may go on after a restore.
 * When a home only moves to another database, its workers alone can have gone on.
 */
export const endOldWork: RestoreOptions['endOldWork'] = async (db, { createdAt, isMove }) => {
  const unfinished = (await unfinishedRuns(db)).filter(({ holder }) => !isMove || holder !== null);
  const unknown_runs = await endUnfinishedRuns(db, unfinished);
  if (isMove) return { unknown_runs, unknown_rows: 0, requests: [] };
  // A record that is found now could be that of a later run, of which the backup knows nothing.
  await forgetCountsOfDoubtfulRuns(db);
  await restartFeed(db);
  const unknown_rows = await spendUnsentRows(db);
  await pauseAllSchedules(db, 'It was restored from a backup. Resume it once the old home no longer runs it.');
  const requests = (await askForConfirmations(db, createdAt)).map(({ id, kind, message }) => ({ id, kind, message }));
  return { unknown_runs, unknown_rows, requests };
};
