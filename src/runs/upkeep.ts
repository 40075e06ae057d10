import { deleteFiles } from '../access/files.js';
import { deleteOldNotices } from '../store/notices.js';
import { deleteStepEvents } from '../store/problems.js';
import { deleteScreenshots } from '../store/runs.js';
import { cancelExpired } from './decisions.js';
import type { Dispatcher } from './dispatcher.js';

const DAY_MS = 24 * 60 * 60 * 1000;
const NOTICE_DAYS = 3;

/** Ends what has waited too long, and drops old screenshots, step logs, files and notices. Runs and their results stay. */
export async function upkeep(dispatcher: Dispatcher): Promise<void> {
  const { db, home, settings } = dispatcher.services;
  await cancelExpired(dispatcher);
  const before = new Date(Date.now() - settings().keep_days * DAY_MS);
  await deleteScreenshots(db, before);
  await deleteStepEvents(db, before);
  await deleteFiles(home, before);
  await deleteOldNotices(db, new Date(Date.now() - NOTICE_DAYS * DAY_MS));
}
