import { z } from 'zod';
import { checkSecrets } from '../accounts/accounts.js';
import { objectionToPassword } from '../accounts/tries.js';
import { WbtError } from '../base/errors.js';
import { closed } from '../base/schema.js';
import { unique } from '../base/text.js';
import { nameSchema } from '../definition/names.js';
import { formPage } from '../requests/secret-forms.js';
import { ownerOperation } from './operation.js';
import {
  accountFor,
  requestsMetBy,
  resumeWaitingWork,
  secretRequests,
  storeSecrets,
  withAccountLock,
} from './store-secrets.js';
import { workersOf } from './workers.js';

/** Say which origin an account's secrets would be stored for, and which requests that would answer. */
const secretDestination = ownerOperation({
  name: 'secret_destination',
  input: closed({ account: nameSchema }),
  effect: 'reads',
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

/** Store secrets for the origin that the owner was shown, and let what waited for them go on. */
const setSecrets = ownerOperation({
  name: 'secret_set',
  input: closed({
    account: nameSchema,
    origin: z.string(),
    username: z.string().min(1).max(4096).optional(),
    password: z.string().min(1).max(4096).optional(),
    totp: z.string().min(1).max(4096).optional(),
  }),
  effect: 'records',
  command: 'secret set',
  run: (call, { account: name, origin, ...given }) =>
    withAccountLock(name, async () => {
      const { services } = call;
      checkSecrets(given);
      const proposal = (await secretRequests(services, name)).findLast(
        ({ subject }) => subject.plan?.origin === origin,
      );
      const account = await accountFor(services, name, origin, proposal?.subject.plan);
      await storeSecrets(services, account, given);
      const missing = await services.accounts.missingSecrets(account);
      const isHeldBack = objectionToPassword(await services.accounts.get(name)) !== undefined;
      const met = missing.length > 0 || isHeldBack ? [] : await requestsMetBy(services, account);
      for (const request of met) await resumeWaitingWork(call, request, true);
      const granted = met
        .filter(({ subject }) => subject.draft_id)
        .map(({ client, subject }) => ({ client, origins: subject.origins ?? [] }));
      return { body: { account: name, origin, missing, answered: met.map(({ id }) => id), granted } };
    }),
});

const secretForm = ownerOperation({
  name: 'secret_form',
  effect: 'records',
  command: 'secret form',
  async run({ services }) {
    return { body: { html: formPage({ publicKey: await services.vault.publicKey() }) } };
  },
});

const rotateKey = ownerOperation({
  name: 'secret_rotate',
  input: closed({ key_is_lost: z.boolean().default(false) }),
  effect: 'records',
  command: 'secret rotate',
  async run({ services }, { key_is_lost }) {
    if ((await workersOf(services)).length > 0) {
      const next = 'Stop them, rotate, and give them the new key with "wbt worker key FILE".';
      throw new WbtError('conflict', 'Workers are using the key. Nothing was changed.', next);
    }
    const { key, reencrypted, deleted, isSealingKeyNew } = await services.vault.rotate(key_is_lost);
    await services.forms.refresh();
    const old_keys_left = (key.unused ?? []).map(({ id }) => `vault-${id}`);
    return { body: { key_store: key.store, reencrypted, deleted, kept_forms_work: !isSealingKeyNew, old_keys_left } };
  },
});

export const SECRET_OPERATIONS = [secretDestination, setSecrets, secretForm, rotateKey] as const;
