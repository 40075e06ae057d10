import { WbtError } from '../../../base/errors.js';
import { originOf } from '../../../base/origin.js';
import { closed, parse } from '../../../base/schema.js';
import { type Definition, stepsOf } from '../../../definition/definition.js';
import { wbtNameSchema } from '../../../definition/names.js';
import { unnested, withIds } from '../../../definition/steps.js';
import type { Action } from '../action.js';
import { adviceOn } from '../agent-advice.js';
import { ARGUMENTS_OF } from '../arguments.js';
import { commit, copyOf } from '../draft.js';
import { digestOfValues, examplesOf, mergeInputs, requireSound } from '../examples.js';
import { progressOf } from '../guidance.js';
import { makeConstant, renameInput } from '../input-changes.js';
import { requireAccess } from '../permission.js';
import { testVerify } from '../verification.js';

export function checkedName(name: string | undefined): string {
  return parse(closed({ name: wbtNameSchema }), { name }, 'invalid_arguments').name;
}

export const set: Action = async (context, args) => {
  const { name, description, wbt_automation_mode, inputs, origins, verify, rename, constants } = args;
  const { services, draft, draftBrowser } = context;
  const [, settable] = ARGUMENTS_OF.set;
  const changed = settable.filter((key) => args[key]);
  if (changed.length === 0) {
    throw new WbtError(
      'invalid_arguments',
      '"set" needs something to set.',
      'Give name, description, wbt_automation_mode, inputs, rename, constants, origins or verify.',
    );
  }
  const work = copyOf(draft);
  const { definition } = work;
  if (name !== undefined) {
    definition.name = checkedName(name);
    services.catalog.requireFreeName(definition.name, draft.state.wbt_id);
  }
  definition.description = description ?? definition.description;
  definition.wbt_automation_mode = wbt_automation_mode ?? definition.wbt_automation_mode;
  definition.origins = origins?.flatMap((origin) => originOf(origin) ?? []) ?? definition.origins;
  definition.verify = verify
    ? withIds(verify, new Set(unnested(stepsOf(definition)).map(({ id }) => id)))
    : definition.verify;
  for (const { id } of verify ? definition.verify : []) delete work.learnt[id];
  const reshape = (changed: Definition): void => {
    for (const [from, to] of Object.entries(rename ?? {})) renameInput(changed, from, to);
    mergeInputs(changed, inputs);
    for (const constant of constants ?? []) makeConstant(changed, constant);
  };
  // The proposed read-back names the inputs too.
  const proposed = structuredClone({ ...definition, verify: withIds(draft.state.proposal ?? [], new Set()) });
  for (const changed of [definition, proposed]) reshape(changed);
  const wasDemonstrated = draft.state.demonstrated?.includes(digestOfValues(examplesOf(draft.state.work.definition)));
  if (wasDemonstrated && constants && !inputs) draft.state.demonstrated?.push(digestOfValues(examplesOf(definition)));
  requireSound(definition);
  if (origins) {
    await requireAccess(context, definition);
    draftBrowser.leave();
  }
  if (verify?.length) {
    await draftBrowser.prepare(context, work);
    await testVerify(context, work);
  }
  const message = `Set ${changed.join(', ')}.`;
  draft.state.proposal &&= proposed.verify.map(({ id: _id, ...step }) => step);
  if (name !== undefined) draft.state.isUnnamed = undefined;
  await commit(context, work, message);
  const guidance = progressOf(work);
  const next = verify?.length ? 'Ask the person whether to publish it; then call publish.' : adviceOn(guidance);
  return { ok: true, message, guidance, next };
};

export const replaceVerifyStep: Action = (context, { steps = [], step_id, inputs }) => {
  const verify = context.draft.state.work.definition.verify.flatMap((step) => (step.id === step_id ? steps : [step]));
  return set(context, { action: 'set', verify, inputs });
};
