import { WbtError } from '../../../base/errors.js';
import { asWritten, stepsOf } from '../../../definition/definition.js';
import { isGathering, isWrite, type Step, unnested } from '../../../definition/steps.js';
import { cancelRun } from '../../../runs/cancellation.js';
import { endGrants } from '../../../store/permissions.js';
import type { Action } from '../action.js';
import { guided } from '../agent-advice.js';
import { commit, copyOf, saveDraft, type TestStatus, type Work } from '../draft.js';
import { shownStatus } from '../draft-record.js';
import { progressOf } from '../guidance.js';
import { isRowLoop, stepsIn } from '../nesting.js';
import { claimTests } from '../test-claims.js';
import { usesUnderWay } from '../use-test.js';

/** The actions that need no browser. */

export function outline(work: Work): Record<string, unknown> {
  const { definition } = work;
  const marked = (steps: readonly Step[], around?: TestStatus): unknown[] =>
    steps.map((step) => {
      const { id, ...keys } = step;
      const { test, inside } = shownStatus(work, step, around);
      const branches = (['steps', 'otherwise'] as const).filter((branch) => stepsIn(step, branch).length > 0);
      const hasMarks = step.do === 'if' || isRowLoop(definition, step);
      const inner = branches.map((branch) => [branch, marked(stepsIn(step, branch), inside)]);
      return { id, ...keys, ...(hasMarks && Object.fromEntries(inner)), test };
    });
  const { format: _format, ...written } = stepsOf(definition).length > 0 ? asWritten(definition) : definition;
  return {
    ...written,
    pages: definition.pages.map((page) => ({ ...page, steps: marked(page.steps) })),
    verify: definition.verify.length > 0 ? marked(definition.verify) : undefined,
  };
}

export const status: Action = async ({ draft }) => ({
  ok: true,
  draft: outline(draft.state.work),
  ...guided(progressOf(draft.state.work)),
});

export const edit: Action = async ({ draft }) => ({
  ok: true,
  draft: outline(draft.state.work),
  guidance: progressOf(draft.state.work),
  next: 'Ask the person what should change. With add_steps, "step_id" replaces or removes a step and "before" inserts steps (a new field goes before the submit); set changes the rest. Trying a step signed in asks the owner for a grant again. Then publish. The published WBT stays as it is until then.',
});

export const addPage: Action = async (context, { name = '', description }) => {
  const work = copyOf(context.draft);
  const { pages } = work.definition;
  const current = pages.at(-1);
  const isOnTheWay = pages.length === 1 && !work.isFirstPageNamed;
  const isEmpty = current?.steps.length === 0;
  const acts = (step: Step): boolean => unnested([step]).some(isWrite) || isGathering(step);
  // Until a page has done its job, the steps so far are the way to it, and this is its name.
  if (current && (isEmpty || (isOnTheWay && !current.steps.some(acts)))) Object.assign(current, { name, description });
  else pages.push({ name, description, steps: [] });
  work.isFirstPageNamed = true;
  await commit(context, work, `Added the page "${name}".`);
  return {
    ok: true,
    message: `Page ${pages.length} is "${name}"; the next steps go there.`,
    ...guided(progressOf(work)),
  };
};

export const undo: Action = async ({ services, draft }) => {
  const { state } = draft;
  const earlier = state.history.pop();
  if (!earlier)
    throw new WbtError('conflict', 'There is nothing to undo.', 'To begin again, call discard and then start.');
  const wasSent = Object.keys(state.work.submissions).length > Object.keys(earlier.submissions).length;
  const { change } = state.work;
  state.work = { ...earlier, writingCall: undefined };
  await saveDraft(services.db, draft);
  const caution = wasSent
    ? ' Its test submission stays saved on the site, and the same values will not be sent again.'
    : '';
  return {
    ok: true,
    message: `This was taken back: ${change}${caution}`,
    draft: outline(earlier),
    leaves_submission: wasSent || undefined,
    ...guided(progressOf(earlier)),
  };
};

export const discard: Action = async ({ services, dispatcher, caller, draft, draftBrowser, submissions }) => {
  await draftBrowser.close();
  for (const { id } of await usesUnderWay(services.db, draft)) await cancelRun(dispatcher, id, caller);
  await services.db.transaction(async (db) => {
    await claimTests(db, draft, draft.state.work.definition, true);
    await saveDraft(db, { ...draft, status: 'discarded' });
  });
  await endGrants(services.db, draft.id);
  await services.requests.withdraw(({ subject }) => subject.draft_id === draft.id);
  const caution = submissions.size > 0 ? ' What its tests sent stays on the site.' : '';
  return { ok: true, message: `The draft was discarded.${caution}`, next: 'Call start to teach another chore.' };
};
