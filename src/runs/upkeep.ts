import { deleteFiles } from '../access/downloads.js';
import { deleteOldNotices } from '../store/notices.js';
import { deleteFirings, deleteReceiptPictures, deleteScreenshots, deleteStepEvents } from '../store/pruning.js';
import { cancelExpired } from './cancellation.js';
import type { Dispatcher } from './dispatcher.js';

const DAY_MS = 24 * 60 * 60 * 1000;
const NOTICE_DAYS = 3;
/** A schedule counts what it did not run in the last seven days. */
const LEAST_FIRING_DAYS = 8;
/** Beyond `keep_days`: long enough for a year's accounts, and few enough for a backup. */
const RECEIPT_PICTURES = { days: 400, most: 2000 };

function daysAgo(days: number): Date {
  return new Date(Date.now() - days * DAY_MS);
}

/** Ends what has waited too long, and drops old screenshots, step logs, files, firings and notices. Runs, their results and their receipts' words stay. */
export async function upkeep(dispatcher: Dispatcher): Promise<void> {
  const { db, home, settings } = dispatcher.services;
  await cancelExpired(dispatcher);
  const { keep_days } = settings();
  const before = daysAgo(keep_days);
  await deleteScreenshots(db, before);
  await deleteReceiptPictures(db, before, RECEIPT_PICTURES.most, daysAgo(RECEIPT_PICTURES.days));
  await deleteStepEvents(db, before);
  await deleteFiles(home, before);
  await deleteFirings(db, daysAgo(Math.max(keep_days, LEAST_FIRING_DAYS)));
  await deleteOldNotices(db, daysAgo(NOTICE_DAYS));
}
