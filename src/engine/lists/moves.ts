import { type Count, countsIn } from '../../decide/list-counts.js';
import type { Stop } from '../../decide/list-end.js';
import type { Step } from '../../definition/steps.js';
import { type Target, targetInWords } from '../../definition/target.js';
import type { Cells } from '../../injected/lists/listing.js';
import type { Pager } from '../../injected/lists/pager.js';
import type { Batch, Mark } from '../../injected/lists/reading.js';
import { textsOf } from '../execution.js';
import { search } from '../locate.js';
import type { ListView } from './list-view.js';

/** What the moves through a list share. Each answers `advanced`, `ended` or `unknown`. */

export type Move = { is: 'advanced'; batch: Batch } | Stop;

export interface Plan {
  step: Step;
  next?: Target | false;
  /** What the list and its total are called. */
  names: string[];
  /** The signs of the controls by it that have been tried, and are no pagers. */
  notPagers: string[];
  /** Looking for one row: no control is tried, and no timer that cannot be seen is waited for. */
  isBrisk?: boolean;
  /** The pages before the one that is shown do not matter. */
  isOnwards?: boolean;
}

export interface Walk {
  view: ListView;
  plan: Plan;
  mark: Mark;
  seen: number;
  shown: number;
  page: number;
  /** How many rows each click on the pager has brought, after those that were there. */
  sizes: number[];
  hasGrown: boolean;
  /** The pager that has led here. */
  used?: Pager;
}

export interface Around {
  pager?: Pager & Pick<ListView, 'frame'>;
  counts: Count[];
}

async function namedPager({ view: { execution } }: Walk, next: Target): Promise<Around['pager']> {
  const [match] = (await search(execution, next, 'click')).matches;
  if (!match) return undefined;
  const { frame, ref } = match;
  const summary = targetInWords(next);
  const isOff = await frame.call('isPagerOff', ref);
  return { frame, ref: isOff ? undefined : ref, summary, sign: '', by: 'name', adds: /more/i.test(summary) };
}

export async function lookAround(walk: Walk): Promise<Around> {
  const { view, plan, seen, used } = walk;
  const { frame } = view;
  const { pager, lines = [], declared } = (await frame?.call('surroundingsOfList', used)) ?? {};
  const given = textsOf(view.execution.values).map(([, text]) => text);
  const counts = countsIn(lines, walk, plan.names, given);
  // A grid that is paged may count the rows of one page.
  if (declared && (seen < declared.least || (seen <= declared.most && !pager))) {
    const total = Math.max(seen, declared.least);
    counts.push({ kind: seen < declared.least ? 'firm' : 'loose', total, text: `${total} rows` });
  }
  if (plan.next !== undefined)
    return { pager: plan.next === false ? undefined : await namedPager(walk, plan.next), counts };
  return { pager: pager && !plan.notPagers.includes(pager.sign) ? { ...pager, frame } : undefined, counts };
}

export function isSure(pager: Pager | undefined): boolean {
  return pager?.by === 'name' || pager?.by === 'build';
}

export function keyOf(cells: Cells): string {
  return JSON.stringify(cells.map((cell) => [cell?.text, cell?.link]));
}

export function signOfPage({ mark, rows }: Batch): string {
  return `${mark.count} ${mark.first} ${keyOf(rows[Math.floor(rows.length / 2)] ?? [])} ${mark.last}`;
}
