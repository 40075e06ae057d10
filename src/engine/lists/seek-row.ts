import { counted, quote } from '../../base/text.js';
import { WAITS } from '../../base/time-limits.js';
import { judgeEnd } from '../../decide/list-end.js';
import type { Step } from '../../definition/steps.js';
import { longForm } from '../../definition/target.js';
import type { ListQuery } from '../../injected/lists/find-list.js';
import type { Query } from '../../injected/query.js';
import { type Execution, markRouteLeft, type RunStep } from '../execution.js';
import { StepFailure } from '../failure.js';
import { survey } from '../frames.js';
import { awaitMatch, type Search, search } from '../locate.js';
import { knownOf } from '../locate-step.js';
import { ListView } from './list-view.js';
import { returnToList } from './return-to-list.js';
import { ListWalker } from './walk.js';

/** Before a step that names a `row`: looks through the whole list, sees that one row alone has the text, and brings that into view. */

const MOST_CANDIDATES = 10;

function walkerOf(execution: Execution, step: Step, query: ListQuery): ListWalker {
  const plan = { step: { ...step, writes: undefined }, names: [], notPagers: [], isBrisk: true };
  return new ListWalker(new ListView(execution, { ...query }, 'The list'), plan);
}

async function hitsIn({ view }: ListWalker, query: Query): Promise<string[]> {
  return (await view.frame?.call('rowsInBatch', query)) ?? [];
}

async function goToHit(walker: ListWalker, query: Query): Promise<void> {
  for await (const _stretch of walker.stretches()) if ((await hitsIn(walker, query)).length > 0) return;
}

/** Turning the page would lose what has been ticked or typed in other rows. */
function hasWorkInRows({ filled }: Execution): boolean {
  return filled.some(({ step, held }) => held && !step.writes && longForm(step.target).row !== undefined);
}

interface Outcome {
  hits: string[];
  /** The last hit is no longer drawn. */
  isPassed: boolean;
  /** Why there may be more. */
  gap?: string;
}

async function lookThrough(execution: Execution, walker: ListWalker, query: Query): Promise<Outcome> {
  const limit = execution.session.deadline(WAITS.rowSearch);
  const outcome: Outcome = { hits: [], isPassed: false };
  let rows = 0;
  for await (const { batch } of walker.stretches()) {
    const hits = await hitsIn(walker, query);
    outcome.hits.push(...hits);
    outcome.isPassed = hits.length === 0 && (outcome.isPassed || !batch.isContinued || batch.mark.isSweep === true);
    rows += batch.rows.length;
    if (outcome.hits.length > 1) return outcome;
    if (limit.expired)
      return { ...outcome, gap: `It goes on after ${counted(rows, 'row')}. Search or filter it first.` };
  }
  const { stop } = walker;
  const { end, message } = judgeEnd({ ...(await walker.evidence()), emptied: [], blankRows: 0, lacksColumns: false });
  const isDoubt = stop.is === 'unknown' && stop.isDoubt;
  return { ...outcome, gap: end === 'unknown' && !isDoubt ? message : undefined };
}

export async function seekRow(execution: Execution, step: Step, runStep: RunStep): Promise<void> {
  const { notes, options, loop, route } = execution;
  const target = 'target' in step ? step.target : undefined;
  const isOfList = target !== undefined && longForm(target).row !== undefined && !loop.isInRow && !loop.line;
  // A read-back counts the records that it sees.
  if (!isOfList || notes.rowsPassing || hasWorkInRows(execution)) return;
  const { rowKey } = knownOf(execution, step);
  const look = (): Promise<Search> => search(execution, target, 'presence', rowKey && { rowKey });
  const { query, rows: shown } = await awaitMatch(execution, look, 0);
  const text = query.row ?? '';
  if (shown.length > 1 || (shown.length === 1 && (options.isReturning || notes.onlyRow === text))) return;
  const lists = await survey(execution, (frame) => frame.call('listOfRow', query));
  const [list] = lists.flatMap(({ answer }) => answer ?? []).sort((first, second) => second.rows - first.rows);
  if (!list || list.rows === 0) return;
  const walker = walkerOf(execution, step, list.query);
  // A list that was reached by a write cannot be opened again, so the first hit has to do.
  if (options.isReturning || route.steps.length === 0) return shown.length > 0 ? undefined : goToHit(walker, query);
  const { hits, isPassed, gap } = await lookThrough(execution, walker, query);
  markRouteLeft(execution, walker.hasTurned);
  if (hits.length > 1)
    throw new StepFailure('ambiguous', `${hits.length} rows have ${quote(text)}, and only one may.`, {
      candidates: hits.slice(0, MOST_CANDIDATES),
    });
  if (gap) {
    const found = hits.length > 0 ? `It is not known that only one row has` : 'No row that was read has';
    throw new StepFailure('failed', `${found} ${quote(text)}: the list could not be read to its end. ${gap}`);
  }
  if (hits.length === 0) return;
  notes.onlyRow = text;
  if (isPassed && walker.hasTurned) await returnToList(execution, route.steps, runStep);
  if (isPassed) await goToHit(walkerOf(execution, step, list.query), query);
  // Reading the list has moved the pointer off a row that was showing its commands.
  if (route.steps.at(-1)?.do === 'hover') await returnToList(execution, route.steps.slice(-1), runStep);
  // The step finds its way to its row again when it is repeated.
  markRouteLeft(execution, false);
}
