import { z } from 'zod';
import { WbtError } from '../base/errors.js';
import { closed } from '../base/schema.js';
import { nameSchema } from '../definition/names.js';
import { stopping } from '../runs/stopping.js';
import { accountGrantsLike, endAccountGrants } from '../store/account-grants.js';
import { ownerOperation } from './operation.js';

/** List which client may run which WBT as an account that is not that WBT's own. */
export const listAccountGrants = ownerOperation({
  name: 'account_grants',
  input: closed({ name: nameSchema.optional() }),
  effect: 'reads',
  command: 'account grants',
  run: async ({ services }, { name }) => ({
    body: { grants: await accountGrantsLike(services.db, { account: name }) },
  }),
});

/** Take back an account's grants, or only those of one client or WBT, and stop the runs that went by them. */
export const revokeAccountGrants = ownerOperation({
  name: 'account_revoke',
  input: closed({ name: nameSchema, client: z.string().optional(), wbt: z.string().optional() }),
  effect: 'records',
  command: 'account revoke',
  async run({ services: { db, catalog, dispatcher } }, { name, client, wbt }) {
    const wanted = { account: name, client, wbt_id: wbt === undefined ? undefined : catalog.get(wbt).id };
    const revoked = await accountGrantsLike(db, wanted);
    if (revoked.length === 0)
      throw new WbtError('not_found', `"${name}" has no such grant.`, '"wbt account grants" shows those there are.');
    const change = (): Promise<void> => endAccountGrants(db, wanted);
    return { body: { revoked, ...(await stopping(dispatcher, ({ account }) => account === name, change)) } };
  },
});
