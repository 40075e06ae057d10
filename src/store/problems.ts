import { and, desc, eq } from 'drizzle-orm';
import { holdsText } from './columns.js';
import { type Db, isTransaction } from './database.js';
import { findPage, type Total } from './paging.js';
import { problemEvents, problems } from './schema.js';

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

export async function pageOfProblems(
  db: Db,
  { status, text }: { status?: Problem['status']; text?: string },
  limit: number,
  offset: number,
): Promise<{ problems: Problem[] } & Total> {
  const { condition, skipped, total } = await findPage(db, problems, {
    among: status && eq(problems.status, status),
    holding: holdsText(text, problems.text, problems.solution_summary),
    limit,
    offset,
  });
  const latestFirst = db.select().from(problems).where(condition).orderBy(desc(problems.created_at), problems.id);
  return { problems: await latestFirst.limit(limit).offset(skipped), ...total };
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
