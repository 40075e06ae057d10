import { fingerprint } from '../../base/json.js';
import { siteOf } from '../../base/site.js';
import { closestFirst, quote, unique } from '../../base/text.js';
import { WAITS } from '../../base/time-limits.js';
import { Gone } from '../../browser/cdp.js';
import type { Frame } from '../../browser/frame.js';
import { waitUntilIdle } from '../../browser/idle.js';
import type { StepOf } from '../../definition/steps.js';
import { targetInWords } from '../../definition/target.js';
import type { ListQuery } from '../../injected/lists/find-list.js';
import type { Pager } from '../../injected/lists/pager.js';
import type { Batch, Mark } from '../../injected/lists/reading.js';
import { clickOn } from '../clicking.js';
import type { Execution } from '../execution.js';
import { StepFailure } from '../failure.js';
import { survey, whereabouts } from '../frames.js';
import { search } from '../locate.js';
import { requestsInWords } from '../undeclared.js';
import { requireSignedIn, waitFor } from '../waiting.js';

/** Goes through a list to its end, however it is cut up: pages, "load more", infinite scroll, or rows that are recycled. */

interface View {
  batch?: Batch;
  twins: string[];
  saysEmpty: boolean;
}

/** What a walk yields. `takesBack` rows of the earlier ones are to be dropped, as they are about to be read again. */
export interface Stretch {
  batch: Batch;
  takesBack?: number;
  /** The page no longer shows the start of the list. */
  hasMoved?: boolean;
}

/** Undefined when the list has ended; otherwise why it was left. */
export type Walk = AsyncGenerator<Stretch, string | undefined>;

/** A page that starts with more rows than this is not loading them in batches on a timer. Requests are awaited either way. */
const LARGEST_BATCH = 500;
const MOST_PAGES = 5000;

export class ListWalker {
  private frame?: Frame;
  private pagerFrame?: Frame;

  constructor(
    private readonly execution: Execution,
    private readonly step: StepOf<'collect'>,
    private readonly query: ListQuery,
  ) {}

  async look(mark?: Mark): Promise<View> {
    const answers = await survey(this.execution, (frame) => frame.call('readList', this.query, mark));
    const found = answers.filter(({ answer }) => answer.batch);
    const [best] = [...found.filter(({ answer }) => answer.batch?.rows.length), ...found];
    this.frame = best?.frame;
    // The example that named a run of cards is on the first page alone.
    this.query.shape ??= best?.answer.batch?.shape;
    return {
      batch: best?.answer.batch,
      twins: answers.flatMap(({ answer }) => answer.twins),
      saysEmpty: answers.some(({ answer }) => answer.saysEmpty),
    };
  }

  /** Makes a row of the last batch the one that targets are looked for in. */
  async pin(index: number): Promise<boolean> {
    return (await this.frame?.call('pinRow', index)) ?? false;
  }

  async *walk(): Walk {
    let batch = await this.first();
    if (!batch) return undefined;
    yield { batch };
    const pages = new Set([fingerprint(batch.rows)]);
    let onPage = batch.rows.length;
    let hasGrown = false;
    const { top } = batch;
    for (let turns = 0; turns < MOST_PAGES && onPage > 0; turns += 1) {
      const scrolled: Batch | undefined = await this.scrollToEnd(batch.mark, hasGrown);
      if (scrolled?.isContinued) {
        [batch, hasGrown] = [scrolled, true];
        onPage += batch.rows.length;
        yield { batch };
        continue;
      }
      if (scrolled) return yield* this.sweep(scrolled, onPage, top);
      const pager = await this.pager();
      if (pager?.isUnseen) return `The page says ${pager.summary}, and no way on was found. Name it in "next".`;
      if (!pager?.ref)
        return (await this.look(batch.mark)).batch?.isLoading && hasGrown
          ? 'More rows were still loading.'
          : this.failedRequest(hasGrown);
      const turned: Batch | string | undefined = await this.activity(pager, batch.mark);
      if (typeof turned !== 'object') return turned;
      // A pager that wraps around has reached the end.
      if (!turned.isContinued && pages.has(fingerprint(turned.rows))) return undefined;
      batch = turned;
      pages.add(fingerprint(batch.rows));
      onPage = (batch.isContinued ? onPage : 0) + batch.rows.length;
      yield { batch, hasMoved: !batch.isContinued };
    }
    return onPage === 0 ? undefined : `It was left after ${MOST_PAGES} pages.`;
  }

