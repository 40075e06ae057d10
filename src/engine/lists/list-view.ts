import { closestFirst, quote, unique } from '../../base/text.js';
import { WAITS } from '../../base/time-limits.js';
import type { Frame } from '../../browser/frame.js';
import { waitUntilIdle } from '../../browser/idle.js';
import { failureOfData, failureOfLast } from '../../decide/list-requests.js';
import type { ListQuery } from '../../injected/lists/find-list.js';
import type { Batch, ListReading, Mark } from '../../injected/lists/reading.js';
import type { Execution } from '../execution.js';
import { StepFailure } from '../failure.js';
import { survey, whereabouts } from '../frames.js';
import { waitFor } from '../waiting.js';

export function hasRows(batch: Batch | undefined): boolean {
  return batch !== undefined && batch.rows.length > 0;
}

/** One list as the page shows it now. */
export class ListView {
  frame?: Frame;

  constructor(
    readonly execution: Execution,
    private readonly query: ListQuery,
    /** What the step calls it. */
    private readonly name: string,
  ) {}

  async look(mark?: Mark): Promise<ListReading> {
    const answers = await survey(this.execution, (frame) => frame.call('readList', this.query, mark));
    const found = answers.filter(({ answer }) => answer.batch);
    const [best] = [...found.filter(({ answer }) => hasRows(answer.batch)), ...found];
    this.frame = best?.frame;
    // The example that named a list is on the first page alone.
    this.query.shape ??= best?.answer.batch?.shape;
    return {
      batch: best?.answer.batch,
      twins: answers.flatMap(({ answer }) => answer.twins),
      saysEmpty: answers.some(({ answer }) => answer.saysEmpty),
    };
  }

  /** Waits for rows that are new since the mark. A spinner stops the clock. */
  async awaitRows(mark: Mark | undefined, patienceMs: number): Promise<ListReading> {
    const { execution } = this;
    const limit = execution.session.deadline(execution.session.rules.replyMs);
    const isThere = ({ twins, batch }: ListReading): boolean => twins.length > 0 || hasRows(batch);
    for (;;) {
      const seen = await waitFor(execution, () => this.look(mark), isThere, patienceMs);
      if (isThere(seen) || !seen.batch?.isLoading || limit.expired || patienceMs === 0) return seen;
    }
  }

  /** A row under the pointer shows its commands. */
  async parkPointer(): Promise<void> {
    const { pointer } = this.execution.session.tab;
    if (!pointer.isAt({ x: 0, y: 0 })) await pointer.moveTo({ x: 0, y: 0 });
  }

  async scrollToTop(): Promise<void> {
    if (!(await this.frame?.call('scrollListTo', 0))) return;
    await waitUntilIdle(this.execution.session);
    await waitFor(
      this.execution,
      () => this.look().then(() => this.frame?.call('isListScrolled')),
      (isSo) => !isSo,
      WAITS.scrolledList,
    );
  }

  /** Undefined where the page says that there is nothing to list. */
  async first(): Promise<Batch | undefined> {
    const { execution, name } = this;
    let seen = await this.awaitRows(undefined, Math.min(WAITS.emptyList, execution.patienceMs));
    const isSettled = seen.saysEmpty || seen.twins.length > 0 || hasRows(seen.batch);
    if (!isSettled) seen = await this.awaitRows(undefined, seen.batch ? WAITS.emptyList : execution.patienceMs);
    const { batch, twins, saysEmpty } = seen;
    if (twins.length > 0)
      throw new StepFailure('broken', `${name} fits ${twins.length} lists.`, {
        cause: 'ambiguous_list',
        candidates: twins,
      });
    if (batch && batch.rows.length > 0) {
      if (!(await this.frame?.call('isListScrolled'))) return batch;
      await this.scrollToTop();
      return (await this.awaitRows(undefined, WAITS.scrolledList)).batch;
    }
    if (batch?.isLoading) throw new StepFailure('failed', `${name} did not finish loading.`);
    const failure = batch && !saysEmpty && this.failureSince(execution.route.arrivedAt);
    if (failure) throw new StepFailure('failed', `${name} has no rows. ${failure}`);
    if (batch || saysEmpty) return batch;
    throw await this.notThere();
  }

  /** Of the last request that an act has set off. */
  failureSince(since = this.execution.session.activity.startedAt): string | undefined {
    const { traffic, tab } = this.execution.session;
    return failureOfLast(traffic.since(since), tab.url);
  }

  /** Of any request for the list's data. */
  failureOfData(rows: number): string | undefined {
    const { session, route } = this.execution;
    return failureOfData(session.traffic.since(route.arrivedAt), session.tab.url, rows);
  }

  private async notThere(): Promise<StepFailure> {
    const { execution, name, query } = this;
    const names = (await survey(execution, (frame) => frame.call('namesOfLists'))).flatMap(({ answer }) => answer);
    const nearest = closestFirst(query.find ?? '', unique(names), String)
      .slice(0, 8)
      .map(quote);
    return new StepFailure('broken', `There is no table or list ${name} on ${await whereabouts(execution)}.`, {
      nearest,
    });
  }
}
