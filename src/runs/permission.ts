import { type Caller, clientInWords } from '../access/caller.js';
import { homesOf, type NeedsSecret } from '../accounts/accounts.js';
import { secretsWanted } from '../accounts/secret-request.js';
import { WbtError } from '../base/errors.js';
import { unique } from '../base/text.js';
import { howToPassOn } from '../requests/advice.js';
import { passOnRefusal, type Question, type RequestView } from '../requests/requests.js';
import type { Account } from '../store/accounts.js';
import type { Db } from '../store/database.js';
import { type DraftRow, touchDraft } from '../store/drafts.js';
import { endGrants, grantedOrigins } from '../store/permissions.js';
import type { AccountPlan } from '../store/records.js';
import { latestOnTopic, type OwnerRequest } from '../store/requests.js';
import type { RunServices } from './services.js';

/** A caller who wants to browse, and what the owner is told about it. */
export interface Requester {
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

export function howToAnswer(request: RequestView): string {
  return `${howToPassOn(request)} Once it is answered, repeat this same call.`;
}

function wishInWords({ caller, aim, warning }: Requester, account: string, origins: readonly string[]): string {
  return `${clientInWords(caller.name)} wants to ${aim} signed in as you (account "${account}") on ${origins.join(', ')}. ${warning}`;
}

/** Never returns: it raises the request, or passes on the owner's "no" once. */
export async function raiseRequest(
  { services, caller, holderId }: Requester,
  question: Omit<Question, 'client'>,
): Promise<never> {
  const topic = `${holderId} ${question.kind} ${question.topic}`;
  await passOnRefusal(services.db, await latestOnTopic(services.db, topic));
  const subject = { ...question.subject, draft_id: holderId };
  throw new WaitsForOwner(await services.requests.ask({ ...question, topic, subject, client: caller.name }));
}

/** One request for the secrets, the origins of the sign-in and the grant together. */
export function requestSecrets(
  requester: Requester,
  account: Pick<Account, 'name' | 'origin'>,
  origins: string[],
  reason: string,
  { plan, screenshot, hasUsername }: NeedsSecret['extra'] = {},
): Promise<never> {
  const { name } = account;
  const origin = plan?.origin ?? account.origin;
  const others = plan?.origins.filter((other) => other !== origin && !origins.includes(other)) ?? [];
  const through = others.length > 0 ? ` The sign-in also passes through ${others.join(', ')}.` : '';
  const grant = requester.caller.isOwner ? '' : ` That also agrees to this: ${wishInWords(requester, name, origins)}`;
  const message = `${reason} ${secretsWanted(origin, hasUsername)}${through}${grant}`;
  const subject = { account: name, origins: unique([origin, ...origins]), plan };
  return raiseRequest(requester, { kind: 'secret', topic: `${name} ${subject.origins}`, message, subject, screenshot });
}

/** One request for the grant and for an account that needs no secret, or is to change its browser. */
export async function requestAccount(
  requester: Requester,
  name: string,
  origins: string[],
  plan: AccountPlan,
): Promise<void> {
  if (requester.caller.isOwner) return void (await requester.services.accounts.put(name, plan));
  const how =
    plan.browser === 'own' ? 'run in your own Chrome, with the logins that it has' : "run in WBT's own browser";
  const hand = plan.by_hand ? ' When the site asks for a sign-in, you do it by hand.' : '';
  const message = `${wishInWords(requester, name, origins)} From now on, every WBT of that account would ${how}.${hand}`;
  const subject = { account: name, origins, plan };
  return raiseRequest(requester, { kind: 'grant', topic: `${name} ${plan.browser} ${origins}`, message, subject });
}

export function withOwnOrigin(account: Account | undefined, origins: readonly string[]): string[] {
  return unique([...(account ? homesOf(account) : []), ...origins]);
}

/** An account at a provider opens far more than the one site that it was given for. */
function refuseProvider(account: Account, origins: readonly string[]): void {
  if (homesOf(account).includes(account.origin) || !origins.includes(account.origin)) return;
  const message = `${account.origin} is where "${account.name}" signs in, and no WBT of that account may act there.`;
  throw new WbtError('forbidden', message, 'A chore on that site needs an account of its own.');
}

async function requireGrant(requester: Requester, account: Account, origins: string[]): Promise<void> {
  const { services, caller, holderId } = requester;
  const missing = await services.accounts.missingSecrets(account);
  if (missing.length > 0) {
    const reason = `The account "${account.name}" has no ${missing.join(' or ')} yet.`;
    await requestSecrets(requester, account, origins, reason);
  }
  const granted = await grantedOrigins(services.db, holderId, account.id);
  const wanted = origins.filter((origin) => !granted.includes(origin));
  if (caller.isOwner || wanted.length === 0) return;
  await raiseRequest(requester, {
    kind: 'grant',
    topic: `${account.id} ${wanted}`,
    message: wishInWords(requester, account.name, wanted),
    subject: { account: account.name, origins: wanted },
  });
}

/** Returns the account to browse as, once the caller may visit every one of these origins in that way. */
export async function requireOrigins(
  requester: Requester,
  accountName: string | undefined,
  origins: readonly string[],
): Promise<Account | undefined> {
  const { services, caller, aim } = requester;
  await services.sites.refuseForbidden(origins);
  if (caller.isOwner) await services.sites.allow(origins);
  if (accountName !== undefined) {
    const account = await services.accounts.get(accountName);
    refuseProvider(account, origins);
    await requireGrant(requester, account, withOwnOrigin(account, origins));
    return account;
  }
  const areOpen = await Promise.all(origins.map((origin) => services.sites.isOpen(origin)));
  const closed = origins.filter((_origin, index) => !areOpen[index]);
  if (closed.length === 0) return undefined;
  const message = `${clientInWords(caller.name)} wants to open ${closed.join(', ')} to ${aim}. That is on this machine or your private network; once you allow it, agents may visit it without asking, but not signed in as you.`;
  return raiseRequest(requester, { kind: 'origin', topic: String(closed), message, subject: { origins: closed } });
}
