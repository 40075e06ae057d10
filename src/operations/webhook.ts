import { z } from 'zod';
import { requireAtComputer } from '../access/caller.js';
import { closed } from '../base/schema.js';
import { ownerOperation } from './operation.js';

const status = ownerOperation({
  name: 'webhook_status',
  effect: 'reads',
  command: 'webhook',
  run: async ({ services: { webhook } }) => ({ body: { url: await webhook.url(), problem: webhook.problem } }),
});

/** Have new requests and finished runs posted to an address. Gives the secret that signs them, once. */
const set = ownerOperation({
  name: 'webhook_set',
  input: closed({ url: z.string().trim().max(2000) }),
  effect: 'records',
  command: 'webhook set',
  async run({ services, caller }, { url }) {
    requireAtComputer(caller);
    return { body: { url, secret: (await services.webhook.set(url)).reveal() } };
  },
});

const remove = ownerOperation({
  name: 'webhook_remove',
  effect: 'records',
  command: 'webhook remove',
  async run({ services }) {
    await services.webhook.remove();
    return { body: { removed: true } };
  },
});

export const WEBHOOK_OPERATIONS = [status, set, remove] as const;
