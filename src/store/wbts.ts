import { and, desc, eq, isNotNull, isNull, type SQL, sql } from 'drizzle-orm';
import type { Definition } from '../definition/definition.js';
import type { Db } from './database.js';
import { revisions, wbts } from './schema.js';

export type Revision = typeof revisions.$inferSelect;
export type Wbt = typeof wbts.$inferSelect & Pick<Revision, 'definition' | 'untested'>;
/** What a revision has learnt of its elements and of its writes. */
export type Learning = Pick<Revision, 'learnt' | 'patterns'>;
export type WbtChange = Partial<typeof wbts.$inferInsert>;

export interface RevisionEntry extends Pick<Revision, 'author' | 'created_at'> {
  revision: number;
  name: string;
  description: string;
}

function isRevision(id: string, number: number): SQL | undefined {
  return and(eq(revisions.wbt_id, id), eq(revisions.number, number));
}

export async function currentWbts(db: Db, id?: string): Promise<Wbt[]> {
  const rows = await db
    .select({ wbt: wbts, definition: revisions.definition, untested: revisions.untested })
    .from(wbts)
    .innerJoin(revisions, and(eq(revisions.wbt_id, wbts.id), eq(revisions.number, wbts.revision)))
    .where(and(isNull(wbts.removed_at), id === undefined ? undefined : eq(wbts.id, id)));
  return rows.map(({ wbt, ...revision }) => ({ ...wbt, ...revision }));
}

export function removedWbts(db: Db): Promise<Pick<Wbt, 'id' | 'last_change'>[]> {
  return db.select({ id: wbts.id, last_change: wbts.last_change }).from(wbts).where(isNotNull(wbts.removed_at));
}

export async function revisionRow(db: Db, id: string, number: number): Promise<Revision | undefined> {
  const [row] = await db.select().from(revisions).where(isRevision(id, number));
  return row;
}

export async function revisionOf(db: Db, id: string, number: number): Promise<Definition | undefined> {
  return (await revisionRow(db, id, number))?.definition;
}

/** Newest first. */
export function revisionsOf(db: Db, id: string): Promise<RevisionEntry[]> {
  return db
    .select({
      revision: revisions.number,
      name: sql<string>`${revisions.definition} ->> 'name'`,
      description: sql<string>`${revisions.definition} ->> 'description'`,
      author: revisions.author,
      created_at: revisions.created_at,
    })
    .from(revisions)
    .where(eq(revisions.wbt_id, id))
    .orderBy(desc(revisions.number));
}

export async function addRevision(db: Db, wbt: Wbt, learning: Learning, author: string): Promise<void> {
  const { definition, untested, ...row } = wbt;
  await db.insert(wbts).values(row).onConflictDoUpdate({ target: wbts.id, set: row });
  await db
    .insert(revisions)
    .values({ wbt_id: wbt.id, number: wbt.revision, definition, untested, ...learning, author });
}

export async function markTested(db: Db, id: string, number: number): Promise<void> {
  await db.update(revisions).set({ untested: false }).where(isRevision(id, number));
}

export async function learningOf(db: Db, id: string, number: number): Promise<Learning> {
  const { learnt, patterns } = revisions;
  const [row] = await db.select({ learnt, patterns }).from(revisions).where(isRevision(id, number));
  return row ?? { learnt: {}, patterns: {} };
}

export async function putLearning(db: Db, id: string, number: number, change: Partial<Learning>): Promise<void> {
  await db.update(revisions).set(change).where(isRevision(id, number));
}

export async function updateWbt(db: Db, id: string, change: WbtChange): Promise<void> {
  await db.update(wbts).set(change).where(eq(wbts.id, id));
}
