import type { Db } from '../../store/database.js';
import type { Outcome } from '../../store/records.js';
import { releaseAllRuns } from '../../store/restored.js';
import { type Run, updateRun } from '../../store/runs.js';
import { revisionOf } from '../../store/wbts.js';
import { endUnstarted } from '../cancellation.js';
import { SERVER, writtenOf } from '../ledger.js';
import { possibleWrites } from './possible-writes.js';

/** What was unfinished in a backup went on in the home that it was taken from, and nobody here knows how. */

/** Gives the ids of those that may have written. */
export async function endUnfinishedRuns(db: Db, unfinished: readonly Run[]): Promise<string[]> {
  const inDoubt: string[] = [];
  await releaseAllRuns(db);
  for (const run of unfinished) {
    const definition = run.revision === null ? undefined : await revisionOf(db, run.wbt_id, run.revision);
    const writes = run.dry_run ? [] : possibleWrites(definition, run.writes);
    const outcome: Outcome =
      writes.length > 0
        ? { status: 'unknown', message: 'It was unfinished in the restored backup, and may have written since.' }
        : { status: 'failed', message: 'It was unfinished in the restored backup. It only reads or previews.' };
    await endUnstarted(
      db,
      await updateRun(db, run.id, { writes, written: writtenOf(writes), was_cancelled: true }),
      outcome,
      SERVER,
    );
    if (writes.length > 0) inDoubt.push(run.id);
  }
  return inDoubt;
}
