import { screenshot } from '../../browser/screenshot.js';
import type { Session } from '../../browser/session.js';
import type { Db } from '../../store/database.js';
import { putReceiptPicture, receiptPictureOf } from '../../store/receipts.js';

/** A receipt's picture can still be under way when its run has answered. */

const underWay = new Set<Promise<unknown>>();

/** It never fails: a write is no less made for want of its picture. */
export async function takePicture(db: Db, runId: string, stepId: string, session: Session): Promise<void> {
  const keeping = screenshot(session).then((image) =>
    image ? putReceiptPicture(db, runId, stepId, image) : undefined,
  );
  const settled = Promise.allSettled([keeping]);
  underWay.add(settled);
  await settled;
  underWay.delete(settled);
}

export async function pictureOf(db: Db, runId: string, stepId: string): Promise<string | undefined> {
  await Promise.all(underWay);
  return receiptPictureOf(db, runId, stepId);
}
