import type { Caller } from '../access/caller.js';
import { type Definition, originsOf } from '../definition/definition.js';
import type { Action, ActionResult } from './guided/action.js';
import type { Creator } from './guided/creator.js';
import { commit, copyOf, marksOfWorking } from './guided/draft.js';

/** Makes a draft of a plan that has just worked, and publishes it by the creator's rules, which may ask the owner. */
export async function savePlan(creator: Creator, caller: Caller, definition: Definition): Promise<ActionResult> {
  const { name, description, wbt_type, wbt_automation_mode } = definition;
  const adopt: Action = async (context) => {
    const marks = marksOfWorking(definition, true);
    const work = { ...copyOf(context.draft), definition, marks, isFirstPageNamed: true };
    await commit(context, work, 'Took the steps of a plan.');
    return { ok: true, next: '' };
  };
  const start = {
    action: 'start',
    name,
    description,
    wbt_type,
    wbt_automation_mode,
    url: originsOf(definition)[0],
  } as const;
  const { draft_id } = await creator.handle(caller, start, adopt);
  const { checks: _checks, ...reply } = await creator.handle(caller, { action: 'publish', draft_id });
  if (!reply.request) return reply;
  return {
    ...reply,
    next: `Do not repeat this call. Show the owner saved.request: ${name} is published when they approve it.`,
  };
}
