import { type Values, valueNamed } from '../../definition/inputs.js';
import { fitParameters } from '../../definition/parameters.js';
import { type Run, runById } from '../../store/runs.js';
import type { Wbt } from '../../store/wbts.js';
import { type Outlook, outlookOf } from '../going-on.js';
import { definitionOfRun } from '../position.js';
import { sequelOf } from '../sequel.js';
import type { RunServices } from '../services.js';
import type { SentRow } from './history.js';
import { textOf } from './keys.js';
import type { Comparison, Entry } from './same-rows.js';

/** A row of a WBT with several writes can end with only some of them made. The next batch goes on with the rest. */

/** A mended row is among those that differ least. */
const MOST_TRIED = 5;

/** Whether a call with these values, under the run's key, would go on with it. */
export async function wouldGoOn(
  services: RunServices,
  wbt: Wbt,
  { idempotency_key }: Pick<Run, 'idempotency_key'>,
  given: Values,
): Promise<boolean> {
  const { values } = fitParameters(wbt.definition.inputs, given);
  const found = await sequelOf(services, { wbt, account: null, key: idempotency_key ?? undefined }, values);
  return found !== undefined && !found.refusal;
}

function nearest(entries: readonly Entry[], { submitted }: SentRow, how: Comparison): Entry[] {
  const own = Object.entries(submitted).filter(([name]) => !how.fixed.includes(name));
  const texts = own.map(([name, value]) => [name, textOf(value)] as const);
  const scored = entries.map((entry) => {
    const values = how.asSubmitted(entry.row.values);
    return { entry, same: texts.filter(([name, text]) => textOf(valueNamed(values, name)) === text).length };
  });
  const alike = scored.filter(({ same }) => same > 0).sort((first, second) => second.same - first.same);
  return alike.slice(0, MOST_TRIED).map(({ entry }) => entry);
}

/** The row that has the values of all that the run has written, however else it was mended. */
async function mendedRowOf(
  services: RunServices,
  wbt: Wbt,
  sent: SentRow,
  candidates: readonly Entry[],
  how: Comparison,
): Promise<{ entry: Entry; is: Outlook['is'] } | undefined> {
  const run = await runById(services.db, sent.id);
  if (!run?.finished_at) return undefined;
  const definition = definitionOfRun(wbt.definition, { part: null });
  for (const entry of nearest(candidates, sent, how)) {
    const parameters = fitParameters(how.inputs, how.asSubmitted(entry.row.values)).values;
    const { is, isTelling } = await outlookOf(services, run, { definition, parameters }, true);
    if (isTelling && (is === 'open' || is === 'barred')) return { entry, is };
  }
  return undefined;
}

/** Marks the rows that finish an earlier one. One that is mended, and cannot, is like the earlier one, and so a doubt. */
export async function findHalfDone(
  services: RunServices,
  wbt: Wbt,
  entries: readonly Entry[],
  sent: ReadonlyMap<string, SentRow>,
  how: Comparison,
): Promise<void> {
  for (const earlier of [...sent.values()].filter(({ status }) => status !== 'succeeded')) {
    let entry = entries.find((one) => one.sent === earlier);
    if (!entry) {
      const unknown = entries.filter((one) => !one.sent && !one.like);
      const mended = await mendedRowOf(services, wbt, earlier, unknown, how);
      if (mended?.is === 'barred') mended.entry.like = earlier;
      if (mended?.is === 'open') entry = Object.assign(mended.entry, { sent: earlier, rowKey: earlier.rowKey });
    }
    if (entry) entry.goesOn = await wouldGoOn(services, wbt, earlier, how.asSubmitted(entry.row.values));
  }
}
