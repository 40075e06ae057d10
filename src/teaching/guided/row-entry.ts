import { fingerprint, isRecord } from '../../base/json.js';
import { counted } from '../../base/text.js';
import type { Parameter, Values } from '../../definition/inputs.js';
import { isGathering, type StepOf, unnested } from '../../definition/steps.js';
import { startsFromAddress } from '../../engine/lists/each-row.js';
import { ListReturner, returnToList } from '../../engine/lists/return-to-list.js';
import { testOfMark } from '../../engine/lists/row-identity.js';
import { runStep } from '../../engine/run-step.js';
import { isOverCollected, listNameOf, ONCE, type Row } from '../../runs/parts/rows.js';
import { deliveredTest } from '../../store/deliveries.js';
import { runHoldingKey, runsWithParameters } from '../../store/runs.js';
import { sealValues } from '../../vault/sealed-values.js';
import type { ActionContext } from './action.js';
import type { Work } from './draft.js';
import { examplesOf } from './examples.js';
import { routeAlong } from './landings.js';
import { needPage, wayTo } from './nesting.js';
import { hasWritten } from './test-claims.js';
import {
  definitionWithin,
  nameOfLoop,
  type RowInHand,
  rowsAsRun,
  subjectOf,
  type TestRow,
  valuesOfRow,
} from './tested-rows.js';

/** Choosing the row that a loop is tried on, going to it as a run would, and coming back. */

type Loop = StepOf<'each'>;

interface Choice {
  hand: RowInHand;
  shown?: Row;
}

/** Columns can have been added or taken away since. */
function isSameItem(one: Parameter, other: Parameter): boolean {
  if (!isRecord(one) || !isRecord(other)) return fingerprint(one) === fingerprint(other);
  const [first, second] = [one as Values, other as Values];
  const shared = Object.keys(first).filter((key) => Object.hasOwn(second, key));
  return shared.length > 0 && shared.every((key) => fingerprint(first[key]) === fingerprint(second[key]));
}

function hasSameExamples({ definition }: Work, one: TestRow, other: TestRow): boolean {
  const names = definition.inputs.map(({ name }) => name).filter((name) => name in one.values && name in other.values);
  return names.every((name) => fingerprint(one.values[name]) === fingerprint(other.values[name]));
}

/** Whether a run of the WBT would leave the row alone, as one that is done, in doubt or under way. */
async function isTaken({ services: { db }, draft }: ActionContext, { key, hash, part }: Row): Promise<boolean> {
  const { wbt_id } = draft.state;
  const delivery = part.row?.delivery;
  if (key.startsWith(ONCE) && (await runHoldingKey(db, wbt_id, key))) return true;
  if (delivery && (await deliveredTest(db, wbt_id, delivery.list))(delivery.key)) return true;
  return (await runsWithParameters(db, wbt_id, hash, { since: new Date() })).length > 0;
}

async function rowsNow(context: ActionContext, work: Work, loop: Loop): Promise<[Row, TestRow][]> {
  const { services, draft, draftBrowser } = context;
  const { definition } = work;
  const { collected } = draftBrowser.known;
  const outer = draftBrowser.rows.map(subjectOf);
  const around = outer.at(-1);
  const examples = await sealValues(services.vault, definition.inputs, examplesOf(definition));
  const within = outer.map(({ step_id }) => step_id);
  const list = draftBrowser.keptLists().find(({ step }) => step.name === listNameOf(loop));
  const common = {
    loop: [around?.id, nameOfLoop(definition, loop)].filter(Boolean).join(' '),
    step_id: loop.id,
    within,
    isCollected: isOverCollected(definitionWithin(definition, within), loop),
    values: { ...(around && valuesOfRow(around)), ...examples, ...collected },
    lists: list ? [list] : [],
  };
  return rowsAsRun(definition, draft.state.wbt_id, common).map((row) => {
    const { number, item, part } = row;
    const id = fingerprint([common.loop, item]);
    return [row, { ...common, id, number, item, newKey: part.row?.delivery?.key, keys: [] }];
  });
}

/**
 * Of given rows, the first. Of collected ones, the first that is still to do; and once that has been written, that one
 * for as long as the examples stay, so that no second try writes a second row.
 */
