import { type Definition, stepsOf } from '../../definition/definition.js';
import { mayWrite, unnested } from '../../definition/steps.js';
import type { WriteRecord } from '../../store/records.js';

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
