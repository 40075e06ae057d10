import { WAITS } from '../../base/time-limits.js';
import { Gone } from '../../browser/cdp.js';
import { waitUntilIdle } from '../../browser/idle.js';
import { type IdleTurn, judgeIdleTurn } from '../../decide/list-end.js';
import type { ListReading } from '../../injected/lists/reading.js';
import { clickOn } from '../clicking.js';
import { StepFailure } from '../failure.js';
import { requestsInWords } from '../undeclared.js';
import { requireSignedIn } from '../waiting.js';
import { hasRows } from './list-view.js';
import { type Around, isSure, lookAround, type Move, type Walk } from './moves.js';

/** The move by a pager. */

type Pager = NonNullable<Around['pager']>;

/** Gives why it can have brought no rows, if that is known. */
export async function clickPager({ view, plan: { step, next } }: Walk, pager: Pager): Promise<string | undefined> {
  const { execution } = view;
  const { session, watch } = execution;
  const { frame, ref = '', summary } = pager;
  const activity = session.beginActivity(step.do === 'collect' && step.writes === false && isSure(pager));
  const turn = async (): Promise<void> => {
    if (frame) await clickOn(execution, { frame, ref }, summary);
    await waitUntilIdle(session, isSure(pager) ? 'act' : 'step');
    await view.parkPointer();
  };
  // A pager that the step names was taught. One that WBT has chosen may be a wizard's "Next".
  if (next !== undefined) watch.noteAct(step, 'paging');
  watch.isGuessing = !isSure(pager);
  const vouching = isSure(pager) ? step : { ...step, writes: undefined };
  const stopped = await (next === undefined ? watch.byItself('paging', turn, vouching) : turn()).finally(() => {
    watch.isGuessing = false;
  });
  await requireSignedIn(execution);
  const advice = isSure(pager)
    ? 'give the step "writes": false'
    : 'name it in "next", with "writes": false. If not, give the step "next": false';
  if (stopped?.length)
    return `It sent what may save (${requestsInWords(stopped)}), which was stopped. If it only turns the page, ${advice}.`;
  if (!activity.blocked.some(({ why, isTop }) => why === 'post' && isTop)) return view.failureSince();
  if (!isSure(pager)) return `It posts a form, which was stopped. If it only turns the page, ${advice}.`;
  throw new StepFailure('broken', `${summary} posts a form, and was stopped.`, { cause: 'pager_posts_form' });
}

/** A pager that was redrawn before the click is looked for again. */
async function clickThroughRedraw(walk: Walk, pager: Pager): Promise<string | undefined> {
  try {
    return await clickPager(walk, pager);
  } catch (error) {
    if (!(error instanceof Gone) || walk.view.execution.session.activity.hasActed) throw error;
    await walk.view.look();
    const { pager: again } = await lookAround(walk);
    if (!again?.ref) throw error;
    return clickPager(walk, again);
  }
}

function fetchedIn({ view }: Walk): IdleTurn['fetched'] {
  const asked = view.execution.session.stepTraffic.filter(({ isBeacon }) => !isBeacon);
  if (asked.some(({ isDocument }) => isDocument)) return 'page';
  return asked.length > 0 ? 'data' : 'nothing';
}

async function rowsAfterClick(walk: Walk, pager: Pager, failure: string | undefined): Promise<ListReading> {
  const { view, mark } = walk;
  const { patienceMs } = view.execution;
  const isAnswered = failure !== undefined || fetchedIn(walk) === 'page' || !isSure(pager);
  if (mark.isSweep) await view.frame?.call('scrollListTo', mark.depth);
  const seen = await view.awaitRows(mark, isAnswered ? WAITS.answeredList : Math.min(WAITS.growingList, patienceMs));
  const isPending = !hasRows(seen.batch) && !isAnswered && !seen.saysEmpty && fetchedIn(walk) === 'nothing';
  const mayStillCome = isPending && (pager.adds || !seen.batch?.isContinued) && (await lookAround(walk)).pager?.ref;
  return mayStillCome ? view.awaitRows(mark, patienceMs) : seen;
}

/** Leaves whatever a control has opened that was no pager. */
async function takeBack({ view, plan }: Walk, { sign, summary }: Pager, tabId: string, entry?: number): Promise<void> {
  const { session, notes } = view.execution;
  while (session.tab.id !== tabId && session.openTabs.some(({ id }) => id === tabId)) await session.tab.close();
  if (entry === undefined || !(await session.tab.goBackTo(entry))) await session.tab.press('Escape');
  await waitUntilIdle(session);
  await view.awaitRows(undefined, WAITS.answeredList);
  plan.notPagers.push(sign);
  notes.asides.push(`${summary} stands by the list, and is no pager.`);
}

/** Undefined where the control has turned out to be no pager. */
export async function turnPage(walk: Walk, pager: Pager): Promise<Move | undefined> {
  const { view, sizes } = walk;
  const { tab } = view.execution.session;
  if (walk.mark.isSweep && !pager.adds) {
    await view.scrollToTop();
    walk.mark = (await view.look()).batch?.mark ?? walk.mark;
  }
  const entry = isSure(pager) ? undefined : await tab.historyEntry();
  const failure = await clickThroughRedraw(walk, pager);
  const { batch, saysEmpty } = await rowsAfterClick(walk, pager, failure);
  if (batch && hasRows(batch)) return { is: 'advanced', batch };
  const fetched = fetchedIn(walk);
  const stop = judgeIdleTurn({
    name: pager.summary,
    isGuess: !isSure(pager),
    failure,
    hasList: batch !== undefined,
    saysEmpty,
    isLoading: batch?.isLoading ?? false,
    fetched,
    adds: pager.adds,
    isStillOn: batch !== undefined && (await lookAround(walk)).pager?.ref !== undefined,
    complaint: fetched === 'nothing' ? undefined : await view.frame?.call('errorOnShow'),
    wasShort: (sizes.at(-1) ?? 0) < (sizes.at(-2) ?? 0),
  });
  if (!stop) await takeBack(walk, pager, tab.id, entry);
  return stop;
}
