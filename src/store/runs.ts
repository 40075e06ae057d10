import { and, desc, eq, gt, gte, inArray, isNotNull, isNull, lt, ne, notInArray, or, type SQL, sql } from 'drizzle-orm';
import type { Finder } from '../base/text-search.js';
import { type Db, isTransaction } from './database.js';
import { findPage, type Search, type Total } from './paging.js';
import type { PlanStep } from './records.js';
import { runs, screenshots } from './schema.js';

export type Run = typeof runs.$inferSelect;
export type NewRun = typeof runs.$inferInsert;

const isUnfinished = isNull(runs.finished_at);
const mayHaveWritten = ne(runs.written, 'no');

function select(db: Db, condition: SQL | undefined, limit = Number.MAX_SAFE_INTEGER): Promise<Run[]> {
  return db.select().from(runs).where(condition).orderBy(desc(runs.created_at)).limit(limit);
}

function only(rows: Run[]): Run {
  const [run] = rows;
  if (!run) throw new Error('The run was not stored.');
  return run;
}

export async function insertRun(db: Db, run: NewRun): Promise<Run> {
  return only(await db.insert(runs).values(run).returning());
}

export async function updateRun(db: Db, id: string, change: Partial<NewRun>): Promise<Run> {
  return only(await db.update(runs).set(change).where(eq(runs.id, id)).returning());
}

/** Undefined when the run has gone to another holder since it was read, or, with `mustBeOpen`, has ended. */
export async function updateHeldRun(
  db: Db,
  { id, holder }: Run,
  change: Partial<NewRun>,
  mustBeOpen = false,
): Promise<Run | undefined> {
  const isHeld = holder === null ? isNull(runs.holder) : eq(runs.holder, holder);
  const condition = and(eq(runs.id, id), isHeld, mustBeOpen ? isUnfinished : undefined);
  return (await db.update(runs).set(change).where(condition).returning())[0];
}

/** No other process changes it until the transaction ends. */
export async function lockedRun(db: Db, id: string): Promise<Run | undefined> {
  return (await db.select().from(runs).where(eq(runs.id, id)).for('no key update'))[0];
}

export async function runById(db: Db, id: string): Promise<Run | undefined> {
  return (await select(db, eq(runs.id, id)))[0];
}

export function latestRuns(db: Db, limit: number, wbtId?: string): Promise<Run[]> {
  return select(db, wbtId === undefined ? undefined : eq(runs.wbt_id, wbtId), limit);
}

export const RUN_GROUPS = ['unfinished', 'in_doubt', 'succeeded', 'went_wrong', 'previews', 'stopped'] as const;
export type RunGroup = (typeof RUN_GROUPS)[number];

/** Each but `succeeded` has an index under the same condition. */
const GROUP_CONDITIONS: Record<RunGroup, SQL | undefined> = {
  unfinished: isUnfinished,
  in_doubt: and(
    isNotNull(runs.finished_at),
    or(eq(runs.written, 'maybe'), eq(runs.status, 'unknown')),
    sql`not jsonb_path_exists(${runs.writes}, '$[*] ? (@.written == "maybe" && exists(@.run_id))')`,
  ),
  succeeded: eq(runs.status, 'succeeded'),
  went_wrong: and(
    isNotNull(runs.finished_at),
    notInArray(runs.status, ['succeeded', 'previewed', 'denied', 'cancelled']),
  ),
  previews: eq(runs.dry_run, true),
  stopped: inArray(runs.status, ['denied', 'cancelled']),
};

export interface RunFilter {
  wbtId?: string;
  /** Leaves out tests while teaching, field workflows and calls of sites' tools. */
  isOfCatalog?: boolean;
  group?: RunGroup;
  /** When they began, both ends included. */
  since?: Date;
  until?: Date;
  find?: Finder;
  signal?: AbortSignal;
}

function searchFor(db: Db, find: Finder, signal: AbortSignal | undefined): Search {
  const { id, wbt, client, parameters, result } = runs;
  return {
    signal,
    size: sql`pg_column_size(${parameters}) + coalesce(pg_column_size(${result}), 0)`,
    async hitsIn(portion) {
      const rows = await db.select({ id, wbt, client, parameters, result }).from(runs).where(portion);
      return rows.filter(({ result, ...run }) => find([run, result?.message, result?.data])).map((run) => run.id);
    },
  };
}

export async function pageOfRuns(
  db: Db,
  { wbtId, isOfCatalog, group, since, until, find, signal }: RunFilter,
  limit: number,
  offset: number,
): Promise<{ runs: Run[] } & Total> {
  const { condition, skipped, total } = await findPage(db, runs, {
    among: and(
      wbtId === undefined ? undefined : eq(runs.wbt_id, wbtId),
      isOfCatalog ? isNotNull(runs.revision) : undefined,
      group && GROUP_CONDITIONS[group],
      // A part is found through its run. A doubt is settled in the part that has it.
      group === 'in_doubt' ? undefined : isNull(runs.parent_id),
      since && gte(runs.created_at, since),
      // PostgreSQL's times are finer than a millisecond.
      until && lt(runs.created_at, new Date(until.getTime() + 1)),
    ),
    search: find && searchFor(db, find, signal),
    limit,
    offset,
  });
  const latestFirst = db.select().from(runs).where(condition).orderBy(desc(runs.created_at), runs.id);
  return { runs: await latestFirst.limit(limit).offset(skipped), ...total };
}

