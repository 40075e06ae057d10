import { z } from 'zod';
import { keepConnections } from '../access/suspended.js';
import { WbtError } from '../base/errors.js';
import { closed, parse } from '../base/schema.js';
import { unconfirmedRestore } from '../runs/restored/confirmations.js';
import { sendWhatWasInDoubt } from '../runs/restored/resend-answers.js';
import { type OwnerRequest, reopenRequest } from '../store/requests.js';
import { STILL_WAITS } from './answers.js';
import type { Call } from './operation.js';

/** The answers to what a restore asks. */

/** The right "answer" will not do: it may be one of those that the restore has brought back. */
function requireOwner({ caller }: Call): void {
  if (!caller.isOwner) throw new WbtError('forbidden', 'Only the owner answers for a restore.', STILL_WAITS);
}

/** An owner who has said that something may have been sent can end the checks later all the same. */
export async function reopenIfUnconfirmed(call: Call, requestId: string): Promise<void> {
  const { db } = call.services;
  if (call.caller.isOwner && (await unconfirmedRestore(db))?.id === requestId) await reopenRequest(db, requestId);
}

export async function confirmNothingSent(call: Call, request: OwnerRequest): Promise<void> {
  const { services, caller } = call;
  requireOwner(call);
  await services.requests.close(services.db, request, 'approved', caller.name);
  await sendWhatWasInDoubt(services.dispatcher, caller);
}

async function decideAccess(call: Call, request: OwnerRequest, kept: string[]): Promise<void> {
  const { db: database, requests, telegram, webhook, ownerChanged } = call.services;
  requireOwner(call);
  await database.transaction(async (db) => {
    await requests.close(db, request, kept.length > 0 ? 'approved' : 'rejected', call.caller.name);
    await keepConnections(db, kept);
  });
  for (const signal of [telegram.reset, telegram.changed, webhook.reset, requests.changed, ownerChanged]) signal.emit();
}

export function keepAccess(call: Call, request: OwnerRequest, choices: Record<string, unknown>): Promise<void> {
  const names = (request.subject.connections ?? []).map(({ name }) => name);
  const { without = [] } = parse(closed({ without: z.array(z.enum(names)).optional() }), choices, 'invalid_arguments');
  const kept = names.filter((name) => !without.includes(name));
  return decideAccess(call, request, kept);
}

export function revokeAccess(call: Call, request: OwnerRequest): Promise<void> {
  return decideAccess(call, request, []);
}
