import { rightsOf } from '../access/clients.js';
import { Deadline } from '../base/deadline.js';
import { counted } from '../base/text.js';
import { type Run, unfinishedRuns } from '../store/runs.js';
import { cancelOutdated, endUnstarted } from './cancellation.js';
import type { Dispatcher } from './dispatcher.js';
import { SERVER } from './ledger.js';
import { objectionTo } from './standing.js';

/** A no of the owner's takes effect at once, and says what it has stopped. */

export interface Stopped {
  /** The runs that have ended with nothing sent. */
  stopped: string[];
  /** Those that had begun to write. They see how that ends, and make no further write. */
  had_written: string[];
  /** Absent if nothing was under way. */
  message?: string;
}

const ENDING_MS = 5000;

function inWords({ stopped, had_written }: Stopped, withdrawn: readonly string[] = []): string | undefined {
  const sentences = [
    stopped.length > 0 && `That stopped ${counted(stopped.length, 'run')} before anything was sent.`,
    withdrawn.length > 0 && `It withdrew ${counted(withdrawn.length, 'request')}.`,
    had_written.length > 0 && `It came too late for what had gone out already: see ${had_written.join(', ')}.`,
  ];
  return sentences.filter(Boolean).join(' ') || undefined;
}

async function stop(dispatcher: Dispatcher, id: string): Promise<void> {
  await dispatcher.services.db.transaction(async (db) => {
    const run = await dispatcher.get(id, db);
    const message = run.finished_at ? undefined : await objectionTo(db, run);
    if (!message || (run.status === 'running' && run.writes.length > 0)) return;
    if (run.status !== 'running') await endUnstarted(db, run, { status: 'cancelled', message }, SERVER);
    dispatcher.abort(id, message);
  });
}

/** Makes a change, and then stops those of the concerned runs that it forbids. */
export async function stopping(
  dispatcher: Dispatcher,
  isConcerned: (run: Run) => boolean,
  change: () => Promise<unknown>,
): Promise<Stopped> {
  const { db, requests } = dispatcher.services;
  const before = await unfinishedRuns(db);
  await change();
  const concerned = new Map([...before, ...(await unfinishedRuns(db))].filter(isConcerned).map((run) => [run.id, run]));
  const forbidden = new Set<string>();
  for (const run of concerned.values()) if (await objectionTo(db, run)) forbidden.add(run.id);
  for (const id of forbidden) await stop(dispatcher, id);
  await cancelOutdated(dispatcher);
  requests.changed.emit();
  const limit = new Deadline(ENDING_MS);
  const outcome: Stopped = { stopped: [], had_written: [] };
  for (const id of concerned.keys()) {
    const isOver = ({ finished_at, writes }: Run): boolean =>
      !forbidden.has(id) || finished_at !== null || writes.length > 0;
    const { status, writes, written } = await dispatcher.changed.until(limit, () => dispatcher.get(id), isOver);
    if (forbidden.has(id) && written !== 'no') outcome.had_written.push(id);
    else if (status === 'cancelled' || (forbidden.has(id) && writes.length === 0)) outcome.stopped.push(id);
  }
  return { ...outcome, message: inWords(outcome) };
}

/** For a change of a client's rights. What it has asked the owner for goes with the right that it would need. */
export async function stoppingClient(
  dispatcher: Dispatcher,
  name: string,
  change: () => Promise<void>,
): Promise<Stopped & { withdrawn: string[] }> {
  const { db, requests } = dispatcher.services;
  const asked = (await requests.pending()).filter(({ client }) => client === name);
  const outcome = await stopping(dispatcher, ({ client }) => client === name, change);
  const rights = (await rightsOf(db, name)) ?? [];
  const awaited = new Set((await unfinishedRuns(db)).map(({ request_id }) => request_id));
  await requests.withdraw(
    ({ id, client, subject }) =>
      client === name && !awaited.has(id) && !rights.includes(subject.draft_id ? 'teach' : 'run'),
  );
  const left = await requests.pending();
  const withdrawn = asked.map(({ id }) => id).filter((id) => !left.some((other) => other.id === id));
  return { ...outcome, withdrawn, message: inWords(outcome, withdrawn) };
}
