import { WAITS } from '../../base/time-limits.js';
import { waitUntilIdle } from '../../browser/idle.js';
import type { Batch } from '../../injected/lists/reading.js';
import { hasRows } from './list-view.js';
import { isSure, signOfPage, type Walk } from './moves.js';
import { clickPager } from './turn-page.js';

/** The move back to the first page of a list that has opened on a later one. */

export interface Start {
  batch: Batch;
  hasTurned: boolean;
  /** Why rows before it may be missing. */
  gap?: string;
}

const NO_WAY_BACK = 'It opens on a later page, and no way back to its first was found.';

export async function rewind(walk: Walk, opening: Batch): Promise<Start> {
  const { view, plan } = walk;
  const { session } = view.execution;
  const passed = new Set<string>();
  let batch = opening;
  // A pager can wrap around.
  while (!passed.has(signOfPage(batch))) {
    const { frame } = view;
    const { isLate, back } = (await frame?.call('wayBackInList', batch.rows.length)) ?? {};
    const start = { batch, hasTurned: passed.size > 0, gap: isLate ? NO_WAY_BACK : undefined };
    if (!back || (!isSure(back) && session.traffic.hasOpenSocket)) return start;
    passed.add(signOfPage(batch));
    const entry = await session.tab.historyEntry();
    const failure = await clickPager({ ...walk, plan: { ...plan, next: undefined } }, { ...back, frame });
    const { batch: earlier } = await view.awaitRows(batch.mark, isLate ? WAITS.growingList : WAITS.answeredList);
    if (earlier && hasRows(earlier) && !earlier.isContinued) batch = earlier;
    else {
      if (!earlier?.isContinued && entry !== undefined && (await session.tab.goBackTo(entry)))
        await waitUntilIdle(session);
      return { ...start, batch: (await view.first()) ?? batch, gap: failure ? `${NO_WAY_BACK} ${failure}` : start.gap };
    }
  }
  return { batch, hasTurned: true };
}
