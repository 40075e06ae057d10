import type { GivenSecrets } from '../accounts/accounts.js';
import { WbtError } from '../base/errors.js';
import { KeyedQueue } from '../base/keyed-queue.js';
import { resumeRuns } from '../runs/approvals.js';
import type { Account } from '../store/accounts.js';
import { endProvisionalGrants } from '../store/permissions.js';
import type { AccountPlan } from '../store/records.js';
import type { OwnerRequest } from '../store/requests.js';
import { permit } from './answers.js';
import type { Call, Services } from './operation.js';

/** Storing an account's secrets, however they came, and letting what waited for them go on. */

const queue = new KeyedQueue();

/** Two answers for one account never interleave, so each is judged by what the other has left. */
export function withAccountLock<T>(account: string, task: () => Promise<T>): Promise<T> {
  return queue.run(account, task);
}

export async function secretRequests({ requests }: Services, account: string): Promise<OwnerRequest[]> {
  return (await requests.pending()).filter(({ kind, subject }) => kind === 'secret' && subject.account === account);
}

export async function requestsMetBy(services: Services, { name, origin }: Account): Promise<OwnerRequest[]> {
  return (await secretRequests(services, name)).filter(({ subject }) => subject.origins?.[0] === origin);
}

/** An account that was proposed comes to be, or moves to another origin, when it is given a secret. */
export async function accountFor(
  { accounts, vault }: Services,
  name: string,
  origin: string,
  plan: AccountPlan | undefined,
): Promise<Account> {
  const earlier = await accounts.find(name);
  if (earlier?.origin === origin) return earlier;
  if (plan?.origin !== origin)
    throw new WbtError('conflict', `The account "${name}" is not for ${origin}. Nothing was stored.`);
  // Moving an account drops its secrets, so a missing key must show first.
  await vault.key();
  return accounts.put(name, plan);
}

export async function storeSecrets(
  { db, accounts, vault }: Services,
  account: Account,
  given: GivenSecrets,
): Promise<void> {
  await vault.key();
  // Whoever was let in with the earlier secrets must at no moment have the use of these.
  await endProvisionalGrants(db, account.id);
  await accounts.setSecrets(account, given);
}

/** `isAgreed`: the owner has seen this request, and so agrees to its origins and its grant. */
export async function resumeWaitingWork(call: Call, request: OwnerRequest, isAgreed: boolean): Promise<void> {
  const { services, caller } = call;
  const { draft_id, plan, origins = [] } = request.subject;
  if (isAgreed && draft_id) return permit(call, request);
  if (isAgreed && plan) await services.sites.allow(origins);
  await resumeRuns(services.dispatcher, request, caller);
  services.requests.changed.emit();
}
