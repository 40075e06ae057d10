import { newId } from '../base/ids.js';
import { fingerprint } from '../base/json.js';
import type { Verdict } from '../decide/verdict.js';
import { type Definition, originsOf } from '../definition/definition.js';
import type { Values } from '../definition/inputs.js';
import type { Db } from '../store/database.js';
import { insertRun, type Run } from '../store/runs.js';
import { recordEnd, recordEvent, recordWrite } from './ledger.js';
import { openProblem } from './problems.js';

/** A draft's test submission is a real write, so it is a run like any other, with its intent on disk first. */

export interface TestSubmission {
  wbtId: string;
  definition: Definition;
  client: string;
  stepId: string;
  values: Values;
}

export async function beginTestSubmission(
  db: Db,
  { wbtId, definition, client, stepId, values }: TestSubmission,
): Promise<Run> {
  const hash = fingerprint(values);
  const run = await insertRun(db, {
    id: newId('run'),
    problem_id: await openProblem(db, definition.description, client),
    wbt_id: wbtId,
    wbt: definition.name,
    client,
    site: originsOf(definition)[0] ?? '',
    submitted: values,
    submitted_hash: hash,
    parameters: values,
    parameters_hash: hash,
    status: 'running',
    writes: [],
  });
  await recordEvent(db, run, client, 'proposal', { wbt: definition.name, parameters: values, test_submission: true });
  return recordWrite(db, run, stepId, 'maybe');
}

export async function endTestSubmission(
  db: Db,
  run: Run,
  { status, written, verified, message, errors }: Verdict,
): Promise<Run> {
  const recorded = await recordWrite(db, run, run.writes[0]?.step_id ?? '', written);
  return recordEnd(db, recorded, { status, message, verified, errors });
}
