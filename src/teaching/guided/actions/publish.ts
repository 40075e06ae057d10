import { clientInWords } from '../../../access/caller.js';
import { WbtError } from '../../../base/errors.js';
import { fingerprint } from '../../../base/json.js';
import type { Catalog, TransactionHook } from '../../../catalog/catalog.js';
import { definitionInWords } from '../../../catalog/describe.js';
import { isSupervised, wholeModeOf } from '../../../catalog/parts.js';
import { changeWarnings, reachesOthers, usersInWords } from '../../../catalog/users.js';
import { type Definition, originsOf, stepsOf } from '../../../definition/definition.js';
import { isRequired } from '../../../definition/inputs.js';
import { GAPS } from '../../../definition/rules.js';
import { withoutSecretExamples } from '../../../definition/secret-inputs.js';
import { unnested } from '../../../definition/steps.js';
import { raiseRequest } from '../../../runs/permission.js';
import type { RunServices } from '../../../runs/services.js';
import { endGrants } from '../../../store/permissions.js';
import { detachTestSubmissions } from '../../../store/runs.js';
import type { Wbt } from '../../../store/wbts.js';
import type { Action, ActionContext, ActionResult } from '../action.js';
import { adviceOn } from '../agent-advice.js';
import { type Draft, type DraftState, isUntested, saveDraft, successOf } from '../draft.js';
import { inputsUsedBy } from '../examples.js';
import { progressOf } from '../guidance.js';
import { requesterOf } from '../permission.js';
import { claimTests } from '../test-claims.js';
import { requireUsesEnded } from '../use-test.js';
import { test } from './test.js';

/** An input that no step uses would be taken from a caller and silently not entered. */
function finished({ work: { definition }, repair }: DraftState): Definition {
  const inputs = inputsUsedBy(definition).map((input) => {
    const taught = repair?.inputs.find(({ name, type }) => name === input.name && type === input.type);
    return taught ? { ...input, example: taught.example } : input;
  });
  return {
    ...definition,
    inputs: withoutSecretExamples(inputs),
    pages: definition.pages.filter(({ steps }) => steps.length > 0),
  };
}

/** A digest of all that the owner is shown, so that an approval holds for nothing else. */
export function publicationFingerprint({ state }: Draft): string {
  return fingerprint([finished(state), isUntested(state.work)]);
}

function requireCurrent({ catalog }: RunServices, { state }: Draft): void {
  catalog.requireFreeName(state.work.definition.name, state.wbt_id);
  if (catalog.find(state.wbt_id)?.revision === state.base_revision) return;
  throw new WbtError(
    'conflict',
    'The WBT was changed or removed after this draft was begun.',
    'Discard this draft, and call edit again.',
  );
}

export function publishDraft(services: RunServices, draft: Draft, alongside?: TransactionHook): Promise<Wbt> {
  const { wbt_id: id, work } = draft.state;
  return services.catalog.publish({
    id,
    definition: finished(draft.state),
    learnt: work.learnt,
    patterns: work.patterns ?? {},
    author: draft.client,
    untested: isUntested(work),
    alongside: async (db) => {
      requireCurrent(services, draft);
      await requireUsesEnded(db, draft);
      await alongside?.(db);
      const state = { ...draft.state, history: [], rows: undefined, lists: undefined, uses: undefined };
      await saveDraft(db, { ...draft, status: 'published', state });
      await claimTests(db, draft, work.definition, true);
      await detachTestSubmissions(db, id, draft.id);
      await endGrants(db, draft.id);
    },
  });
}

function needsOwner({ services, caller, draft }: ActionContext, definition: Definition): boolean {
  const { catalog } = services;
  const earlier = catalog.find(draft.state.wbt_id);
  const dropsApproval =
    earlier !== undefined && isSupervised(catalog, earlier) && definition.wbt_automation_mode === 'autonomous';
  const isHarmless = definition.wbt_type === 'getting_data' && definition.account === undefined;
  return !caller.isOwner && (!isHarmless || dropsApproval || reachesOthers(catalog, definition, earlier?.name));
}

