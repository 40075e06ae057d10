import type { Caller } from '../../access/caller.js';
import { fingerprint } from '../../base/json.js';
import { draftRow, putDraft } from '../../store/drafts.js';
import { keepGrantsInUse, type Requester } from '../permission.js';
import type { RunServices } from '../services.js';

/** A client's workflows on one account share their grants, which last for as long as they are in use. */
export async function requesterFor(services: RunServices, caller: Caller, account?: string): Promise<Requester> {
  const { db } = services;
  const holderId = `wfl_${fingerprint([caller.name, account]).slice(0, 16)}`;
  if (account !== undefined) {
    await services.accounts.get(account);
    const holder = await draftRow(db, holderId);
    if (holder) await keepGrantsInUse(db, holder);
    else await putDraft(db, { id: holderId, client: caller.name, status: 'workflow', state: {}, used_at: new Date() });
  }
  const warning =
    'Until it has not done so for a day, it can see what you see there, type and click, and its submissions are real.';
  return { services, caller, holderId, aim: 'fill in fields', warning };
}
