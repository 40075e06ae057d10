import { and, eq } from 'drizzle-orm';
import type { Db } from './database.js';
import { receiptPictures } from './schema.js';

export async function putReceiptPicture(db: Db, run_id: string, step_id: string, jpeg_base64: string): Promise<void> {
  await db
    .insert(receiptPictures)
    .values({ run_id, step_id, jpeg_base64 })
    .onConflictDoUpdate({
      target: [receiptPictures.run_id, receiptPictures.step_id],
      set: { jpeg_base64, taken_at: new Date() },
    });
}

export async function receiptPictureOf(db: Db, runId: string, stepId: string): Promise<string | undefined> {
  const isIt = and(eq(receiptPictures.run_id, runId), eq(receiptPictures.step_id, stepId));
  const [row] = await db.select().from(receiptPictures).where(isIt);
  return row?.jpeg_base64;
}
