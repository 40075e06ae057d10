import { clip, counted } from '../../base/text.js';
import type { Values } from '../../definition/inputs.js';
import { mapSecrets, secretNamesOf } from '../../definition/secret-inputs.js';
import { type NewRow, type Round, roundsOf } from '../../store/batches.js';
import type { Wbt } from '../../store/wbts.js';
import { sealerOf } from '../../vault/sealed-values.js';
import { parametersInWords } from '../parameter-words.js';
import { inputsOf } from '../secret-parameters.js';
import type { RunServices } from '../services.js';
import type { FileOptions, FileRows } from './check.js';
import { differencesInWords } from './differences.js';
import { findHalfDone } from './half-done.js';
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
import { isTemplate } from './templates.js';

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
  const fixed = Object.keys(parameters).filter((name) => !isTemplate(inputs, name, parameters[name]));
  return { inputs, fixed, asSubmitted };
}

function whenInWords({ created_at, id, status }: SentRow): string {
  const day = created_at.toLocaleDateString('en-GB', { dateStyle: 'medium' });
  return `${status === 'succeeded' ? 'was written' : 'may have been written'} on ${day} (${id})`;
}

function doubtOf(
  { row, sent, like, continued, goesOn }: Entry,
  how: Comparison,
  runIds: ReadonlySet<string>,
): Doubt | undefined {
  if (like) {
    const differences = differencesInWords(like.submitted, how.asSubmitted(row.values)) || 'the same values';
    const message = `A row like it ${whenInWords(like)}, with ${differences}.`;
    return { row: row.number, message, usage: USAGES.changed, ask: 'changed' };
  }
  if (!sent || continued || goesOn || runIds.has(row.runId ?? '')) return undefined;
  const message = `The same row ${whenInWords(sent)}: ${clip(parametersInWords(how.inputs, row.values), 80)}.`;
  return { row: row.number, message, usage: USAGES.repeats, ask: 'repeats' };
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

/** The answer to a doubt of this kind, if the row has one. */
function answerFor({ number }: Row, ask: Doubt['ask'], options: PlanOptions): PlanOptions['repeats'] {
  return options.send_rows?.includes(number) ? 'send' : options[ask];
}

/** The round that a row's key is in, and the earlier row that keeps it from being sent. */
function placeOf(
  { sent, like, continued }: Entry,
  current: Round | undefined,
  { again, isMeantAnew }: { again: boolean; isMeantAnew: boolean },
): { round: number; beginsRound: boolean; holder?: SentRow } {
  if (continued && !continued.isSent) return { round: continued.round, beginsRound: false };
  const beginsRound = again ? !current?.is_open : isMeantAnew && sent !== undefined;
  const round = (current?.round ?? 0) + (beginsRound ? 1 : 0);
  const isDue = again ? sent?.round !== round : isMeantAnew;
  return { round, beginsRound, holder: isDue ? undefined : (sent ?? like) };
}

export async function planRows(services: RunServices, wbt: Wbt, file: FileRows, options: PlanOptions): Promise<Plan> {
  const { db } = services;
  const { again = false, piped: isPiped = false } = options;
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
  if (file.rows.length === 0) return plan;
  const how = await comparisonFor(services, wbt, options);
  const sent = await sentRows(db, wbt.id);
  const rounds = new Map((await roundsOf(db, wbt.id)).map((round) => [round.row_key, round]));
  const entries = entriesOf(file, sent, how);
  if (!again) {
    const knownKeys = entries.flatMap((entry) => entry.sent?.rowKey ?? []);
    const files = await earlierFiles(db, wbt.id, options, sent, knownKeys);
    recallCorrections(entries, sent, files, how);
    await findHalfDone(services, wbt, entries, sent, how);
    findLookAlikes(entries, sent, files, how);
    const isCorrection = ({ row }: Entry): boolean => answerFor(row, 'changed', options) !== 'send';
    findContinued(entries, files, { ...how, isPiped, isCorrection });
  }

  const runIds = new Set([...sent.values()].map(({ id }) => id));
  const skipped: [Row, SentRow][] = [];
  for (const entry of entries.slice(0, file.rows.length)) {
    const { row, rowKey } = entry;
    const doubt = again ? undefined : doubtOf(entry, how, runIds);
    const answer = doubt && answerFor(row, doubt.ask, options);
    if (doubt) plan.doubts.push(doubt);
    if (doubt && !answer) plan.faults.push(doubt);
    const { round, beginsRound, holder } = placeOf(entry, rounds.get(rowKey), {
      again,
      isMeantAnew: answer === 'send',
    });
    if (beginsRound) plan.rounds.push({ row_key: rowKey, round, is_open: again });
    // A run that is in doubt or under way is looked at once more, when its row's turn comes.
    const isSettled = holder?.status === 'succeeded';
    plan.rows.push({
      number: row.number,
      idempotency_key: holder ? keyInRound(holder.rowKey, holder.round) : keyInRound(rowKey, round),
      parameters: row.values,
      run_id: isSettled ? holder.id : null,
      repeated: isSettled,
    });
    if (holder && !entry.goesOn) plan[isSettled ? 'repeated' : 'inDoubt'] += 1;
    else plan.toSend += 1;
    if (!holder && entry.sent) plan.resent += 1;
    if (isSettled) skipped.push([row, holder]);
  }
  if (plan.faults.length === 0) plan.notes = notesOn(skipped, how);
  return plan;
}
