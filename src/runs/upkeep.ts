import { deleteFiles } from '../access/downloads.js';
import { deleteOldNotices } from '../store/notices.js';
import { deleteFirings, deleteScreenshots, deleteStepEvents } from '../store/pruning.js';
import { cancelExpired } from './cancellation.js';
import type { Dispatcher } from './dispatcher.js';

const DAY_MS = 24 * 60 * 60 * 1000;
const NOTICE_DAYS = 3;
/** A schedule counts what it did not run in the last seven days. */
const LEAST_FIRING_DAYS = 8;

function daysAgo(days: number): Date {
  return new Date(Date.now() - days * DAY_MS);
}

/** Ends what has waited too long, and drops old screenshots, step logs, files, firings and notices. Runs and their results stay. */
export async function upkeep(dispatcher: Dispatcher): Promise<void> {
  const { db, home, settings } = dispatcher.services;
  await cancelExpired(dispatcher);
  const { keep_days } = settings();
  const before = daysAgo(keep_days);
  await deleteScreenshots(db, before);
  await deleteStepEvents(db, before);
  await deleteFiles(home, before);
  await deleteFirings(db, daysAgo(Math.max(keep_days, LEAST_FIRING_DAYS)));
  await deleteOldNotices(db, daysAgo(NOTICE_DAYS));
}
