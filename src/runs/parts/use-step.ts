import { fingerprint } from '../../base/json.js';
import { originsOf } from '../../definition/definition.js';
import type { Values } from '../../definition/inputs.js';
import { errorsInWords } from '../../definition/parameters.js';
import { secretNamesOf } from '../../definition/secret-inputs.js';
import type { StepOf } from '../../definition/steps.js';
import { referencesIn } from '../../definition/template.js';
import { StepFailure } from '../../engine/failure.js';
import { lineageOf, partsOf } from '../../store/parts.js';
import type { Outcome } from '../../store/records.js';
import type { Run } from '../../store/runs.js';
import type { Wbt } from '../../store/wbts.js';
import { openValues } from '../../vault/sealed-values.js';
import { outlookOf, reopenRun } from '../going-on.js';
import { scopeOf, valuesOf } from '../position.js';
import { inputsOf, noteSecretInput } from '../secret-parameters.js';
import { objectionToPart } from '../standing.js';
import type { Conducting, StepEnd } from './conducting.js';
import type { PartCall } from './part-runs.js';
import { parametersOfUse } from './use-call.js';

/** A `use`: one run of another WBT, with that one's account, origins and mode. */

async function usedBy({ parts, definition }: Conducting, step: StepOf<'use'>): Promise<Wbt> {
  const { catalog, db } = parts.dispatcher.services;
  const wbt = catalog.find(step.wbt);
  if (!wbt) throw new StepFailure('broken', `There is no WBT ${step.wbt} any more.`);
  if (definition.wbt_type === 'getting_data' && wbt.definition.wbt_type !== 'getting_data')
    throw new StepFailure('broken', `${wbt.name} writes, and a getting_data WBT may not use it.`);
  if ((await lineageOf(db, parts.parent)).some(({ wbt_id }) => wbt_id === wbt.id))
    throw new StepFailure('broken', `${wbt.name} would use itself.`);
  const objection = await objectionToPart(db, parts.parent, wbt);
  if (objection) throw new StepFailure('cancelled', objection);
  return wbt;
}

/** An input that is passed on to a secret one is a secret too. */
async function noteSecrets({ parts, definition }: Conducting, step: StepOf<'use'>, wbt: Wbt): Promise<void> {
  const { services } = parts.dispatcher;
  const passed = secretNamesOf(await inputsOf(services, wbt)).flatMap((name) => referencesIn(step.input?.[name]));
  for (const { name } of passed) await noteSecretInput(services, { id: parts.parent.wbt_id, definition }, name);
}

async function callOf({ parts }: Conducting, step: StepOf<'use'>, wbt: Wbt): Promise<PartCall> {
  const { services } = parts.dispatcher;
  const { kept, errors } = await parametersOfUse(services, wbt, step, valuesOf(parts.parent));
  for (const { name } of wbt.definition.inputs.filter(({ type }) => type === 'file')) {
    const checked = kept[name] === undefined ? undefined : await parts.uploads(String(kept[name]));
    if (checked && 'problem' in checked) errors.push({ field: name, message: checked.problem });
  }
  if (errors.length > 0) throw new StepFailure('invalid_input', `${wbt.name}: ${errorsInWords(errors)}`, { errors });
  const { wbt_id, prefix } = scopeOf(parts.parent);
  return {
    wbt_id: wbt.id,
    wbt: wbt.name,
    revision: wbt.revision,
    site: originsOf(wbt.definition)[0] ?? '',
    parameters: kept,
    parameters_hash: fingerprint(await openValues(services.vault, kept)),
    part: { step_id: step.id, scope: { wbt_id, prefix: `${prefix}${step.name ?? step.wbt}.` } },
  };
}

/** The part that is under way or has written stands; any other is begun anew. */
async function partFor(conducting: Conducting, step: StepOf<'use'>): Promise<Run> {
  const { parts } = conducting;
  const { services } = parts.dispatcher;
  const earlier = (await partsOf(services.db, parts.parent.id)).findLast(({ part }) => part?.step_id === step.id);
  const stands = earlier && (earlier.finished_at === null || earlier.written !== 'no');
  if (stands && (earlier.finished_at === null || earlier.status === 'succeeded')) return earlier;
  const wbt = await usedBy(conducting, step);
  await noteSecrets(conducting, step, wbt);
  const call = await callOf(conducting, step, wbt);
  if (!stands) return services.db.transaction((db) => parts.insert(db, call));
  const outlook = await outlookOf(services, earlier, { definition: wbt.definition, parameters: call.parameters }, true);
  const canGoOn = earlier.wbt_id === wbt.id && (outlook.is === 'open' || outlook.is === 'whole');
  return canGoOn ? reopenRun(services.db, earlier, parts.columnsOf(call)) : earlier;
}

/** The errors are put under the names that this run's caller has given the values. */
function outcomeOf(step: StepOf<'use'>, { wbt, id, result, parameters }: Run, given: Values): Outcome {
  const { status = 'failed', message, errors, candidates, preview } = result ?? {};
  const sourceOf = (field: string | undefined): string | undefined =>
    field !== undefined && Object.hasOwn(parameters, field)
      ? referencesIn(step.input?.[field]).find(({ name }) => Object.hasOwn(given, name))?.name
      : undefined;
  return {
    // It is the other WBT that needs repair.
    status: status === 'broken' ? 'failed' : status,
    message: `${wbt} (${id}): ${message}`,
    errors: errors?.map((error) => ({ ...error, field: sourceOf(error.field) ?? error.field, unfilled: undefined })),
    candidates,
    preview,
  };
}

export async function conductUse(conducting: Conducting, step: StepOf<'use'>): Promise<StepEnd> {
  const { parts } = conducting;
  const part = await parts.carryOut(await partFor(conducting, step));
  const { result, status, written } = part;
  if (status !== 'succeeded') return { outcome: outcomeOf(step, part, parts.parent.parameters), shown: part };
  const name = step.name ?? step.wbt;
  const lists = (part.lists ?? []).map((list) => ({
    ...list,
    step: { ...list.step, name: `${name}.${list.step.name}` },
    marks: undefined,
  }));
  return {
    collected: step.name === undefined ? {} : { [step.name]: result?.data ?? {} },
    lists,
    said: written === 'no' ? undefined : { message: result?.message, verified: result?.verified },
  };
}