export function runsOfProblem(db: Db, problemId: string): Promise<Run[]> {
  return select(db, eq(runs.problem_id, problemId));
}

/** Inside a transaction they are locked, as by `lockedRun`. */
export function unfinishedRuns(db: Db, requestId?: string): Promise<Run[]> {
  const condition = and(isUnfinished, requestId ? eq(runs.request_id, requestId) : undefined);
  const found = db.select().from(runs).where(condition).orderBy(desc(runs.created_at));
  return isTransaction(db) ? found.for('no key update') : found;
}

/** The oldest first. */
export async function runsWaitingFor(db: Db, requestId: string): Promise<Run[]> {
  return (await unfinishedRuns(db, requestId)).filter(({ status }) => status === 'waiting').reverse();
}

export function countUnfinished(db: Db): Promise<number> {
  return db.$count(runs, isUnfinished);
}

/** `account` is null for the WBT's own. That can change with a revision, so a run may know the same one by its name. */
export function isOfAccount(account: string | null): SQL {
  const ownAt = (revision: SQL): SQL =>
    sql`(select definition ->> 'account' from revisions where revisions.wbt_id = runs.wbt_id and number = ${revision})`;
  if (account !== null) return sql`coalesce(${runs.account}, ${ownAt(sql`runs.revision`)}) = ${account}`;
  const current = sql`(select revision from wbts where wbts.id = runs.wbt_id)`;
  return sql`(${runs.account} is null or ${runs.account} = ${ownAt(current)})`;
}

/** The run that has spent a key. Only a run that ended with nothing written frees its key. */
export async function runHoldingKey(
  db: Db,
  wbtId: string,
  key: string,
  account: string | null = null,
): Promise<Run | undefined> {
  const hasKey = and(eq(runs.wbt_id, wbtId), eq(runs.idempotency_key, key), isOfAccount(account));
  return (await select(db, and(hasKey, or(isUnfinished, mayHaveWritten))))[0];
}

/**
 * The runs with these parameters that wrote, may have, or still can; newest first.
 * With `since`, those that ended with a known outcome and wrote before that time are left out. With no `account`,
 * those of every account count.
 */
export function runsWithParameters(
  db: Db,
  wbtId: string,
  hash: string,
  { since, account }: { since?: Date; account?: string | null } = {},
): Promise<Run[]> {
  const isSame = and(eq(runs.wbt_id, wbtId), or(eq(runs.submitted_hash, hash), eq(runs.parameters_hash, hash)));
  const isLive =
    since && or(isUnfinished, eq(runs.status, 'unknown'), eq(runs.written, 'maybe'), gt(runs.wrote_at, since));
  const isAs = account === undefined ? undefined : isOfAccount(account);
  return select(db, and(isSame, isAs, eq(runs.dry_run, false), or(isUnfinished, mayHaveWritten), isLive));
}

export function writesAfter(db: Db, run: Run): Promise<Pick<Run, 'wbt_id' | 'parameters' | 'client'>[]> {
  const isLater = and(isNotNull(runs.wrote_at), gt(runs.wrote_at, run.wrote_at ?? run.created_at));
  const condition = and(eq(runs.site, run.site), isLater, mayHaveWritten, ne(runs.id, run.id));
  return db
    .select({ wbt_id: runs.wbt_id, parameters: runs.parameters, client: runs.client })
    .from(runs)
    .where(condition);
}

export function latestSuccesses(db: Db, wbtId: string): Promise<Run[]> {
  return select(db, and(eq(runs.wbt_id, wbtId), eq(runs.status, 'succeeded'), eq(runs.written, 'yes')), 20);
}

function isTestOf(wbtId: string, draftId: string): SQL | undefined {
  const { wbt_id, test_submission } = runs;
  return and(eq(wbt_id, wbtId), isNotNull(test_submission), sql`${test_submission} ->> 'draft_id' = ${draftId}`);
}

export function testSubmissionsOf(db: Db, wbtId: string, draftId: string): Promise<Run[]> {
  return select(db, isTestOf(wbtId, draftId));
}

/** The runs stay. What goes is the text of the pages that followed them, which only the draft needed. */
export async function detachTestSubmissions(db: Db, wbtId: string, draftId: string): Promise<void> {
  await db.update(runs).set({ test_submission: null }).where(isTestOf(wbtId, draftId));
}

export function runsOfPlans(db: Db, site: string): Promise<Run[]> {
  return select(db, and(eq(runs.site, site), isNotNull(runs.plan_steps)));
}

/** Call it inside a transaction. */
export async function changePlanSteps(
  db: Db,
  concerned: readonly Pick<Run, 'id'>[],
  change: (steps: PlanStep[]) => PlanStep[],
): Promise<void> {
  for (const { id } of concerned) {
    const steps = change((await lockedRun(db, id))?.plan_steps ?? []);
    await updateRun(db, id, { plan_steps: steps.length > 0 ? steps : null });
  }
}

export async function putScreenshot(db: Db, runId: string, jpeg_base64: string): Promise<void> {
  await db
    .insert(screenshots)
    .values({ run_id: runId, jpeg_base64 })
    .onConflictDoUpdate({ target: screenshots.run_id, set: { jpeg_base64 } });
}

export async function screenshotOf(db: Db, runId: string): Promise<string | undefined> {
  const [row] = await db.select().from(screenshots).where(eq(screenshots.run_id, runId));
  return row?.jpeg_base64;
}
