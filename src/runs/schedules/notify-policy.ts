import { addNotices } from '../../store/notices.js';
import type { FiringNews } from '../../store/records.js';
import { latestOnTopic } from '../../store/requests.js';
import type { Run } from '../../store/runs.js';
import {
  type Firing,
  lastJudgedRun,
  putWatchedData,
  type Schedule,
  scheduleById,
  updateFiring,
} from '../../store/schedules.js';
import type { Dispatcher } from '../dispatcher.js';
import { hasGaps } from './data-changes.js';
import { changesOf } from './watched-data.js';

/** Whether the end of a firing's run is news to the owner. */

interface Circumstances {
  notify: Schedule['notify'];
  before: Run | undefined;
  wasApproved: boolean;
  hasChanged: boolean;
}

/** A "no", a cancellation and a request left unanswered are the owner's own doing. */
export function wentWrong({ status, written }: Run): boolean {
  return status !== 'succeeded' && (written !== 'no' || !['denied', 'cancelled'].includes(status));
}

function newsOf(run: Run, { notify, before, wasApproved, hasChanged }: Circumstances): FiringNews | 'none' {
  if (wentWrong(run)) {
    const isKnown = before?.status === run.status && before.revision === run.revision && run.written === 'no';
    return isKnown && !wasApproved && notify !== 'always' ? 'none' : 'failed';
  }
  if (run.status !== 'succeeded') return 'none';
  if (hasChanged) return 'changed';
  if (hasGaps(run.result ?? {}) && !hasGaps(before?.result ?? {}) && notify === 'changes') return 'succeeded';
  const hasRecovered = before !== undefined && wentWrong(before);
  return notify === 'always' || hasRecovered || (wasApproved && notify !== 'changes') ? 'succeeded' : 'none';
}

/** Records what the owner is told of a finished firing, and returns whether there is anything. */
export async function recordNews(dispatcher: Dispatcher, firing: Firing, run: Run): Promise<boolean> {
  const { db } = dispatcher.services;
  const schedule = await scheduleById(db, firing.schedule_id);
  if (!schedule) return false;
  const { notify } = schedule;
  const isCompared = notify === 'changes' && run.status === 'succeeded';
  const { changes, known } = isCompared ? await changesOf(dispatcher, schedule.id, run) : {};
  const news = newsOf(run, {
    notify,
    before: await lastJudgedRun(db, schedule.id),
    wasApproved: (await latestOnTopic(db, run.id))?.status === 'approved',
    hasChanged: changes !== undefined,
  });
  await db.transaction(async (transaction) => {
    await updateFiring(transaction, firing.id, { news, changes });
    if (known) await putWatchedData(transaction, schedule.id, known);
    if (news !== 'none') await addNotices(transaction, 'firing', firing.id);
  });
  return news !== 'none';
}
