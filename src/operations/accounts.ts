import { z } from 'zod';
import { signInOrigin } from '../accounts/accounts.js';
import { forgetWait } from '../accounts/site-wait.js';
import { WbtError } from '../base/errors.js';
import { closed } from '../base/schema.js';
import { nameSchema } from '../definition/names.js';
import { withFindings } from '../engine/sign-in/opening.js';
import { cancelWaiting } from '../runs/cancellation.js';
import { type Account, deleteAccount, secretNames } from '../store/accounts.js';
import { BROWSER_CHOICES } from '../store/records.js';
import type { OwnerRequest } from '../store/requests.js';
import { type Run, unfinishedRuns } from '../store/runs.js';
import { type Call, ownerOperation } from './operation.js';
import { deadlineFor } from './runs.js';
import { requestsMetBy, resumeWaitingWork, secretRequests, withAccountLock } from './store-secrets.js';

const box = z.string().trim().min(1).max(500).optional();

export const addAccount = ownerOperation({
  name: 'account_add',
  input: closed({
    name: nameSchema,
    url: z.string(),
    username_field: box,
    password_field: box,
    remember_field: box,
    code_field: box,
    password_origin: z.string().optional(),
    browser: z.enum(BROWSER_CHOICES).optional(),
    by_hand: z.boolean().optional(),
    allow_http: z.boolean().optional(),
  }),
  effect: 'records',
  command: 'account add',
  async run({ services }, { name, allow_http, browser, by_hand, password_origin, ...recipe }) {
    const { accounts, ownerLogins, sites } = services;
    const site = signInOrigin(recipe.url, allow_http);
    const told = password_origin && signInOrigin(password_origin, allow_http, 'password_origin');
    const needsNoForm = by_hand || browser === 'own';
    await sites.allow([site]);
    const earlier = await accounts.find(name);
    const found = needsNoForm ? undefined : await ownerLogins.find(recipe, site);
    // Where the password goes can be out of an anonymous visitor's sight, and then what is known stands.
    const seen = found?.labels.password_field !== undefined || found?.way === 'http_auth' ? found.origin : undefined;
    if (told && seen && told !== seen) {
      const message = `The password is asked for at ${seen}, so one for ${told} would never be used. Nothing was changed.`;
      throw new WbtError('invalid_arguments', message, 'Leave out the address that asks for the password.');
    }
    const hasPassword = earlier !== undefined && (await secretNames(services.db, earlier.id)).includes('password');
    const origin = (told || seen) ?? earlier?.origin ?? found?.origin ?? site;
    const account = await accounts.put(name, {
      sign_in: found ? withFindings(recipe, found) : recipe,
      origin,
      origins: [...(earlier?.origins ?? []), ...(found?.origins ?? [])],
      browser,
      by_hand: needsNoForm || (found?.way === 'by_hand' && !hasPassword),
      allow_http,
    });
    return {
      body: { ...(await accounts.summaryOf(account)), way: found?.way ?? 'by_hand', found: found?.labels ?? {} },
    };
  },
});

/** An account that an agent has proposed comes to be when the owner signs in to it. */
async function accountToSignIn({ services }: Call, name: string): Promise<Account> {
  const plans = (await secretRequests(services, name)).flatMap(({ subject }) => subject.plan ?? []);
  const [plan] = plans;
  const isProposed =
    plan && plans.every(({ origin }) => origin === plan.origin) && !(await services.accounts.find(name));
  if (!isProposed) return services.accounts.get(name);
  await services.sites.allow([signInOrigin(plan.sign_in.url)]);
  return services.accounts.put(name, plan);
}

/** Sign in now, in a window if there is a desktop, and save the login. With "follow", wait for the sign-in that is under way. */
export const loginAccount = ownerOperation({
  name: 'account_login',
  input: closed({
    name: nameSchema,
    by_hand: z.boolean().optional(),
    follow: z.boolean().optional(),
    known_request: z.string().optional(),
  }),
  effect: 'records',
  command: 'account login',
  async run(call, { name, by_hand = false, follow, known_request }) {
    const { accounts, ownerLogins, requests } = call.services;
    if (!follow) {
      const account = await accountToSignIn(call, name);
      const isByHand = by_hand || (await accounts.missingSecrets(account)).length > 0;
      await ownerLogins.begin(account, isByHand, async () => {
        for (const request of await requestsMetBy(call.services, account)) await resumeWaitingWork(call, request, true);
      });
    }
    const { message, request, isInWindow } = await ownerLogins.follow(name, deadlineFor(call), known_request);
    const progress = {
      done: message !== undefined,
      message,
      request: request && requests.viewOf(request),
      in_window: isInWindow,
    };
    return { body: { ...(await accounts.summaryOf(await accounts.get(name))), ...progress } };
  },
});

export const listAccounts = ownerOperation({
  name: 'account_list',
  effect: 'reads',
  command: 'account list',
  async run({ services: { accounts } }) {
    return {
      body: { accounts: await Promise.all((await accounts.all()).map((account) => accounts.summaryOf(account))) },
    };
  },
});

/** Ends all that waits for an account, or would come to: nobody could answer for it any more. */
async function endWorkOf({ services, caller }: Call, name: string, wbtIds: readonly string[]): Promise<void> {
  const { db, dispatcher, ownerLogins, requests } = services;
  const message = `The account "${name}" was removed.`;
  const isOwn = ({ subject }: OwnerRequest): boolean => subject.account === name;
  const requestIds = (await requests.pending()).filter(isOwn).map(({ id }) => id);
  const goesByIt = ({ wbt_id, account }: Run): boolean =>
    account === null ? wbtIds.includes(wbt_id) : account === name;
  await cancelWaiting(dispatcher, caller.name, (run) =>
    goesByIt(run) || requestIds.includes(run.request_id ?? '') ? { message } : undefined,
  );
  for (const run of await unfinishedRuns(db))
    if (goesByIt(run) && run.status === 'running' && run.writes.length === 0) dispatcher.abort(run.id, message);
  await ownerLogins.end(name, message);
  await requests.withdraw(isOwn);
  await forgetWait(db, name);
}

export const removeAccount = ownerOperation({
  name: 'account_remove',
  input: closed({ name: nameSchema }),
  effect: 'records',
  command: 'account remove',
  run: (call, { name }) =>
    withAccountLock(name, async () => {
      const { db, accounts, catalog } = call.services;
      await deleteAccount(db, (await accounts.get(name)).id);
      const users = catalog.all().filter(({ definition }) => definition.account === name);
      await endWorkOf(
        call,
        name,
        users.map(({ id }) => id),
      );
      return { body: { name, removed: true, used_by: users.map((wbt) => wbt.name) } };
    }),
});
