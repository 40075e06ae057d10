import { z } from 'zod';
import { requireAtComputer } from '../access/caller.js';
import { closed } from '../base/schema.js';
import { operation } from './operation.js';

const status = operation({
  name: 'webhook_status',
  description: "Give the webhook's address, and why its last delivery failed.",
  input: closed({}),
  effect: 'reads',
  who: 'owner',
  command: 'webhook',
  run: async ({ services: { webhook } }) => ({ body: { url: await webhook.url(), problem: webhook.problem } }),
});

const set = operation({
  name: 'webhook_set',
  description: 'Have new requests and finished runs posted to an address. Gives the secret that signs them, once.',
  input: closed({ url: z.string().trim().max(2000) }),
  effect: 'records',
  who: 'owner',
  command: 'webhook set',
  async run({ services, caller }, { url }) {
    requireAtComputer(caller);
    return { body: { url, secret: (await services.webhook.set(url)).reveal() } };
  },
});

const remove = operation({
  name: 'webhook_remove',
  description: 'Stop posting, and drop what has not been delivered.',
  input: closed({}),
  effect: 'records',
  who: 'owner',
  command: 'webhook remove',
  async run({ services }) {
    await services.webhook.remove();
    return { body: { removed: true } };
  },
});

export const WEBHOOK_OPERATIONS = [status, set, remove] as const;