export function publishedReply(catalog: Catalog, wbt: Wbt, warnings: readonly string[] = []): ActionResult {
  const { name, id, revision, definition, untested } = wbt;
  const shown = definition.inputs.filter((input) => isRequired(input) || input.example !== undefined);
  const values = shown.map((input) => `${input.name} ${JSON.stringify(input.example ?? '…')}`).join(', ');
  const sentence = `Run ${name}${values && ` with ${values}`}.`;
  const caution = untested
    ? ' A submit or a step after it was not tried, so it stays supervised until a run succeeds.'
    : '';
  const takes = definition.inputs.map((input) => input.name).join(', ') || 'no parameters';
  return {
    ok: true,
    wbt: { id, name, revision, wbt_automation_mode: wholeModeOf(catalog, wbt), untested: untested || undefined },
    message: [`${name} is published, as revision ${revision}. It takes ${takes}.${caution}`, ...warnings].join('\n'),
    next: `It is now the tool "${name}", and wbt_executor runs it too; do not run it unasked. Tell the person that from now on they can say, with their own values: ${sentence}`,
  };
}

export const publish: Action = async (context, args) => {
  const { services, draft, draftBrowser } = context;
  const guidance = progressOf(draft.state.work);
  if (guidance.lacks === 'submit') {
    const id = unnested(stepsOf(draft.state.work.definition)).at(-1)?.id;
    const next = `Add the submit that sends it; or remove it (add_steps with step_id "${id}" and no steps) and add it with "before" the submit.`;
    throw new WbtError('invalid_arguments', 'The last step fills a field that nothing sends.', next);
  }
  if (guidance.lacks === 'final_submit')
    throw new WbtError('invalid_arguments', 'The last submit only reaches a review page.', adviceOn(guidance));
  if (guidance.lacks === 'row_write')
    throw new WbtError('invalid_arguments', 'A loop writes nothing yet.', 'Add its submit or "use" with "into".');
  if (guidance.lacks) {
    const [, problem] = GAPS[guidance.lacks];
    throw new WbtError('invalid_arguments', `It is not finished. ${problem}`, adviceOn(guidance));
  }
  requireCurrent(services, draft);
  await requireUsesEnded(services.db, draft);
  if (guidance.code === 'needs_test') await test(context, args);

  const definition = finished(draft.state);
  const earlier = services.catalog.find(draft.state.wbt_id)?.definition;
  if (earlier && draft.state.history.length === 0) {
    throw new WbtError(
      'conflict',
      'Nothing has been changed, so there is nothing to publish.',
      'Make the change first, or call discard.',
    );
  }
  const { catalog } = services;
  catalog.requireFit(definition, draft.state.wbt_id);
  if (needsOwner(context, definition)) {
    const caution = isUntested(draft.state.work)
      ? '\nNot all of it could be tried, so it stays supervised until a run succeeds.'
      : '';
    const success = successOf(draft.state.work);
    const words = [
      definitionInWords(definition, earlier, catalog),
      ...usersInWords(catalog, definition, earlier?.name),
    ];
    const message = `${clientInWords(draft.client)} wants to publish ${words.join('\n')}${success ? `\n${success}` : ''}${caution}`;
    const topic = publicationFingerprint(draft);
    await services.requests.withdraw(
      ({ kind, subject }) => kind === 'publish' && subject.draft_id === draft.id && subject.fingerprint !== topic,
    );
    await raiseRequest(requesterOf(context), {
      kind: 'publish',
      topic,
      message,
      subject: { wbt: definition.name, origins: originsOf(definition), fingerprint: topic },
    });
  }
  const warnings = changeWarnings(catalog, definition, earlier?.name);
  const wbt = await publishDraft(services, draft);
  await draftBrowser.close();
  return publishedReply(catalog, wbt, warnings);
};
