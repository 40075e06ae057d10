import { type Definition, stepsOf } from '../../definition/definition.js';
import { mayWrite, unnested } from '../../definition/steps.js';
import type { Db } from '../../store/database.js';
import type { Outcome, WriteRecord } from '../../store/records.js';
import { forgetCountsOfDoubtfulRuns, releaseAllRuns } from '../../store/restored.js';
import { unfinishedRuns, updateRun } from '../../store/runs.js';
import { revisionOf } from '../../store/wbts.js';
import { endUnstarted } from '../cancellation.js';
import { SERVER, writtenOf } from '../ledger.js';

/** What was unfinished in a backup went on in the home that it was taken from, and nobody here knows how. */

/** In place of a step, for a run that has no definition to name one. */
const ANY_STEP = 'after_backup';

/** The writes on record, and a `maybe` for each other that the definition has. */
export function possibleWrites(definition: Definition | undefined, recorded: readonly WriteRecord[]): WriteRecord[] {
  if (definition && definition.wbt_type !== 'submitting_form') return [];
  const steps = definition ? unnested(stepsOf(definition)).filter(mayWrite) : [{ id: ANY_STEP }];
  const made = recorded.filter(({ written }) => written !== 'no');
  const open = steps.filter(({ id }) => !made.some(({ step_id }) => step_id === id));
  return [...made, ...open.map(({ id }): WriteRecord => ({ step_id: id, written: 'maybe' }))];
}

/** Ends every unfinished run. Gives the ids of those that may have written. */
export async function endUnfinishedRuns(db: Db): Promise<string[]> {
  const inDoubt: string[] = [];
  await releaseAllRuns(db);
  for (const run of await unfinishedRuns(db)) {
    const definition = run.revision === null ? undefined : await revisionOf(db, run.wbt_id, run.revision);
    const writes = run.dry_run ? [] : possibleWrites(definition, run.writes);
    const outcome: Outcome =
      writes.length > 0
        ? { status: 'unknown', message: 'It was unfinished in the restored backup, and may have written since.' }
        : { status: 'failed', message: 'It was unfinished in the restored backup. It only reads or previews.' };
    await endUnstarted(db, await updateRun(db, run.id, { writes, written: writtenOf(writes) }), outcome, SERVER);
    if (writes.length > 0) inDoubt.push(run.id);
  }
  // A record that is found now could be that of a later run, of which the backup knows nothing.
  await forgetCountsOfDoubtfulRuns(db);
  return inDoubt;
}
