import type { Caller } from '../../access/caller.js';
import { WbtError } from '../../base/errors.js';
import { fingerprint } from '../../base/json.js';
import { type Definition, everyStepOf } from '../../definition/definition.js';
import { type Input, valueNamed } from '../../definition/inputs.js';
import type { Step } from '../../definition/steps.js';
import type { RunServices } from '../../runs/services.js';
import { lineageOf } from '../../store/parts.js';
import { type Run, runById } from '../../store/runs.js';
import { revisionOf } from '../../store/wbts.js';
import { type Draft, saveDraft } from './draft.js';
import { draftOfWbt, openDrafts } from './open-draft.js';

function failedStep(definition: Definition | undefined, { result }: Run): Step | undefined {
  return definition && everyStepOf(definition).find(({ id }) => id === result?.step_id);
}

/** A draft of the run's WBT that tests with the run's own parameters, so that it comes to the same page. */
export async function draftToRepair(services: RunServices, caller: Caller, runId: string): Promise<Draft> {
  const { db, catalog } = services;
  const run = await runById(db, runId);
  if (!run) throw new WbtError('not_found', `There is no run ${runId}.`);
  const step = run.revision === null ? undefined : failedStep(await revisionOf(db, run.wbt_id, run.revision), run);
  if (run.status !== 'broken' || !run.result || !step)
    throw new WbtError('conflict', 'This run did not stop at a broken step, so there is nothing to repair.');
  const wbt = catalog.find(run.wbt_id);
  if (!wbt) throw new WbtError('not_found', `${run.wbt} has been removed.`);
  if (fingerprint(failedStep(wbt.definition, run) ?? null) !== fingerprint(step))
    throw new WbtError(
      'conflict',
      'The step that failed has been changed since this run.',
      `Run ${wbt.name} again to see whether it works now.`,
    );
  const isForRun = ({ state }: Draft): boolean =>
    state.repair?.run_id === runId && state.base_revision === wbt.revision;
  const begun = (await openDrafts(services, caller)).find(isForRun);
  if (begun) return begun;

  // A row's run has only that row's values, and begins in the middle.
  const whole = (await lineageOf(db, run)).find(({ part }) => !part?.row) ?? run;
  const draft = await draftOfWbt(services, caller, wbt);
  const { definition } = draft.state.work;
  draft.state.repair = {
    run_id: runId,
    step_id: step.id,
    message: run.result.seen ?? run.result.message,
    candidates: run.result.candidates ?? [],
    checkpoint: whole.checkpoint ?? undefined,
    inputs: definition.inputs,
  };
  draft.state.lists = whole.lists ?? undefined;
  definition.inputs = definition.inputs.map((input) => ({
    ...input,
    example: (valueNamed(whole.parameters, input.name) ?? undefined) as Input['example'],
  }));
  await saveDraft(db, draft);
  return draft;
}
