import { counted } from '../../base/text.js';
import type { Values } from '../../definition/inputs.js';
import { mapSecrets, secretNamesOf } from '../../definition/secret-inputs.js';
import { type NewRow, type Round, roundsOf } from '../../store/batches.js';
import type { Wbt } from '../../store/wbts.js';
import { sealerOf } from '../../vault/sealed-values.js';
import { inputsOf } from '../secret-parameters.js';
import type { RunServices } from '../services.js';
import type { FileOptions, FileRows } from './check.js';
import { differencesInWords } from './differences.js';
import { earlierFiles, type SentRow, type Source, sentRows } from './history.js';
import { keyInRound } from './keys.js';
import type { Fault } from './row-fault.js';
import { parametersOf, type Row } from './rows.js';
import {
  type Comparison,
  type Entry,
  entriesOf,
  findContinued,
  findLookAlikes,
  recallCorrections,
} from './same-rows.js';

/** Which rows are to be sent and under which keys, given all that was sent before. */

export interface PlanOptions extends FileOptions, Source {
  again?: boolean;
  /** The rows to send, of those that `changed` or `repeats` would skip. */
  send_rows?: number[];
}

/** A row of which only the owner knows whether it is meant to be written. */
export interface Doubt extends Fault {
  row: number;
  ask: 'changed' | 'repeats';
}

export interface Plan {
  rows: NewRow[];
  /** The rounds that sending again begins. */
  rounds: Round[];
  toSend: number;
  /** How many rows are not sent: they were written, or may have been. */
  repeated: number;
  inDoubt: number;
  /** How many that were sent before are sent once more. */
  resent: number;
  doubts: Doubt[];
  /** The doubts that have no answer. */
  faults: Fault[];
  notes: string[];
}

const USAGES = {
  changed: 'Use --changed skip if it is that record, or --changed send if it is another.',
  repeats: 'Use --repeats send if it is meant once more, or --repeats skip.',
};
const MOST_NOTES = 20;

async function comparisonFor(
  services: RunServices,
  wbt: Wbt,
  { folder, parameters = {} }: PlanOptions,
): Promise<Comparison> {
  const inputs = await inputsOf(services, wbt);
  const seal = secretNamesOf(inputs).length > 0 ? await sealerOf(services.vault) : undefined;
  const asSubmitted = (values: Values): Values => {
    const given = parametersOf(inputs, values, folder);
    return seal ? mapSecrets(inputs, given, seal) : given;
  };
  return { inputs, fixed: Object.keys(parameters), asSubmitted };
}

function whenInWords({ created_at, id, status }: SentRow): string {
  const day = created_at.toLocaleDateString('en-GB', { dateStyle: 'medium' });
  return `${status === 'succeeded' ? 'was written' : 'may have been written'} on ${day} (${id})`;
}

function doubtOf(
  { row, sent, like, continued }: Entry,
  how: Comparison,
  runIds: ReadonlySet<string>,
): Doubt | undefined {
  if (like) {
    const differences = differencesInWords(like.submitted, how.asSubmitted(row.values)) || 'the same values';
    const message = `A row like it ${whenInWords(like)}, with ${differences}.`;
    return { row: row.number, message, usage: USAGES.changed, ask: 'changed' };
  }
  if (!sent || continued || runIds.has(row.runId ?? '')) return undefined;
  return { row: row.number, message: `The same row ${whenInWords(sent)}.`, usage: USAGES.repeats, ask: 'repeats' };
}

/** What the site has is not what the file says, and only the owner can mend it. */
function notesOn(skipped: readonly [Row, SentRow][], how: Comparison): string[] {
  const notes = skipped.flatMap(([{ number, values }, { submitted }]) => {
    const differences = differencesInWords(submitted, how.asSubmitted(values));
    return differences
      ? `Row ${number} was sent with ${differences}, and is not sent again. Correct it on the site.`
      : [];
  });
  const more = notes.length - MOST_NOTES;
  return [...notes.slice(0, MOST_NOTES), ...(more > 0 ? [`The results name ${counted(more, 'more such row')}.`] : [])];
}

export async function planRows(
  services: RunServices,
  wbt: Wbt,
  { rows, leftOut }: FileRows,
  options: PlanOptions,
): Promise<Plan> {
  const { db } = services;
  const { again = false } = options;
  const plan: Plan = {
    rows: [],
    rounds: [],
    toSend: 0,
    repeated: 0,
    inDoubt: 0,
    resent: 0,
    doubts: [],
    faults: [],
    notes: [],
  };
  if (rows.length === 0) return plan;
  const how = await comparisonFor(services, wbt, options);
  const sent = await sentRows(db, wbt.id);
  const rounds = new Map((await roundsOf(db, wbt.id)).map((round) => [round.row_key, round]));
  const sendRows = new Set(options.send_rows);
  const answerFor = ({ number }: Row, ask: Doubt['ask']): PlanOptions['repeats'] =>
    sendRows.has(number) ? 'send' : options[ask];

  const entries = entriesOf({ rows, leftOut }, sent, how);
  if (!again) {
    const knownKeys = entries.flatMap((entry) => entry.sent?.rowKey ?? []);
    const files = await earlierFiles(db, wbt.id, options, sent, knownKeys);
    recallCorrections(entries, sent, files, how);
    findLookAlikes(entries, sent, files, how);
    const isCorrection = ({ row }: Entry): boolean => answerFor(row, 'changed') !== 'send';
    findContinued(entries, files, { ...how, isPiped: options.piped ?? false, isCorrection });
  }

  const runIds = new Set([...sent.values()].map(({ id }) => id));
  const skipped: [Row, SentRow][] = [];
  for (const entry of entries.slice(0, rows.length)) {
    const { row, rowKey, continued } = entry;
    const doubt = again ? undefined : doubtOf(entry, how, runIds);
    const answer = doubt && answerFor(row, doubt.ask);
    if (doubt) plan.doubts.push(doubt);
    if (doubt && !answer) plan.faults.push(doubt);
    const current = rounds.get(rowKey);
    const beginsRound = again ? !current?.is_open : doubt?.ask === 'repeats' && answer === 'send';
    const round = continued && !continued.isSent ? continued.round : (current?.round ?? 0) + (beginsRound ? 1 : 0);
    if (beginsRound) plan.rounds.push({ row_key: rowKey, round, is_open: again });
    const isDueAgain = again ? entry.sent?.round !== round : beginsRound || continued?.isSent === false;
    const earlier = answer === 'send' ? entry.sent : (entry.sent ?? entry.like);
    const holder = isDueAgain ? undefined : earlier;
    // A run that is in doubt or under way is looked at once more, when its row's turn comes.
    const isSettled = holder?.status === 'succeeded';
    plan.rows.push({
      number: row.number,
      idempotency_key: holder ? keyInRound(holder.rowKey, holder.round) : keyInRound(rowKey, round),
      parameters: row.values,
      run_id: isSettled ? holder.id : null,
      repeated: isSettled,
    });
    plan[holder ? keptAs(holder) : 'toSend'] += 1;
    if (!holder && earlier) plan.resent += 1;
    if (isSettled) skipped.push([row, holder]);
  }
  if (plan.faults.length === 0) plan.notes = notesOn(skipped, how);
  return plan;
}

function keptAs({ status }: SentRow): 'repeated' | 'inDoubt' {
  return status === 'succeeded' ? 'repeated' : 'inDoubt';
}
