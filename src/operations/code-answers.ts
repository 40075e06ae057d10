import { type OwnerRequest, requestById } from '../store/requests.js';
import { type Answered, howToGoOn } from './answers.js';
import type { Call } from './operation.js';
import { deadlineFor } from './runs.js';

/** Passes a one-time code on to its page, and answers with what the site has made of it. */

const VERDICT_SECONDS = 20;

export async function answerWithCode(call: Call, request: OwnerRequest, code: string): Promise<Answered> {
  const { db, heldPages, requests } = call.services;
  const { id: request_id, kind, subject } = request;
  await heldPages.giveCode(request, code, call.caller.name);
  const read = async (): Promise<OwnerRequest | undefined> => requestById(db, request_id);
  const judged = await requests.changed.until(
    deadlineFor(call, VERDICT_SECONDS),
    read,
    (now) => now?.subject.code_verdict !== undefined,
  );
  const { fate, message = 'The code was passed on. The site has not yet shown whether it is right.' } =
    judged?.subject.code_verdict ?? {};
  const { run_id } = subject;
  const caution = fate === 'taken' ? '' : ' If the site wants another code, that brings a new request.';
  const status = fate === 'refused' ? 'rejected' : 'approved';
  return { request_id, kind, status, run_id, message, next: howToGoOn(run_id) + caution };
}
