import { and, desc, eq, inArray, isNull, sql } from 'drizzle-orm';
import type { Finder } from '../base/text-search.js';
import { type Db, isTransaction } from './database.js';
import { findPage, type Search, type Total } from './paging.js';
import type { Run } from './runs.js';
import { problemEvents, problems, revisions, runs } from './schema.js';

export type Problem = typeof problems.$inferSelect;
export type ProblemEvent = typeof problemEvents.$inferSelect;
export type NewEvent = typeof problemEvents.$inferInsert;

export async function insertProblem(db: Db, problem: typeof problems.$inferInsert): Promise<void> {
  await db.insert(problems).values(problem);
}

export async function problemById(db: Db, id: string): Promise<Problem | undefined> {
  const found = db.select().from(problems).where(eq(problems.id, id));
  // Runs of one problem can end on two workers at once, and each adds to its data.
  const [problem] = await (isTransaction(db) ? found.for('no key update') : found);
  return problem;
}

interface ProblemFilter {
  status?: Problem['status'];
  /** Leaves out those that are no more than their one run. */
  isStory?: boolean;
  find?: Finder;
  signal?: AbortSignal;
}

function searchFor(db: Db, find: Finder, signal: AbortSignal | undefined): Search {
  const { id, text, solution_summary } = problems;
  return {
    signal,
    size: sql`pg_column_size(${text})`,
    async hitsIn(portion) {
      const rows = await db.select({ id, text, solution_summary }).from(problems).where(portion);
      return rows.filter(find).map((problem) => problem.id);
    },
  };
}

export async function pageOfProblems(
  db: Db,
  { status, isStory, find, signal }: ProblemFilter,
  limit: number,
  offset: number,
): Promise<{ problems: Problem[] } & Total> {
  const { condition, skipped, total } = await findPage(db, problems, {
    among: and(status && eq(problems.status, status), isStory ? sql`${problems.kind} <> 'run'` : undefined),
    search: find && searchFor(db, find, signal),
    limit,
    offset,
  });
  const latestFirst = db.select().from(problems).where(condition).orderBy(desc(problems.created_at), problems.id);
  return { problems: await latestFirst.limit(limit).offset(skipped), ...total };
}

type RunColumn = 'id' | 'problem_id' | 'wbt_id' | 'wbt' | 'status' | 'written' | 'parameters' | 'finished_at';

export interface ProblemRun extends Pick<Run, RunColumn> {
  /** Whether its WBT submits a form. Null where it has no WBT. */
  is_of_form: boolean | null;
  /** How many of its values were refused. */
  faults: number | null;
}

/** Without the previews, the oldest first. */
export function runsOfProblems(db: Db, ids: readonly string[]): Promise<ProblemRun[]> {
  const { id, problem_id, wbt_id, wbt, status, written, parameters, finished_at, result } = runs;
  const is_of_form = sql<boolean | null>`${revisions.definition} ->> 'wbt_type' = 'submitting_form'`;
  const faults = sql<
    number | null
  >`case when ${status} <> 'succeeded' then json_array_length(${result} -> 'errors') end`;
  return db
    .select({ id, problem_id, wbt_id, wbt, status, written, parameters, finished_at, is_of_form, faults })
    .from(runs)
    .leftJoin(revisions, and(eq(revisions.wbt_id, wbt_id), eq(revisions.number, runs.revision)))
    .where(and(inArray(problem_id, ids), eq(runs.dry_run, false), isNull(runs.parent_id)))
    .orderBy(runs.created_at);
}

export async function lastResolver(db: Db, problemId: string): Promise<string | undefined> {
  const condition = and(eq(problemEvents.problem_id, problemId), eq(problemEvents.kind, 'resolved'));
  const [event] = await db.select().from(problemEvents).where(condition).orderBy(desc(problemEvents.id)).limit(1);
  return event?.actor;
}

export async function updateProblem(db: Db, id: string, change: Partial<Problem>): Promise<void> {
  await db.update(problems).set(change).where(eq(problems.id, id));
}

export async function addEvents(db: Db, events: NewEvent[]): Promise<void> {
  await db.insert(problemEvents).values(events);
}

export function addEvent(db: Db, event: NewEvent): Promise<void> {
  return addEvents(db, [event]);
}

export function eventsOf(db: Db, problemId: string): Promise<ProblemEvent[]> {
  return db.select().from(problemEvents).where(eq(problemEvents.problem_id, problemId)).orderBy(problemEvents.id);
}

export function eventsOfRun(db: Db, run: { id: string; problem_id: string }): Promise<ProblemEvent[]> {
  const condition = and(eq(problemEvents.problem_id, run.problem_id), eq(problemEvents.run_id, run.id));
  return db.select().from(problemEvents).where(condition).orderBy(problemEvents.id);
}
