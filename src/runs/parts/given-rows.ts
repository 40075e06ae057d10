import { fingerprint } from '../../base/json.js';
import type { Definition } from '../../definition/definition.js';
import { withSecrets } from '../../definition/secret-inputs.js';
import type { StepOf } from '../../definition/steps.js';
import type { Run } from '../../store/runs.js';
import { foundSecretNames } from '../../store/secret-parameters.js';
import { openValues, sealValues } from '../../vault/sealed-values.js';
import { ROWS_STEP, rowsGiven } from '../call-rows.js';
import type { RunnerServices } from '../services.js';
import { labelOf, type Row, rowsOf } from './rows.js';

type Services = Pick<RunnerServices, 'db' | 'vault'>;

/** Each has the parameters and the hash of a single call, so that either is known for a repeat of the other. */
async function rowsOfCall({ db, vault }: Services, { inputs: [rows] }: Definition, run: Run): Promise<Row[]> {
  const inputs = withSecrets(rows?.inputs ?? [], await foundSecretNames(db, run.wbt_id));
  const sealed = await sealValues(vault, inputs, rowsGiven(run.parameters));
  const hashes = (await openValues(vault, sealed)).map((values) => fingerprint(values));
  return sealed.map((parameters, index) => {
    const hash = hashes[index] ?? '';
    const number = index + 1;
    const key = `row:${run.id}:${hash}:${hashes.slice(0, number).filter((other) => other === hash).length}`;
    const part = { step_id: ROWS_STEP, row: { number } };
    return { number, item: parameters, label: labelOf(parameters), parameters, hash, key, part };
  });
}

/** The rows of a loop, or those that a call has given. */
export async function rowsAt(
  services: Services,
  definition: Definition,
  run: Run,
  loop: StepOf<'each'>,
): Promise<Row[]> {
  return run.is_of_rows ? rowsOfCall(services, definition, run) : rowsOf(definition, run, loop);
}
