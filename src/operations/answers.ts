import type { RequestView } from '../requests/requests.js';
import { addGrant, allowOrigins } from '../store/permissions.js';
import type { RequestKind } from '../store/records.js';
import type { OwnerRequest } from '../store/requests.js';
import type { Call } from './operation.js';

/** What the ways of answering a request have in common. */

export interface Answered {
  request_id: string;
  kind: RequestKind;
  status: 'approved' | 'rejected' | 'waiting';
  run_id?: string;
  message?: string;
  /** What the owner has to say yes to first. */
  request?: RequestView;
  next?: string;
}

export const STILL_WAITS = 'The request still waits.';

export function howToGoOn(runId: string | undefined): string {
  return runId ? `Follow the run with wbt_run_status and run_id "${runId}".` : 'Repeat the call that was waiting.';
}

/** Allows a request's origins and, if it names an account, lets its draft use that there. */
export async function permit({ services, caller }: Call, request: OwnerRequest): Promise<void> {
  const { origins = [], account, draft_id, plan } = request.subject;
  if (request.kind === 'grant' && account !== undefined && plan) await services.accounts.put(account, plan);
  const granted = account !== undefined && draft_id ? await services.accounts.get(account) : undefined;
  await services.db.transaction(async (db) => {
    await services.requests.close(db, request, 'approved', caller.name);
    await allowOrigins(db, origins);
    if (granted && draft_id) await addGrant(db, draft_id, granted.id, origins);
  });
  await services.requests.withdraw(
    ({ kind, subject }) =>
      kind === 'origin' && !subject.account && (subject.origins ?? []).every((origin) => origins.includes(origin)),
  );
}
