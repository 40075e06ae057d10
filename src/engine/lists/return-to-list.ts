import { WAITS } from '../../base/time-limits.js';
import { Gone } from '../../browser/cdp.js';
import { waitUntilIdle } from '../../browser/idle.js';
import type { Tab } from '../../browser/tab.js';
import type { Step } from '../../definition/steps.js';
import { type CollectedList, type Execution, markRouteLeft, type RunStep } from '../execution.js';
import { isPageFailure, StepFailure } from '../failure.js';
import { walkerFor } from './collect-list.js';
import { entriesOf } from './columns.js';
import type { RowTest } from './row-identity.js';

/** Coming back to a list, and to the page of it that shows a row. */

/** Runs the steps that led to a list again, which brings back its search and its first page. */
export async function returnToList(execution: Execution, route: readonly Step[], runStep: RunStep): Promise<void> {
  if (route.length === 0)
    throw new StepFailure(
      'broken',
      'The list was reached by a write, so it cannot be opened again. Put a "navigate" to it first.',
    );
  const replay: Execution = {
    ...execution,
    filled: [],
    notes: { asides: [] },
    loop: { ...execution.loop, item: '', line: undefined },
    route: { ...execution.route, isLeft: false },
    options: { ...execution.options, isReturning: true },
  };
  for (const step of route) await runStep(replay, step);
  markRouteLeft(execution, false);
}

export class ListReturner {
  private readonly tab: Tab;
  private entry?: number;

  constructor(
    private readonly execution: Execution,
    private readonly list: Pick<CollectedList, 'step' | 'route'>,
    private readonly runStep: RunStep,
  ) {
    this.tab = execution.session.tab;
  }

  async closePopUps(): Promise<void> {
    const { session } = this.execution;
    while (session.tab !== this.tab && this.tab.isOpen) await session.tab.close();
  }

  /** By the browser's Back where that does it, and otherwise from the start. The row is left pinned in the page. */
  async toRow(isIt: RowTest | undefined, isAfresh: boolean): Promise<void> {
    const { execution, tab } = this;
    const { session } = execution;
    session.beginActivity(false);
    const mayStay = !isAfresh && (this.entry !== undefined || !execution.route.isLeft);
    if (mayStay && this.entry !== undefined && tab.isOpen && (await tab.goBackTo(this.entry)))
      await waitUntilIdle(session);
    const isThere =
      mayStay &&
      (await this.seek(isIt, true).catch((error) =>
        error instanceof Gone || isPageFailure(error) ? false : Promise.reject(error),
      ));
    if (!isThere) {
      await returnToList(execution, this.list.route, this.runStep);
      if (!(await this.seek(isIt, false))) throw new StepFailure('not_found', 'The row is no longer in the list.');
    }
    this.entry = await session.tab.historyEntry();
  }

  private async seek(isIt: RowTest | undefined, isOnwards: boolean): Promise<boolean> {
    const { execution, list } = this;
    const walker = walkerFor({ ...execution, patienceMs: Math.min(execution.patienceMs, WAITS.row) }, list.step);
    walker.plan.isOnwards = isOnwards;
    for await (const { batch, hasMoved } of walker.stretches()) {
      if (hasMoved) markRouteLeft(execution, true);
      if (!isIt) return true;
      const index = entriesOf(batch).findIndex(isIt);
      if (index >= 0) return (await walker.view.frame?.call('pinRow', index)) ?? false;
    }
    return false;
  }
}
