import { z } from 'zod';
import { DEFAULT_RIGHTS } from '../access/caller.js';
import { closed } from '../base/schema.js';
import { stoppingClient } from '../runs/stopping.js';
import { RIGHTS } from '../store/records.js';
import { ownerOperation } from './operation.js';

const name = z
  .string()
  .regex(/^[\w.-]{1,40}$/, 'A client name is up to 40 letters, digits, dots, dashes and underscores.');
const rights = z.array(z.enum(RIGHTS));

export const createToken = ownerOperation({
  name: 'token_create',
  input: closed({ name, rights: rights.optional() }),
  effect: 'records',
  command: 'token create',
  async run({ services }, { name, rights = DEFAULT_RIGHTS }) {
    return { body: { name, rights, token: await services.clients.create(name, rights) } };
  },
});

export const listTokens = ownerOperation({
  name: 'token_list',
  effect: 'reads',
  command: 'token list',
  run: async ({ services }) => ({ body: { clients: await services.clients.list() } }),
});

export const setRights = ownerOperation({
  name: 'token_rights',
  input: closed({ name, rights }),
  effect: 'records',
  command: 'token rights',
  async run({ services }, args) {
    const change = (): Promise<void> => services.clients.setRights(args.name, args.rights);
    return { body: { ...args, ...(await stoppingClient(services.dispatcher, args.name, change)) } };
  },
});

export const revokeToken = ownerOperation({
  name: 'token_revoke',
  input: closed({ name }),
  effect: 'records',
  command: 'token revoke',
  async run({ services }, args) {
    const stopped = await stoppingClient(services.dispatcher, args.name, () => services.clients.revoke(args.name));
    return { body: { ...args, revoked: true, ...stopped } };
  },
});
