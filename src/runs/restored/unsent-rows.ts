import { OWNER } from '../../access/caller.js';
import { newId } from '../../base/ids.js';
import { fingerprint } from '../../base/json.js';
import { type Definition, originsOf } from '../../definition/definition.js';
import { fitParameters } from '../../definition/parameters.js';
import { type Batch, type BatchRow, linkRow, rowsWithoutRun } from '../../store/batches.js';
import type { Db } from '../../store/database.js';
import { batchesBeingSent } from '../../store/restored.js';
import { insertRun, type NewRun, runHoldingKey } from '../../store/runs.js';
import { revisionOf } from '../../store/wbts.js';
import { parametersOf } from '../batches/rows.js';
import { openProblem } from '../problems.js';
import { possibleWrites } from './possible-writes.js';

/** A batch that was running in a backup went on. If its file is run again here, its later rows must not be sent twice. */

const MESSAGE = 'Its batch was running in the restored backup, so this row may have been written since.';

function runInDoubt(batch: Batch, definition: Definition, row: BatchRow, problem_id: string): NewRun {
  const submitted = parametersOf(definition.inputs, row.parameters, batch.folder);
  const { values } = fitParameters(definition.inputs, submitted);
  const hash = fingerprint(values);
  return {
    id: newId('run'),
    problem_id,
    wbt_id: batch.wbt_id,
    wbt: batch.wbt,
    revision: batch.revision,
    client: OWNER.name,
    site: originsOf(definition)[0] ?? '',
    idempotency_key: row.idempotency_key,
    submitted,
    submitted_hash: hash,
    parameters: values,
    parameters_hash: hash,
    status: 'unknown',
    written: 'maybe',
    writes: possibleWrites(definition, []),
    result: { status: 'unknown', message: MESSAGE },
    finished_at: new Date(),
  };
}

/** Gives each such row a run in doubt, which holds its key. Gives how many there were. */
export async function spendUnsentRows(db: Db): Promise<number> {
  let count = 0;
  for (const batch of await batchesBeingSent(db)) {
    const definition = await revisionOf(db, batch.wbt_id, batch.revision);
    if (definition?.wbt_type !== 'submitting_form') continue;
    for (const row of await rowsWithoutRun(db, batch.id, 0, batch.total)) {
      if (await runHoldingKey(db, batch.wbt_id, row.idempotency_key)) continue;
      const problem = await openProblem(db, definition.description, OWNER.name);
      await linkRow(db, row, (await insertRun(db, runInDoubt(batch, definition, row, problem))).id, false);
      count += 1;
    }
  }
  return count;
}