  /** Waits for rows that are new since the mark. A spinner stops the clock. */
  private async awaitRows(mark: Mark | undefined, patienceMs: number): Promise<View> {
    const { execution } = this;
    const limit = execution.session.deadline(execution.session.rules.replyMs);
    const hasRows = ({ twins, batch }: View): boolean => twins.length > 0 || (batch?.rows.length ?? 0) > 0;
    for (;;) {
      const view = await waitFor(execution, () => this.look(mark), hasRows, patienceMs);
      if (view.batch?.rows.length || !view.batch?.isLoading || limit.expired || patienceMs === 0) return view;
    }
  }

  private async first(): Promise<Batch | undefined> {
    const { execution, step } = this;
    let view = await this.awaitRows(undefined, Math.min(WAITS.emptyList, execution.patienceMs));
    const isSettled = view.saysEmpty || view.twins.length > 0 || (view.batch?.rows.length ?? 0) > 0;
    if (!isSettled) view = await this.awaitRows(undefined, view.batch ? WAITS.emptyList : execution.patienceMs);
    const name = targetInWords(step.target);
    if (view.twins.length > 0) {
      const message = `${name} fits ${view.twins.length} lists.`;
      throw new StepFailure('broken', message, { cause: 'ambiguous_list', candidates: view.twins });
    }
    if (view.batch?.isLoading && view.batch.rows.length === 0)
      throw new StepFailure('failed', `${name} did not finish loading.`);
    const failure = view.batch?.rows.length ? undefined : this.failedRequest(true, execution.route.arrivedAt);
    if (failure && !view.saysEmpty && view.batch) throw new StepFailure('failed', `${name} has no rows. ${failure}`);
    if (view.batch || view.saysEmpty) return view.batch;
    const names = (await survey(execution, (frame) => frame.call('namesOfLists'))).flatMap(({ answer }) => answer);
    const nearest = closestFirst(this.query.find ?? '', unique(names), String)
      .slice(0, 8)
      .map(quote);
    throw new StepFailure('broken', `There is no table or list ${name} on ${await whereabouts(execution)}.`, {
      nearest,
    });
  }

  /** What scrolling to the end brings: more rows, other rows in the place of these, or nothing. */
  private async scrollToEnd(mark: Mark, hasGrown: boolean): Promise<Batch | undefined> {
    const { execution, frame, step } = this;
    execution.session.beginActivity(false);
    execution.watch.noteScroll();
    const hasMoved = await frame?.call('scrollList');
    const scrolledAt = performance.now();
    await waitUntilIdle(execution.session);
    const hasPager = step.next === false || (await this.pager()) !== undefined;
    const isOneGo = 'count' in mark && mark.count > LARGEST_BATCH;
    const idleMs = hasGrown
      ? Math.min(WAITS.growingList, execution.patienceMs)
      : WAITS.scrolledList / (hasMoved && !isOneGo ? 1 : 10);
    const { batch } = await this.awaitRows(mark, hasPager ? 0 : Math.max(1, idleMs - (performance.now() - scrolledAt)));
    if (!batch?.rows.length || (step.next === false && batch.isContinued)) return undefined;
    // Rows that changed with no scrolling were only refreshed.
    return batch.isContinued || hasMoved ? batch : undefined;
  }

  private async *sweep(start: Batch, takesBack: number, top: number): Walk {
    const { execution } = this;
    yield { batch: { ...start, rows: [] }, takesBack };
    let depth = top;
    for (let turns = 0; turns < MOST_PAGES * 10; turns += 1) {
      const hasMoved = await this.frame?.call('scrollList', depth);
      await waitUntilIdle(execution.session);
      let { batch } = await this.awaitRows({ depth }, 0);
      const pager = batch?.rows.length || hasMoved ? undefined : await this.pager();
      if (pager?.ref) await this.click(pager);
      const patienceMs = pager?.ref || batch?.hasRoomLeft ? execution.patienceMs : WAITS.scrolledList;
      if (pager?.ref && !pager.adds) depth = top;
      if (!batch?.rows.length && hasMoved && !batch?.hasRoomLeft) continue;
      if (!batch?.rows.length) {
        if (pager?.ref) await this.frame?.call('scrollList', depth);
        ({ batch } = await this.awaitRows({ depth }, patienceMs));
      }
      if (!batch?.rows.length && hasMoved) continue;
      if (!batch?.rows.length)
        return batch?.hasRoomLeft || pager?.adds ? 'The rest of its rows were never drawn.' : this.failedRequest(true);
      depth = 'depth' in batch.mark ? batch.mark.depth : depth;
      yield { batch, hasMoved: true };
    }
    return 'It has no end.';
  }

