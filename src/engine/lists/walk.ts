import type { Count } from '../../decide/list-counts.js';
import { type EndEvidence, isCountedOut, type Stop, totalAmong } from '../../decide/list-end.js';
import type { Cells } from '../../injected/lists/listing.js';
import type { Batch } from '../../injected/lists/reading.js';
import type { ListView } from './list-view.js';
import { type Around, isSure, keyOf, lookAround, type Move, type Plan, signOfPage, type Walk } from './moves.js';
import { rewind, type Start } from './rewind.js';
import { scrollOn } from './scroll-on.js';
import { turnPage } from './turn-page.js';

/** Goes through a list by one move after another, and keeps the evidence of how it ended. */

export interface Stretch {
  batch: Batch;
  /** The page no longer shows the start of the list. */
  hasMoved: boolean;
  /** Which of its rows an earlier page had. */
  repeated: boolean[];
}

const MOST_MOVES = 50_000;

export class ListWalker {
  stop: Stop = { is: 'ended', by: 'nothing_more' };
  private walk?: Walk;
  private start?: Start;
  private counts?: Count[];
  private firstTotal?: number;
  private last?: Batch;
  private lacksColumns = false;
  private blankRows = 0;
  /** The page on which each row was first seen. Rows are counted only once a page has been turned. */
  private readonly pages = new Map<string, number>();
  private uncounted: Cells[][] = [];
  private readonly starts = new Set<string>();
  private hasTwins = false;
  private repeats = 0;

  constructor(
    readonly view: ListView,
    readonly plan: Plan,
  ) {}

  /** How many rows stood before the pager, if one was used. */
  get firstPage(): number | undefined {
    return this.walk?.used && this.walk.sizes[0];
  }

  get hasTurned(): boolean {
    return (this.walk?.page ?? 1) > 1 || this.start?.hasTurned === true;
  }

  async *stretches(): AsyncGenerator<Stretch> {
    const { view, plan } = this;
    await view.parkPointer();
    const opening = await view.first();
    if (!opening) return;
    const walk: Walk = { view, plan, mark: opening.mark, seen: 0, shown: 0, page: 1, sizes: [], hasGrown: false };
    this.walk = walk;
    if (plan.next !== false && !plan.isOnwards) this.start = await rewind(walk, opening);
    yield this.take(walk, this.start?.batch ?? opening);
    for (let moves = 0; walk.seen > 0; moves += 1) {
      const move: Move = moves < MOST_MOVES ? await this.move(walk) : { is: 'unknown', why: 'It has no end.' };
      if (move.is !== 'advanced') {
        this.stop = move;
        return;
      }
      yield this.take(walk, move.batch);
    }
  }

  async evidence(): Promise<Omit<EndEvidence, 'usualPage' | 'emptied'>> {
    const { walk, view, start, stop, firstTotal, lacksColumns, last } = this;
    const rows = walk?.seen ?? 0;
    return {
      stop: start?.gap ? { is: 'unknown', why: start.gap } : stop,
      rows,
      repeats: this.hasTwins ? 0 : this.repeats,
      counts: this.counts ?? (walk ? (await lookAround(walk)).counts : []),
      firstTotal,
      blankRows: this.blankRows + (walk?.mark.isSweep ? 0 : (last?.blankRows ?? 0)),
      lacksColumns,
      failure: view.failureOfData(rows),
    };
  }

  private take(walk: Walk, batch: Batch): Stretch {
    const { rows, mark, isContinued } = batch;
    if (!isContinued) this.blankRows += this.last?.blankRows ?? 0;
    Object.assign(walk, { mark, seen: walk.seen + rows.length, shown: (isContinued ? walk.shown : 0) + rows.length });
    if (!isContinued) this.starts.add(signOfPage(batch));
    this.last = batch;
    this.counts = undefined;
    this.lacksColumns ||= batch.lacksColumns;
    const isFirstPage = walk.page === 1;
    if (isFirstPage) this.uncounted.push(rows);
    const repeated = isFirstPage ? [] : this.count(rows, walk.page);
    return { batch, hasMoved: this.hasTurned || mark.isSweep === true, repeated };
  }

  private count(rows: readonly Cells[], page: number): boolean[] {
    return rows.map(keyOf).map((key) => {
      const earlier = this.pages.get(key);
      this.hasTwins ||= earlier === page;
      this.repeats += Number(earlier !== undefined && earlier < page);
      this.pages.set(key, page);
      return earlier !== undefined && earlier < page;
    });
  }

  private async move(walk: Walk): Promise<Move> {
    const scrolled = await scrollOn(walk);
    if (scrolled.is === 'advanced') return scrolled;
    const { pager, counts } = await lookAround(walk);
    this.counts = counts;
    if (walk.page === 1) this.firstTotal = totalAmong(counts, 'firm')?.total;
    if (this.plan.next === false && scrolled.is === 'ended') return { is: 'ended', by: 'first_page' };
    const isCounted = isCountedOut(counts, walk.seen - this.repeats);
    if (scrolled.is === 'unknown' || (isCounted && (walk.page > 1 || !isSure(pager)))) return scrolled;
    if (!pager?.ref) return pager || walk.used ? { is: 'ended', by: 'last_page' } : scrolled;
    return (await this.turn(walk, pager)) ?? scrolled;
  }

  private async turn(walk: Walk, pager: NonNullable<Around['pager']>): Promise<Move | undefined> {
    const { isBrisk } = this.plan;
    const { hasOpenSocket } = this.view.execution.session.traffic;
    // A socket's frame cannot be held back.
    const mayTry = pager.by !== 'unclear' && !hasOpenSocket && (!isBrisk || pager.by === 'pair');
    const doubt = `${pager.summary} stands where a pager would, and was not understood. If it is one, name it in "next"; if not, give the step "next": false.`;
    if (!isSure(pager) && !mayTry) return { is: 'unknown', why: doubt, isDoubt: true };
    if (walk.sizes.length === 0) walk.sizes.push(walk.shown);
    const move = await turnPage(walk, pager);
    if (move?.is !== 'advanced') return move;
    const { rows, isContinued } = move.batch;
    if (!isContinued) {
      this.count(this.uncounted.splice(0).flat(), 1);
      const known = rows.filter((cells) => this.pages.has(keyOf(cells))).length;
      // A pager that wraps around has reached the end. A control that was only tried has sorted or filtered the rows.
      if (known > 0 && !isSure(pager))
        return known === walk.seen ? undefined : { is: 'unknown', why: doubt, isDoubt: true };
      if (this.starts.has(signOfPage(move.batch))) return { is: 'ended', by: 'last_page' };
      walk.page += 1;
    }
    walk.used = { summary: pager.summary, sign: pager.sign, by: pager.by, adds: isContinued };
    walk.sizes.push(rows.length);
    return move;
  }
}
