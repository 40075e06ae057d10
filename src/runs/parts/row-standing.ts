import type { Definition } from '../../definition/definition.js';
import type { Db } from '../../store/database.js';
import { partsNotSpent, runsHoldingKeys } from '../../store/parts.js';
import { type Run, runsWithParameters } from '../../store/runs.js';
import { isCorrectedBy, ownOutlook } from '../going-on.js';
import { isInDoubt } from '../ledger.js';
import { definitionOfRun } from '../position.js';
import type { Row } from './rows.js';

/** What earlier runs, and earlier attempts of this one, have made of each row. */

export interface Standing {
  row: Row;
  /** The run that stands for the row, or else its latest attempt here. */
  run?: Run;
  /** `due` is to be begun, gone on with or followed. `elsewhere` is in doubt or under way in another run. */
  is: 'due' | 'done' | 'done_before' | 'elsewhere' | 'stuck';
  why?: string;
}

function standingBy(definition: Definition, parent: Run, row: Row, run: Run): Standing {
  const isOwn = run.parent_id === parent.id;
  const done = isOwn ? 'done' : 'done_before';
  if (run.status === 'succeeded') return { row, run, is: done };
  if (run.finished_at === null) return { row, run, is: isOwn ? 'due' : 'elsewhere' };
  if (isInDoubt(run)) return { row, run, is: isOwn ? 'stuck' : 'elsewhere' };
  // An edit can have given the loop another id.
  const sequel = definitionOfRun(definition, { part: row.part });
  const { is, why } = ownOutlook(run, { definition: sequel, parameters: row.parameters });
  if (is === 'whole' && !isOwn) return { row, run, is: done };
  return { row, run, is: is === 'open' || is === 'whole' ? 'due' : 'stuck', why };
}

/**
 * Another run that has the same work: one that is in doubt or under way, or has written since this one began, and so
 * after its list may have been read.
 */
async function rivalOf(db: Db, parent: Run, { hash }: Row): Promise<Run | undefined> {
  const alike = await runsWithParameters(db, parent.wbt_id, hash, {
    since: parent.created_at,
    account: parent.account,
  });
  return alike.find(({ parent_id }) => parent_id !== parent.id);
}

/** A row that was given is the caller's to repeat, until it has failed here and somebody else may have seen to it. */
export async function standingsOf(
  db: Db,
  { definition, parent, isCollected }: { definition: Definition; parent: Run; isCollected: boolean },
  rows: readonly Row[],
  only?: Row,
): Promise<Standing[]> {
  const asked = only ? [only] : rows;
  const keys = new Set(rows.map(({ key }) => key));
  const holders = await runsHoldingKeys(
    db,
    parent,
    asked.map(({ key }) => key),
  );
  const own = await partsNotSpent(db, parent.id, rows[0]?.part.step_id ?? '');
  let orphans = own.filter(({ written, idempotency_key }) => written !== 'no' && !keys.has(idempotency_key ?? ''));
  const isUnkeyedCall = parent.is_of_rows && parent.idempotency_key === null && definition.wbt_type !== 'getting_data';
  const taken = new Set<string>();
  const standings: Standing[] = [];
  for (const row of asked) {
    const tried = own.findLast(({ idempotency_key }) => idempotency_key === row.key);
    const corrected = holders.has(row.key) ? undefined : orphans.find((part) => isCorrectedBy(definition, part, row));
    orphans = orphans.filter((part) => part !== corrected);
    const found = holders.get(row.key) ?? corrected ?? (tried?.status === 'succeeded' ? tried : undefined);
    const isTwin = taken.has(row.key);
    const run = found ?? (isCollected || isUnkeyedCall || tried ? await rivalOf(db, parent, row) : undefined);
    taken.add(row.key);
    if (isTwin && !row.fault) standings.push({ row, run, is: 'done_before' });
    else if (run) standings.push(standingBy(definition, parent, row, run));
    else standings.push({ row, run: tried, is: row.fault ? 'stuck' : 'due', why: row.fault?.message });
  }
  return standings;
}
