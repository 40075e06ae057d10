import { type KeyHolder, keyHolders, type NewRow, type Round, roundsOf } from '../../store/batches.js';
import type { Db } from '../../store/database.js';
import type { Wbt } from '../../store/wbts.js';
import { KEY_PREFIX, keyInRound, partsOfKey, rowKeys } from './keys.js';
import { lookAlikes } from './look-alikes.js';
import type { Fault } from './row-fault.js';
import { parametersOf, type Row } from './rows.js';

/** Which rows are to be sent and under which keys, given all that was sent before. */

export interface Plan {
  rows: NewRow[];
  /** The rounds that sending again begins. */
  rounds: Omit<Round, 'is_open'>[];
  toSend: number;
  /** How many rows are not sent: they were written, or may have been. */
  repeated: number;
  inDoubt: number;
  /** How many that were sent before are sent once more. */
  resent: number;
  faults: Fault[];
}

/** By row key: the run of the latest round in which the row was spent. */
function latestHolders(holders: readonly KeyHolder[]): Map<string, KeyHolder & { round: number }> {
  const latest = new Map<string, KeyHolder & { round: number }>();
  for (const holder of holders) {
    const { rowKey, round } = partsOfKey(holder.idempotency_key ?? '');
    if (round >= (latest.get(rowKey)?.round ?? 0)) latest.set(rowKey, { ...holder, round });
  }
  return latest;
}

export async function planRows(
  db: Db,
  wbt: Wbt,
  rows: readonly Row[],
  { again = false, folder }: { again?: boolean; folder?: string },
): Promise<Plan> {
  const unmatched = latestHolders(await keyHolders(db, wbt.id, KEY_PREFIX));
  const rounds = new Map((await roundsOf(db, wbt.id)).map((round) => [round.row_key, round]));
  const plan: Plan = { rows: [], rounds: [], toSend: 0, repeated: 0, inDoubt: 0, resent: 0, faults: [] };
  const fresh: Row[] = [];
  const keyOf = rowKeys();
  for (const { number, values } of rows) {
    const rowKey = keyOf(values);
    const current = rounds.get(rowKey);
    const earlier = unmatched.get(rowKey);
    unmatched.delete(rowKey);
    const beginsRound = again && !current?.is_open;
    const round = (current?.round ?? 0) + (beginsRound ? 1 : 0);
    if (beginsRound) plan.rounds.push({ row_key: rowKey, round });
    const holder = again && earlier?.round !== round ? undefined : earlier;
    // A run that is in doubt or under way is looked at once more, when its row's turn comes.
    const isSettled = holder?.status === 'succeeded';
    plan.rows.push({
      number,
      idempotency_key: keyInRound(rowKey, holder?.round ?? round),
      parameters: values,
      run_id: isSettled ? holder.id : null,
      repeated: isSettled,
    });
    if (holder) plan[isSettled ? 'repeated' : 'inDoubt'] += 1;
    else if (earlier) plan.resent += 1;
    else fresh.push({ number, values: parametersOf(wbt.definition.inputs, values, folder) });
  }
  plan.toSend = plan.resent + fresh.length;
  if (!again) plan.faults = lookAlikes(fresh, [...unmatched.values()]);
  return plan;
}
