import { type Caller, clientInWords } from '../access/caller.js';
import { secretsWanted } from '../accounts/secret-request.js';
import { unique } from '../base/text.js';
import { passOnRefusal, type Question, type RequestView } from '../requests/requests.js';
import type { RunServices } from '../runs/services.js';
import type { Account } from '../store/accounts.js';
import type { Db } from '../store/database.js';
import { type DraftRow, touchDraft } from '../store/drafts.js';
import { endGrants, grantedOrigins } from '../store/permissions.js';
import type { AccountPlan } from '../store/records.js';
import { latestOnTopic, type OwnerRequest } from '../store/requests.js';

/** A caller who wants to browse, and what the owner is told about it. */
export interface Applicant {
  services: RunServices;
  caller: Caller;
  /** The row that its grants belong to. */
  holderId: string;
  /** Follows "wants to": `teach add_order`. */
  aim: string;
  /** A sentence on what a grant allows, and for how long. */
  warning: string;
}

/** Ends a call that can go through only once the owner has answered. */
export class WaitsForOwner extends Error {
  constructor(readonly request: OwnerRequest) {
    super(request.message);
  }
}

const GRANT_IDLE_MS = 24 * 60 * 60 * 1000;

/** A grant lasts while its holder is in use. */
export async function keepGrantsInUse(db: Db, { id, used_at }: DraftRow): Promise<void> {
  if (Date.now() - used_at.getTime() > GRANT_IDLE_MS) await endGrants(db, id);
  await touchDraft(db, id);
}

export function howToAnswer({ id, command }: RequestView): string {
  return `Show the person the request's message. They answer in a terminal with "${command}" (or "wbt reject ${id}"); you cannot answer for them. When they have, repeat this same call.`;
}

function wishInWords({ caller, aim, warning }: Applicant, account: string, origins: readonly string[]): string {
  return `${clientInWords(caller.name)} wants to ${aim} signed in as you (account "${account}") on ${origins.join(', ')}. ${warning}`;
}

/** Never returns: it raises the request, or passes on the owner's "no" once. */
export async function raiseRequest(
  { services, caller, holderId }: Applicant,
  question: Omit<Question, 'client'>,
): Promise<never> {
  const topic = `${holderId} ${question.kind} ${question.topic}`;
  await passOnRefusal(services.db, await latestOnTopic(services.db, topic));
  const subject = { ...question.subject, draft_id: holderId };
  throw new WaitsForOwner(await services.requests.ask({ ...question, topic, subject, client: caller.name }));
}

/** One request for the secrets and the grant together. */
export function requestSecrets(
  applicant: Applicant,
  account: string,
  origins: string[],
  reason: string,
  plan?: AccountPlan,
): Promise<never> {
  const message = `${reason} ${secretsWanted(account, origins[0] ?? '')} That also agrees to this: ${wishInWords(applicant, account, origins)}`;
  return raiseRequest(applicant, {
    kind: 'secret',
    topic: `${account} ${origins}`,
    message,
    subject: { account, origins, plan },
  });
}

export function withOwnOrigin(account: Account | undefined, origins: readonly string[]): string[] {
  return unique([...(account ? [account.origin] : []), ...origins]);
}

async function requireGrant(applicant: Applicant, account: Account, origins: string[]): Promise<void> {
  const { services, caller, holderId } = applicant;
  const missing = await services.accounts.missingSecrets(account);
  if (missing.length > 0) {
    const reason = `The account "${account.name}" has no ${missing.join(' or ')} yet.`;
    await requestSecrets(applicant, account.name, origins, reason);
  }
  const granted = await grantedOrigins(services.db, holderId, account.id);
  const wanted = origins.filter((origin) => !granted.includes(origin));
  if (caller.isOwner || wanted.length === 0) return;
  await raiseRequest(applicant, {
    kind: 'grant',
    topic: `${account.id} ${wanted}`,
    message: wishInWords(applicant, account.name, wanted),
    subject: { account: account.name, origins: wanted },
  });
}

/** Returns the account to browse as, once the caller may visit every one of these origins in that way. */
export async function requireOrigins(
  applicant: Applicant,
  accountName: string | undefined,
  origins: readonly string[],
): Promise<Account | undefined> {
  const { services, caller, aim } = applicant;
  await services.sites.refuseForbidden(origins);
  if (caller.isOwner) await services.sites.allow(origins);
  if (accountName !== undefined) {
    const account = await services.accounts.get(accountName);
    await requireGrant(applicant, account, withOwnOrigin(account, origins));
    return account;
  }
  const areOpen = await Promise.all(origins.map((origin) => services.sites.isOpen(origin)));
  const closed = origins.filter((_origin, index) => !areOpen[index]);
  if (closed.length === 0) return undefined;
  const message = `${clientInWords(caller.name)} wants to open ${closed.join(', ')} to ${aim}. That is on this machine or your private network; once you allow it, agents may visit it without asking, but not signed in as you.`;
  return raiseRequest(applicant, { kind: 'origin', topic: String(closed), message, subject: { origins: closed } });
}
