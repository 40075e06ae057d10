import type { Caller } from '../../access/caller.js';
import { newWbtId } from '../../base/ids.js';
import type { Definition } from '../../definition/definition.js';
import { firstFreeName } from '../../definition/names.js';
import type { RunServices } from '../../runs/services.js';
import { openDraftRows } from '../../store/drafts.js';
import { learningOf, type Wbt } from '../../store/wbts.js';
import { checkedName } from './actions/set.js';
import type { CreatorArguments } from './arguments.js';
import { asDraft, type Draft, marksOfWorking, newDraft, saveDraft } from './draft.js';

export async function openDrafts({ db }: RunServices, caller: Caller): Promise<Draft[]> {
  return (await openDraftRows(db, caller.name)).map(asDraft);
}

/** A start that failed or had to wait has left an empty draft, which the next try takes up. */
export async function draftToStart(services: RunServices, caller: Caller, args: CreatorArguments): Promise<Draft> {
  const { description = '', wbt_type = 'getting_data', wbt_automation_mode = 'supervised' } = args;
  const name = checkedName(args.name);
  services.catalog.requireFreeName(name, '');
  const definition: Definition = {
    format: 1,
    name,
    description,
    wbt_type,
    wbt_automation_mode,
    origins: [],
    inputs: [],
    pages: [],
    verify: [],
  };
  const work = {
    definition,
    marks: {},
    learnt: {},

    submissions: {},
    isFirstPageNamed: false,
  };
  const isUnstarted = ({ state }: Draft): boolean =>
    state.work.definition.name === name && state.work.definition.pages.length === 0;
  const draft =
    (await openDrafts(services, caller)).find(isUnstarted) ?? newDraft(caller.name, { wbt_id: newWbtId(), work });
  draft.state.work = work;
  await saveDraft(services.db, draft);
  return draft;
}

export function freeWbtName({ catalog }: RunServices, base: string): string {
  return firstFreeName(base, (name) => catalog.find(name) !== undefined);
}

/** An unnamed draft, which a demonstration will name. A call that is repeated after a wait takes up the same draft. */
export async function draftToName(services: RunServices, caller: Caller, url: string | undefined): Promise<Draft> {
  const waits = ({ state: { work } }: Draft): boolean =>
    work.demonstration?.isUnchecked === true && work.demonstration.url === url;
  const begun = url === undefined ? undefined : (await openDrafts(services, caller)).find(waits);
  if (begun) return begun;
  const named = {
    action: 'start',
    name: freeWbtName(services, 'new_tool'),
    description: 'A chore.',
    wbt_type: 'submitting_form',
  } as const;
  const draft = await draftToStart(services, caller, named);
  draft.state.isUnnamed = true;
  await saveDraft(services.db, draft);
  return draft;
}

/** The steps of a published revision count as passed until they are changed. */
export async function draftOfWbt(services: RunServices, caller: Caller, wbt: Wbt): Promise<Draft> {
  const { id, revision, definition, untested } = wbt;
  const work = {
    definition: structuredClone(definition),
    marks: marksOfWorking(definition, !untested),
    ...(await learningOf(services.db, id, revision)),
    submissions: {},
    isFirstPageNamed: true,
    isEdit: true,
  };
  return newDraft(caller.name, { wbt_id: id, base_revision: revision, work });
}

/** The owner comes back to an edit by its address, and so goes on with the one that is open. */
export async function draftToEdit(services: RunServices, caller: Caller, nameOrId: string): Promise<Draft> {
  const wbt = services.catalog.get(nameOrId);
  const isOfWbt = ({ state }: Draft): boolean =>
    state.wbt_id === wbt.id && state.base_revision === wbt.revision && !state.repair;
  const begun = caller.isOwner ? (await openDrafts(services, caller)).find(isOfWbt) : undefined;
  if (begun) return begun;
  const draft = await draftOfWbt(services, caller, wbt);
  await saveDraft(services.db, draft);
  return draft;
}
