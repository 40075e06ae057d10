import { addNotices } from '../../store/notices.js';
import type { FiringNews } from '../../store/records.js';
import { latestOnTopic } from '../../store/requests.js';
import type { Run } from '../../store/runs.js';
import {
  type Firing,
  lastJudgedRun,
  type Schedule,
  scheduleById,
  updateFiring,
  updateSchedule,
} from '../../store/schedules.js';
import type { Dispatcher } from '../dispatcher.js';
import { digestOf } from './data-digest.js';

/** Whether the end of a firing's run is news to the owner. */

interface Circumstances {
  notify: Schedule['notify'];
  before: Run | undefined;
  wasApproved: boolean;
  hasChanged: boolean;
}

/** A "no", a cancellation and a request left unanswered are the owner's own doing. */
function wentWrong({ status, written }: Run): boolean {
  return status !== 'succeeded' && (written !== 'no' || !['denied', 'cancelled'].includes(status));
}

/** Rows that were not read must not pass for rows that have gone. */
function hasGaps(run: Run | undefined): boolean {
  const { lists = [], errors = [] } = run?.result ?? {};
  return errors.length > 0 || lists.some(({ end }) => end === 'unknown');
}

function newsOf(run: Run, { notify, before, wasApproved, hasChanged }: Circumstances): FiringNews | 'none' {
  if (wentWrong(run)) {
    const isKnown = before?.status === run.status && before.revision === run.revision && run.written === 'no';
    return isKnown && !wasApproved && notify !== 'always' ? 'none' : 'failed';
  }
  if (run.status !== 'succeeded') return 'none';
  if (hasChanged) return 'changed';
  if (hasGaps(run) && !hasGaps(before) && notify === 'changes') return 'succeeded';
  const hasRecovered = before !== undefined && wentWrong(before);
  return notify === 'always' || hasRecovered || (wasApproved && notify !== 'changes') ? 'succeeded' : 'none';
}

/** Records what the owner is told of a finished firing, and returns whether there is anything. */
export async function recordNews(dispatcher: Dispatcher, firing: Firing, run: Run): Promise<boolean> {
  const { db, home } = dispatcher.services;
  const schedule = await scheduleById(db, firing.schedule_id);
  if (!schedule) return false;
  const { notify, data_digest } = schedule;
  const isCompared = notify === 'changes' && run.status === 'succeeded';
  const data = isCompared ? await digestOf(home, run, await dispatcher.definitionOf(run)) : undefined;
  const digest = hasGaps(run) ? undefined : data?.digest;
  const news = newsOf(run, {
    notify,
    before: await lastJudgedRun(db, schedule.id),
    wasApproved: (await latestOnTopic(db, run.id))?.status === 'approved',
    hasChanged: data?.hasNewRows === true || (digest !== undefined && (data_digest ?? digest) !== digest),
  });
  await db.transaction(async (transaction) => {
    await updateFiring(transaction, firing.id, { news });
    if (digest) await updateSchedule(transaction, schedule.id, { data_digest: digest });
    if (news !== 'none') await addNotices(transaction, 'firing', firing.id);
  });
  return news !== 'none';
}