async function choose(
  context: ActionContext,
  work: Work,
  loop: Loop,
  rows: [Row, TestRow][],
): Promise<Choice | undefined> {
  const sound = rows.filter(([{ fault }]) => !fault);
  const [shown, first] = (rows[0]?.[1].isCollected ? sound[0] : undefined) ?? rows[0] ?? [];
  if (!shown || !first) return undefined;
  if (shown.fault) throw shown.fault;
  if (!first.isCollected) return { hand: { row: first }, shown };
  const written: TestRow[] = [];
  for (const row of context.draft.state.rows ?? [])
    if (row.loop === first.loop && (await hasWritten(context, row))) written.push(row);
  const pinned = written.findLast((row) => hasSameExamples(work, row, first));
  const [again, anew] = (pinned && sound.find(([{ item }]) => isSameItem(item, pinned.item))) ?? [];
  if (pinned && anew)
    return { hand: { row: Object.assign(pinned, anew, { id: pinned.id, keys: pinned.keys }) }, shown: again };
  if (pinned) pinned.step_id = loop.id;
  if (pinned && !needPage(work.definition, loop.steps)) return { hand: { row: pinned } };
  const barred = 'A test has written one row already, which is no longer on the list as it was';
  if (pinned) return { hand: { row: first, standsInFor: pinned, barred }, shown };
  for (const [row, candidate] of sound) {
    const wasTested = written.some(({ item }) => isSameItem(item, row.item));
    if (!wasTested && !(await isTaken(context, row))) return { hand: { row: candidate }, shown: row };
  }
  return { hand: { row: first, barred: 'Every row of the list has been done before' }, shown };
}

async function goTo(context: ActionContext, work: Work, loop: Loop, { part }: Row): Promise<void> {
  const { draftBrowser } = context;
  if (!needPage(work.definition, loop.steps) || startsFromAddress(loop.steps, draftBrowser.known.values)) return;
  const { execution } = draftBrowser;
  const list = execution.lists.get(listNameOf(loop));
  const mark = part.row?.mark;
  await comeBack(context, work);
  if (list && mark) await new ListReturner(execution, list, runStep).toRow(testOfMark(mark), false);
  else if (list?.route.length && execution.route.isLeft) await returnToList(execution, list.route, runStep);
  execution.loop = { ...execution.loop, isInRow: mark !== undefined };
}

/** Says which row was taken, or that there is none. */
export async function enterRow(
  context: ActionContext,
  work: Work,
  loop: Loop,
): Promise<{ seen: string; hasRow: boolean }> {
  const name = listNameOf(loop);
  const rows = await rowsNow(context, work, loop);
  const { hand, shown } = (await choose(context, work, loop, rows)) ?? {};
  if (!hand) return { seen: `${name} has no rows now, so the steps inside were not tried.`, hasRow: false };
  context.draftBrowser.takeRow(work.definition, hand);
  if (shown) await goTo(context, work, loop, shown);
  const which = shown ? `row ${shown.number} (${shown.label})` : 'the row of the earlier test';
  return {
    seen: `${name} has ${counted(rows.length, 'row')}. Only ${which} is tried; a run does them all.`,
    hasRow: true,
  };
}

/** Takes up the row that a loop's write was sent for, where the page is reached from that write's landing. */
export function resumeRow({ draft, draftBrowser }: ActionContext, work: Work, loop: Loop): void {
  const keys = unnested(loop.steps).flatMap(({ id }) => work.submissions[id] ?? []);
  const row = draft.state.rows?.findLast(
    (one) => one.within.length === draftBrowser.rows.length && one.keys.some((key) => keys.includes(key)),
  );
  if (row) draftBrowser.takeRow(work.definition, { row });
}

export function leaveRow(context: ActionContext, work: Work, loop: Loop): void {
  const { draftBrowser } = context;
  for (const { name } of unnested(loop.steps).filter(isGathering)) delete draftBrowser.known.collected[name];
  draftBrowser.dropRow(work.definition);
  if (needPage(work.definition, loop.steps))
    draftBrowser.wayBack = routeAlong(context, work, wayTo(work.definition, loop.id));
}

/** After a loop, a run goes on from the page that it was on before. */
export async function comeBack(context: ActionContext, work: Work): Promise<void> {
  const { draftBrowser } = context;
  const route = draftBrowser.wayBack ?? [];
  draftBrowser.wayBack = undefined;
  for (const step of route) await draftBrowser.run(context, work.definition, step);
}
