import { quote } from '../../base/text.js';
import { WAITS } from '../../base/time-limits.js';
import { waitUntilIdle } from '../../browser/idle.js';
import { isCountedOut, type Stop } from '../../decide/list-end.js';
import type { Batch } from '../../injected/lists/reading.js';
import { hasRows } from './list-view.js';
import { isSure, lookAround, type Move, type Walk } from './moves.js';

/** The move by scrolling: a list grows at its end, or draws other rows in the place of these. */

/** A page that starts with more rows than this is not loading them in batches on a timer. Requests are awaited either way. */
const LARGEST_BATCH = 500;
/** Where to look for the last row again, in views from where it should be. */
const DETOURS = [-0.5, 0.5, -1, -2];

/** How long rows are given that no request or timer tells of. */
async function patienceFor(walk: Walk, hasMoved: boolean): Promise<number> {
  const { view, plan, mark, seen, hasGrown } = walk;
  const { pager, counts } = await lookAround(walk);
  if (plan.next === false || isSure(pager) || isCountedOut(counts, seen)) return 0;
  if (hasMoved) await waitUntilIdle(view.execution.session, 'step');
  if (hasGrown) return Math.min(WAITS.growingList, view.execution.patienceMs);
  if (plan.isBrisk) return 0;
  return WAITS.scrolledList / (hasMoved && mark.count <= LARGEST_BATCH ? 1 : 10);
}

async function standstill({ view, hasGrown, mark }: Walk, batch: Batch | undefined): Promise<Stop> {
  const unknown = (why: string): Stop => ({ is: 'unknown', why });
  if (!batch) return unknown('It went away while it was scrolled.');
  const isLong = hasGrown || mark.isSweep === true;
  if (batch.isLoading && isLong) return unknown('More rows were still loading.');
  const hasAsked = view.execution.session.stepTraffic.length > 0;
  const failure = isLong ? view.failureSince() : undefined;
  const complaint = hasAsked ? await view.frame?.call('errorOnShow') : undefined;
  if (failure || complaint)
    return unknown(failure ?? `It stopped growing, and the page says ${quote(complaint ?? '')}.`);
  if (batch.hasRoomLeft) return unknown('The rest of its rows were never drawn.');
  return { is: 'ended', by: isLong ? 'scrolled' : 'nothing_more' };
}

async function sweepOn(walk: Walk): Promise<Move> {
  const { view, mark } = walk;
  const { execution } = view;
  const lookAt = async (views: number): Promise<Batch | undefined> => {
    await view.frame?.call('scrollListTo', mark.depth, views);
    await waitUntilIdle(execution.session);
    const { batch } = await view.look(mark);
    return batch?.isAdrift ? (await view.awaitRows(mark, WAITS.optionsDrawing)).batch : batch;
  };
  let batch = await lookAt(0);
  for (const views of DETOURS) if (batch?.isAdrift) batch = await lookAt(views);
  // The rows may have shifted, so that the view ends with the last one that was read.
  if (batch && !hasRows(batch) && !batch.isAdrift) await view.frame?.call('scrollListTo', batch.mark.depth);
  if (batch && !hasRows(batch)) {
    const patienceMs = batch.hasRoomLeft ? execution.patienceMs : await patienceFor(walk, true);
    ({ batch } = await view.awaitRows(batch.mark, patienceMs));
  }
  return batch && hasRows(batch) ? { is: 'advanced', batch } : standstill(walk, batch);
}

/** A page that was busy can miss that its end has come into view. A person then scrolls up a little, and down again. */
async function comeToEndAgain({ view, mark }: Walk): Promise<void> {
  if (!(await view.frame?.call('scrollListTo', mark.depth, -2))) return;
  await waitUntilIdle(view.execution.session);
  await view.frame?.call('scrollListToEnd');
  await waitUntilIdle(view.execution.session);
}

export async function scrollOn(walk: Walk): Promise<Move> {
  const { view, plan, mark } = walk;
  const { session, watch } = view.execution;
  session.beginActivity(false);
  watch.noteScroll();
  if (mark.isSweep) return sweepOn(walk);
  const hasMoved = (await view.frame?.call('scrollListToEnd')) ?? false;
  const scrolledAt = performance.now();
  await waitUntilIdle(session);
  let { batch } = await view.look(mark);
  if (!hasRows(batch)) {
    const patienceMs = await patienceFor(walk, hasMoved);
    if (patienceMs >= WAITS.scrolledList) await comeToEndAgain(walk);
    if (patienceMs > 0 || hasMoved)
      ({ batch } = await view.awaitRows(
        mark,
        patienceMs && Math.max(1, patienceMs - (performance.now() - scrolledAt)),
      ));
  }
  if (batch?.isContinued && hasRows(batch) && plan.next !== false) {
    walk.hasGrown = true;
    return { is: 'advanced', batch };
  }
  // Rows that changed with no scrolling were only refreshed.
  if (!batch || batch.isContinued || !hasMoved) return standstill(walk, batch);
  walk.mark = { ...mark, isSweep: true };
  return sweepOn(walk);
}
