import { clientInWords, OWNER } from '../access/caller.js';
import { homesOf, siteOf } from '../accounts/accounts.js';
import { type Definition, originsOf } from '../definition/definition.js';
import type { FieldError } from '../definition/parameters.js';
import type { Question } from '../requests/requests.js';
import { accountGrantsLike } from '../store/account-grants.js';
import type { Db } from '../store/database.js';
import type { Run } from '../store/runs.js';
import type { RunServices } from './services.js';

/** Running a WBT as an account that is not its own. */

async function objectionToAccount(
  { accounts }: RunServices,
  definition: Definition,
  name: string,
): Promise<string | undefined> {
  const [site] = originsOf(definition);
  if (site === undefined) return `${definition.name} only uses other WBTs, and each of those keeps its own account.`;
  const other = await accounts.find(name);
  if (!other) return `There is no account "${name}". The owner adds one with "wbt account add".`;
  const own = definition.account === undefined ? undefined : await accounts.find(definition.account);
  // Accounts of two sites can begin their sign-in at one address, so what counts is where it leads.
  const home = homesOf(other).at(-1) ?? siteOf(other);
  const isOfSite = home === site || (own !== undefined && homesOf(own).includes(home));
  return isOfSite ? undefined : `"${name}" is an account of ${home}, and ${definition.name} works on ${site}.`;
}

export async function accountErrors(
  services: RunServices,
  definition: Definition,
  account: string | null,
): Promise<FieldError[]> {
  const message = account === null ? undefined : await objectionToAccount(services, definition, account);
  return message === undefined ? [] : [{ field: 'account', message }];
}

export async function lacksGrant(db: Db, { client, wbt_id, account }: Run): Promise<boolean> {
  if (account === null || client === OWNER.name) return false;
  return (await accountGrantsLike(db, { client, wbt_id, account })).length === 0;
}

/** All the runs that need one grant wait for one request. */
export function grantQuestion({ id, client, wbt, wbt_id, account, site }: Run): Question {
  return {
    kind: 'grant',
    topic: JSON.stringify([client, wbt_id, account]),
    client,
    message: `${clientInWords(client)} wants to run ${wbt} on ${site} as "${account}", which is not that tool's own account. A yes holds for its later runs of ${wbt} too, until you take it back with "wbt account revoke ${account}" or on the account's page.`,
    subject: { run_id: id, wbt, wbt_id, account: account ?? undefined, origins: [site] },
  };
}
