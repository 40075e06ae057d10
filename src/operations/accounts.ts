import { z } from 'zod';
import { signInOrigin } from '../accounts/accounts.js';
import { Presence } from '../accounts/presence.js';
import { WbtError } from '../base/errors.js';
import { closed } from '../base/schema.js';
import { nameSchema } from '../definition/names.js';
import { asFailure } from '../engine/failure.js';
import { uploadsOf } from '../runs/admission.js';
import { resumeRuns } from '../runs/decisions.js';
import { type Account, deleteAccount } from '../store/accounts.js';
import { operation, type Services } from './operation.js';
import { secretRequests } from './secrets.js';

const named = closed({ name: nameSchema });
const box = z.string().min(1).optional();

async function visiting<T>(
  services: Services,
  origin: string,
  account: Account | undefined,
  task: (presence: Presence) => Promise<T>,
): Promise<T> {
  const purpose = {
    account,
    bounds: services.sites.bounds(() => [origin]),
    uploadPath: uploadsOf(services, true),
    wantsWindow: services.settings().window === 'always',
  };
  const presence = await Presence.begin(services, purpose);
  try {
    return await task(presence);
  } catch (error) {
    if (error instanceof WbtError) throw error;
    const { message, details } = asFailure(error);
    const fields = details.nearest?.length ? ` It has: ${details.nearest.join(', ')}.` : '';
    const next = details.origin ? 'Give the address of the page with the sign-in form itself.' : undefined;
    throw new WbtError('sign_in_failed', presence.visit.redactor.clean(message + fields), next);
  } finally {
    await presence.end(false);
  }
}

export const addAccount = operation({
  name: 'account_add',
  description: 'Add an account, once its sign-in form has been found.',
  input: closed({
    name: nameSchema,
    url: z.string(),
    username_field: box,
    password_field: box,
    remember_field: box,
    allow_http: z.boolean().optional(),
  }),
  effect: 'records',
  who: 'owner',
  command: 'account add',
  async run({ services }, { name, allow_http, ...recipe }) {
    const origin = signInOrigin(recipe.url, allow_http);
    await services.sites.allow([origin]);
    const { username, password, remember } = await visiting(services, origin, undefined, (presence) =>
      presence.findForm(recipe),
    );
    const account = await services.accounts.put(name, { sign_in: recipe, origin, origins: [], allow_http });
    const found = { username_field: username?.label, password_field: password?.label, remember_field: remember?.label };
    return { body: { ...(await services.accounts.summaryOf(account)), found } };
  },
});

export const loginAccount = operation({
  name: 'account_login',
  description: 'Sign in now with the stored secrets, and save the login.',
  input: named,
  effect: 'records',
  who: 'owner',
  command: 'account login',
  async run(call, { name }) {
    const { services } = call;
    const account = await services.accounts.get(name);
    const message = await visiting(services, account.origin, account, (presence) =>
      presence.signInAfresh(account.sign_in),
    );
    for (const request of await secretRequests(services, name))
      if (!request.subject.draft_id) await resumeRuns(services.dispatcher, request, call.caller);
    return { body: { ...(await services.accounts.summaryOf(await services.accounts.get(name))), message } };
  },
});

export const listAccounts = operation({
  name: 'account_list',
  description: 'List the accounts and the state of each.',
  input: closed({}),
  effect: 'reads',
  who: 'owner',
  command: 'account list',
  async run({ services: { accounts } }) {
    return {
      body: { accounts: await Promise.all((await accounts.all()).map((account) => accounts.summaryOf(account))) },
    };
  },
});

export const removeAccount = operation({
  name: 'account_remove',
  description: 'Remove an account with its secrets and its saved login.',
  input: named,
  effect: 'records',
  who: 'owner',
  command: 'account remove',
  async run({ services }, { name }) {
    await deleteAccount(services.db, (await services.accounts.get(name)).id);
    const used_by = services.catalog
      .all()
      .filter(({ definition }) => definition.account === name)
      .map((wbt) => wbt.name);
    return { body: { name, removed: true, used_by } };
  },
});