  private async pager(): Promise<Pager | undefined> {
    const { execution, step } = this;
    if (step.next === false) return undefined;
    if (step.next === undefined) return this.frame?.call('pagerOfList');
    const [match] = (await search(execution, step.next, 'click')).matches;
    this.pagerFrame = match?.frame;
    const summary = targetInWords(step.next);
    return (
      match && {
        ref: (await match.frame.call('isPagerOff', match.ref)) ? undefined : match.ref,
        summary,
        adds: /more/i.test(summary),
      }
    );
  }

  private async click({ ref = '', summary }: Pager): Promise<string | undefined> {
    const { execution, step } = this;
    const frame = this.pagerFrame ?? this.frame;
    const activity = execution.session.beginActivity(step.writes === false);
    const turn = async (): Promise<void> => {
      if (frame) await clickOn(execution, { frame, ref }, summary);
      await waitUntilIdle(execution.session);
    };
    // A pager that the step names was taught. One that WBT has chosen may be a wizard's "Next".
    if (step.next !== undefined) execution.watch.noteAct(step, 'paging');
    const stopped = step.next === undefined ? await execution.watch.byItself('paging', turn, step) : await turn();
    await requireSignedIn(execution);
    if (stopped?.length)
      return `It sent what may save (${requestsInWords(stopped)}), which was stopped. If it only turns the page, give the step "writes": false.`;
    if (activity.blocked.some(({ why, isTop }) => why === 'post' && isTop))
      throw new StepFailure('broken', `${summary} posts a form, and was stopped.`, { cause: 'pager_posts_form' });
    return this.failedRequest(true);
  }

  /** The next rows; or why there are none although there should be; or undefined at the end. */
  private async activity(pager: Pager, mark: Mark): Promise<Batch | string | undefined> {
    const { execution } = this;
    const { session } = execution;
    let failure: string | undefined;
    try {
      failure = await this.click(pager);
    } catch (error) {
      // A pager that was redrawn before the click is looked for again.
      const again =
        error instanceof Gone && !session.activity.hasActed ? await this.look().then(() => this.pager()) : undefined;
      if (!again?.ref) throw error;
      failure = await this.click(again);
    }
    const hasLoaded = session.stepTraffic.some(({ isDocument }) => isDocument);
    const patienceMs = failure || hasLoaded ? WAITS.answeredList : Math.min(WAITS.growingList, execution.patienceMs);
    let view = await this.awaitRows(mark, patienceMs);
    if (
      !view.batch?.rows.length &&
      !failure &&
      (pager.adds || !view.batch?.isContinued) &&
      !view.saysEmpty &&
      (await this.pager())?.ref
    )
      view = await this.awaitRows(mark, execution.patienceMs);
    if (view.batch?.rows.length) return view.batch;
    if (failure) return `${pager.summary} brought no rows. ${failure}`;
    if (!view.batch && !view.saysEmpty) return `${pager.summary} led to a page without the list.`;
    const isStuck =
      view.batch?.isLoading || (pager.adds && session.stepTraffic.length === 0 && (await this.pager())?.ref);
    return isStuck ? `${pager.summary} brought no rows in time.` : undefined;
  }

  private failedRequest(counts: boolean, since = this.execution.session.activity.startedAt): string | undefined {
    const { session } = this.execution;
    const site = siteOf(session.tab.url);
    const own = session.traffic.since(since).filter(({ url, isBeacon }) => !isBeacon && siteOf(url) === site);
    const last = own.at(-1);
    if (!counts || !last) return undefined;
    if (!last.done) return 'The site did not answer in time.';
    if (last.failure && last.failure !== 'net::ERR_ABORTED') return `The request failed (${last.failure}).`;
    return (last.status ?? 200) >= 400 ? `The site answered HTTP ${last.status}.` : undefined;
  }
}
