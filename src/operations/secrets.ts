import { z } from 'zod';
import { SECRET_NAMES } from '../accounts/accounts.js';
import { WbtError } from '../base/errors.js';
import { closed } from '../base/schema.js';
import { Secret } from '../base/secret.js';
import { unique } from '../base/text.js';
import { nameSchema } from '../definition/names.js';
import { resumeRuns } from '../runs/decisions.js';
import type { Account } from '../store/accounts.js';
import type { OwnerRequest } from '../store/requests.js';
import { type Call, operation, type Services } from './operation.js';
import { permit } from './requests.js';

export async function secretRequests({ requests }: Services, account: string): Promise<OwnerRequest[]> {
  return (await requests.pending()).filter(({ kind, subject }) => kind === 'secret' && subject.account === account);
}

/** An account that an agent has proposed comes to be when the owner gives it a secret. */
async function accountFor({ services }: Call, name: string, origin: string): Promise<Account> {
  const plan = (await secretRequests(services, name)).findLast(({ subject }) => subject.plan?.origin === origin)
    ?.subject.plan;
  const earlier = await services.accounts.find(name);
  const account = plan && earlier?.origin !== origin ? await services.accounts.put(name, plan) : earlier;
  if (account?.origin === origin) return account;
  throw new WbtError('conflict', `The account "${name}" is not for ${origin}. Nothing was stored.`);
}

export const secretDestination = operation({
  name: 'secret_destination',
  description: "Say which origin an account's secrets would be stored for, and which requests that would answer.",
  input: closed({ account: nameSchema }),
  effect: 'reads',
  who: 'owner',
  command: 'secret set',
  async run({ services }, { account }) {
    const waiting = await secretRequests(services, account);
    const proposed = unique(waiting.flatMap(({ subject }) => subject.origins?.[0] ?? []));
    const existing = await services.accounts.find(account);
    if (!existing && proposed.length > 1) {
      throw new WbtError(
        'conflict',
        `"${account}" is proposed for several sites: ${proposed.join(', ')}.`,
        'Answer the right one with "wbt answer ID".',
      );
    }
    return { body: { origin: existing?.origin ?? proposed[0] ?? (await services.accounts.get(account)).origin } };
  },
});

export const setSecrets = operation({
  name: 'secret_set',
  description: 'Store secrets for the origin that the owner was shown, and let what waited for them go on.',
  input: closed({
    account: nameSchema,
    origin: z.string(),
    username: z.string().min(1).max(4096).optional(),
    password: z.string().min(1).max(4096).optional(),
    totp: z.string().min(1).max(4096).optional(),
  }),
  effect: 'records',
  who: 'owner',
  command: 'secret set',
  async run(call, { account: name, origin, ...given }) {
    const { services, caller } = call;
    const account = await accountFor(call, name, origin);
    for (const secret of SECRET_NAMES) {
      const value = given[secret];
      if (value !== undefined) await services.accounts.setSecret(account, secret, new Secret(value));
    }
    const missing = await services.accounts.missingSecrets(account);
    const met =
      missing.length > 0
        ? []
        : (await secretRequests(services, name)).filter(({ subject }) => subject.origins?.[0] === origin);
    for (const request of met)
      await (request.subject.draft_id ? permit(call, request) : resumeRuns(services.dispatcher, request, caller));
    const granted = met
      .filter(({ subject }) => subject.draft_id)
      .map(({ client, subject }) => ({ client, origins: subject.origins ?? [] }));
    return { body: { account: name, origin, missing, answered: met.map(({ id }) => id), granted } };
  },
});

export const SECRET_OPERATIONS = [secretDestination, setSecrets] as const;
