import type { Caller } from '../../access/caller.js';
import { WbtError } from '../../base/errors.js';
import type { Db } from '../../store/database.js';
import type { OwnerRequest } from '../../store/requests.js';
import { putAnswerForBatch } from '../../store/restored.js';
import { updateRun } from '../../store/runs.js';
import { resumeRuns, startApproved } from '../approvals.js';
import type { Dispatcher } from '../dispatcher.js';
import { recordEnd } from '../ledger.js';
import { asWritten, SEEN_BY_OWNER } from './lost-writes.js';

/** The owner's word on a write that may have been sent after the backup. With `always` it holds for a batch's later rows. */

async function keepForBatch(db: Db, { subject }: OwnerRequest, written: 'yes' | 'no'): Promise<void> {
  if (!subject.batch_id || !subject.resend)
    throw new WbtError(
      'invalid_arguments',
      'Only a row of a batch can be answered "always".',
      'The request still waits.',
    );
  await putAnswerForBatch(db, subject.batch_id, subject.resend.reason, written);
}

export function sendAfterAll(
  dispatcher: Dispatcher,
  request: OwnerRequest,
  caller: Caller,
  isAlways: boolean,
): Promise<void> {
  const { db, requests } = dispatcher.services;
  const alongside = async (transaction: Db): Promise<unknown> => isAlways && keepForBatch(transaction, request, 'no');
  if (request.subject.run_id) return startApproved(dispatcher, request, caller, 'approve', alongside);
  return alongside(db).then(() => requests.close(db, request, 'approved', caller.name));
}

export async function takeAsSent(
  dispatcher: Dispatcher,
  request: OwnerRequest,
  caller: Caller,
  isAlways: boolean,
): Promise<void> {
  const { db: database, requests } = dispatcher.services;
  const run = await dispatcher.get(request.subject.run_id ?? '');
  const definition = await dispatcher.definitionOf(run);
  await database.transaction(async (db) => {
    await requests.close(db, request, 'withdrawn', caller.name);
    if (isAlways) await keepForBatch(db, request, 'yes');
    await recordEnd(db, await updateRun(db, run.id, asWritten(definition)), SEEN_BY_OWNER, caller.name);
  });
  requests.changed.emit();
  dispatcher.changed.emit();
}

/** Once nothing is known to have been sent, only a record that was seen on the site is still a question. */
export async function sendWhatWasInDoubt(dispatcher: Dispatcher, caller: Caller): Promise<void> {
  for (const request of await dispatcher.services.requests.pending())
    if (request.subject.resend?.reason === 'unknown') await resumeRuns(dispatcher, request, caller);
}
