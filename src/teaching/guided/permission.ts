import type { Caller } from '../../access/caller.js';
import { type Definition, originsOf } from '../../definition/definition.js';
import { type Requester, requireOrigins, withOwnOrigin } from '../../runs/permission.js';
import type { RunServices } from '../../runs/services.js';
import type { Account } from '../../store/accounts.js';
import type { Draft } from './draft.js';

/** Asking the owner, on behalf of a draft. */

/** Who is working on which draft. */
export interface DraftAccess {
  services: RunServices;
  caller: Caller;
  draft: Draft;
}

export function requesterOf(
  { services, caller, draft }: DraftAccess,
  definition = draft.state.work.definition,
): Requester {
  const writes = definition.wbt_type === 'submitting_form' ? ', and its test submissions are real' : ' and click there';
  const warning = `Until that draft is finished it can see what you see there${writes}.`;
  return { services, caller, holderId: draft.id, aim: `teach ${definition.name}`, warning };
}

export function originsWith(account: Account | undefined, definition: Definition): string[] {
  return withOwnOrigin(account, originsOf(definition));
}

export function requireAccess(context: DraftAccess, definition: Definition): Promise<Account | undefined> {
  return requireOrigins(requesterOf(context, definition), definition.account, originsOf(definition));
}
