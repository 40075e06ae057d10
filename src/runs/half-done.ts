import { type Caller, OWNER } from '../access/caller.js';
import { WbtError } from '../base/errors.js';
import type { Definition } from '../definition/definition.js';
import { type Run, updateRun } from '../store/runs.js';
import type { Dispatcher } from './dispatcher.js';
import { outlookOf } from './going-on.js';
import { definitionOfRun } from './position.js';
import { canBeHalfDone, foundBy, takeUp } from './sequel.js';
import type { RunServices } from './services.js';
import { takeFiles } from './taken-files.js';
import { uploadsOf } from './uploads.js';

/** The owner's way to finish one particular run, of whose writes only some were made. It never begins anew. */

export interface Prospect {
  can_go_on: boolean;
  why?: string;
}

export function mayGoOnOnceSettled({ parent_id }: Run, definition: Definition | undefined): boolean {
  return parent_id !== null || (definition !== undefined && canBeHalfDone({ definition }));
}

/** Undefined unless the run is half done. A part goes on with its run. */
export async function prospectOf(services: RunServices, run: Run): Promise<Prospect | undefined> {
  const { finished_at, written, status, parent_id, parameters } = run;
  const wbt = services.catalog.find(run.wbt_id);
  const isShort = finished_at !== null && written === 'yes' && status !== 'succeeded';
  if (!isShort || parent_id !== null || run.revision === null || !wbt) return undefined;
  const definition = definitionOfRun(wbt.definition, run);
  if (!canBeHalfDone({ definition })) return undefined;
  const outlook = await outlookOf(services, run, { definition, parameters }, true);
  const found = await foundBy(services.db, run, outlook, parameters);
  return found && { can_go_on: !found.refusal, why: outlook.why ?? found.refusal?.message };
}

export async function goOnWith(dispatcher: Dispatcher, run: Run, caller: Caller): Promise<void> {
  const { services } = dispatcher;
  const prospect = await prospectOf(services, run);
  if (!prospect?.can_go_on) {
    const whole = run.parent_id && `It is a part of run ${run.parent_id}.`;
    throw new WbtError('conflict', `Run ${run.id} cannot go on.`, prospect?.why ?? whole ?? 'It is not half done.');
  }
  const { id: wbtId, name: wbt, revision } = services.catalog.get(run.wbt_id);
  const { parameters, site, problem_id } = run;
  await takeFiles(services.home, run.id, parameters, uploadsOf(services, run.client === OWNER.name));
  const queued = await services.db.transaction(async (db) => {
    const now = await dispatcher.get(run.id, db);
    if (now.finished_at?.getTime() !== run.finished_at?.getTime()) return undefined;
    await takeUp(db, now, {
      wbtId,
      hash: run.parameters_hash,
      run: { client: caller.name, wbt, revision, site, submitted: parameters, parameters },
      problem: { id: problem_id, text: '' },
      details: { revision },
    });
    // The rows are the same under a new revision too, so those that were struck out stay so.
    return updateRun(db, run.id, { checkpoint: now.checkpoint });
  });
  if (queued) void dispatcher.start(queued);
}
