import { fingerprint } from '../../base/json.js';
import { type Definition, stepsOf } from '../../definition/definition.js';
import { StepFailure } from '../../engine/failure.js';
import { onceKeyOf } from '../../runs/parts/rows.js';
import { recordTestedUse } from '../../runs/test-submission.js';
import type { Db } from '../../store/database.js';
import { lockRowsOf } from '../../store/parts.js';
import { type Run, runById, runHoldingKey, runsWithParameters, updateRun } from '../../store/runs.js';
import type { ActionContext } from './action.js';
import { type Draft, saveDraft, sealRows, submissionsOf, type Work } from './draft.js';
import { digestOfValues, examplesOf, inputsUsedBy } from './examples.js';
import { isRowLoop, testedSteps } from './nesting.js';
import { definitionWithin, nameOfLoop, rowsAsRun, subjectOf, type TestRow, valuesOfRow } from './tested-rows.js';

/** Keeps a draft's tests and the runs of its WBT from writing what the other has written. */

/** What a test submission is recorded with: the values of a call, or those of a row as its run would have them. */
export interface TestValues {
  values: Run['parameters'];
  hash: string;
}

export function alreadySent(fact: string): StepFailure {
  return new StepFailure('failed', `${fact}, so nothing was sent now.`, { cause: 'already_sent' });
}

export function holdsKey(run: Run | undefined): run is Run {
  return run !== undefined && (run.finished_at === null || run.written !== 'no');
}

export async function runOfUse(db: Db, { state }: Draft, key: string | undefined): Promise<Run | undefined> {
  const use = state.uses?.find((one) => one.key === key);
  return use && runById(db, use.run_id);
}

export async function hasWritten({ services, draft, submissions }: ActionContext, { keys }: TestRow): Promise<boolean> {
  for (const key of keys) if (holdsKey(submissions.get(key) ?? (await runOfUse(services.db, draft, key)))) return true;
  return false;
}

function onceKeyOfRow(whole: Definition, row: TestRow): string | undefined {
  const definition = definitionWithin(whole, row.within);
  const loop = testedSteps(whole).find((step) => isRowLoop(whole, step) && row.loop.endsWith(nameOfLoop(whole, step)));
  return loop?.do === 'each' ? onceKeyOf(definition, loop, valuesOfRow(row), row.newKey) : undefined;
}

function valuesOfTest({ draft, draftBrowser }: ActionContext, { definition }: Work): TestValues {
  const hand = draftBrowser.rows.at(-1);
  const row = hand && rowsAsRun(definition, draft.state.wbt_id, hand.row)[hand.row.number - 1];
  if (row) return { values: row.parameters, hash: row.hash };
  const used = inputsUsedBy(definition, stepsOf(definition)).map(({ name }) => name);
  const values = Object.fromEntries(Object.entries(examplesOf(definition)).filter(([name]) => used.includes(name)));
  return { values, hash: fingerprint(values) };
}

/** Throws if the write must not be sent. An edit starts from the examples that were sent when the WBT was taught. */
export async function requireUnsent(context: ActionContext, work: Work, key: string): Promise<TestValues> {
  const { services, draft, draftBrowser } = context;
  const { wbt_id, demonstrated } = draft.state;
  if (Object.values(work.submissions).includes(key))
    throw new StepFailure(
      'failed',
      'The draft already has a step that sends these values to this form, so nothing was sent.',
    );
  const barred = draftBrowser.rows.find((hand) => hand.barred)?.barred;
  if (barred) throw alreadySent(barred);
  const isOthers = (run: Run | undefined): run is Run =>
    run !== undefined && run.test_submission?.draft_id !== draft.id;
  for (const { row } of draftBrowser.rows) {
    const once = onceKeyOfRow(work.definition, row);
    const holder = once === undefined ? undefined : await runHoldingKey(services.db, wbt_id, once);
    if (isOthers(holder)) throw alreadySent(`This row has been done before, in run ${holder.id}`);
  }
  const test = valuesOfTest(context, work);
  if (demonstrated?.includes(digestOfValues(test.values)))
    throw alreadySent('The demonstration has sent these very values');
  // A row that is on its list again is to be done again.
  if (draftBrowser.rows.at(-1)?.row.isCollected || Object.keys(test.values).length === 0) return test;
  const earlier = (await runsWithParameters(services.db, wbt_id, test.hash)).find(isOthers);
  if (earlier) throw alreadySent(`These very values were sent before, in run ${earlier.id}`);
  return test;
}

/** Stores, before a write, which rows it is for, and the lists that later loops go through. No undo forgets either. */
export async function noteWrite(
  { services, draft, draftBrowser }: ActionContext,
  work: Work,
  key: string,
): Promise<void> {
  const { state } = draft;
  for (const row of draftBrowser.rows.map(subjectOf)) {
    const keys = state.rows?.find(({ id }) => id === row.id)?.keys ?? [];
    row.keys = [...keys.filter((other) => other !== key), key];
    state.rows = [...(state.rows ?? []).filter(({ id }) => id !== row.id), row];
  }
  await sealRows(services.vault, state, work.definition.inputs);
  state.lists = draftBrowser.keptLists();
  await saveDraft(services.db, draft);
}

/** The test submission of a row that is done only once gets that row's key, so that every run finds it done. */
export async function claimRows(db: Db, draft: Draft, definition: Definition): Promise<void> {
  const { wbt_id, rows = [] } = draft.state;
  if (rows.length === 0) return;
  await lockRowsOf(db, wbt_id);
  const submissions = await submissionsOf(db, draft);
  // A row of an outer loop is not done while others of its inner loop are left.
  const innermost = rows.filter(({ id }) => !rows.some(({ loop }) => loop.startsWith(id)));
  for (const row of innermost) {
    const key = onceKeyOfRow(definition, row);
    const run = row.keys.map((one) => submissions.get(one)).find(holdsKey);
    if (key && run && !(await runHoldingKey(db, wbt_id, key))) await updateRun(db, run.id, { idempotency_key: key });
  }
}

/**
 * Records what other WBTs have written for the draft as its test submissions, and claims the rows. One that has not
 * succeeded can still be corrected, and so waits until the draft `isOver`. Call it inside a transaction.
 */
export async function claimTests(db: Db, draft: Draft, definition: Definition, isOver: boolean): Promise<void> {
  const submissions = await submissionsOf(db, draft);
  for (const { key, run_id, step_id, test } of draft.state.uses ?? []) {
    const used = test && !submissions.has(key) ? await runById(db, run_id) : undefined;
    if (!test || !used?.finished_at || used.written === 'no' || !(isOver || used.status === 'succeeded')) continue;
    const submission = { draft_id: draft.id, key, button: used.wbt };
    await recordTestedUse(db, { ...test, wbtId: draft.state.wbt_id, definition, submission }, step_id, used);
  }
  await claimRows(db, draft, definition);
}
