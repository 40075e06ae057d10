import { type Caller, OWNER } from '../../access/caller.js';
import { homesOf } from '../../accounts/accounts.js';
import { WbtError } from '../../base/errors.js';
import { originOf } from '../../base/origin.js';
import { quote, quoteAll } from '../../base/text.js';
import { urlProblem } from '../../definition/rules.js';
import type { Db } from '../../store/database.js';
import { type Run, runsOfProblem } from '../../store/runs.js';
import { allShares, putShare, type Share, shareOf } from '../../store/shared-sites.js';
import type { RunServices } from '../services.js';
import { SITE_CALL } from './call.js';

/** Which sites the owner shares, and with whom. */

export interface Sharing {
  url: string;
  /** False for no sign-in. Left out, it is the site's only account, if it has one. */
  account?: string | false;
  clients?: string[];
}

type Asker = Pick<Caller, 'name' | 'isOwner'>;

export async function sharesFor(db: Db, { name, isOwner }: Asker): Promise<Share[]> {
  return (await allShares(db)).filter(({ clients }) => isOwner || (clients?.includes(name) ?? true));
}

/** A site that is shared with others only is answered like one that is not shared at all. */
export async function requireShare(db: Db, asker: Asker, site: string): Promise<Share> {
  const shares = await sharesFor(db, asker);
  const wanted = site.trim();
  const share = shares.find(
    ({ origin }) => origin === originOf(wanted) || new URL(origin).host === wanted.toLowerCase(),
  );
  if (share) return share;
  const next = asker.isOwner
    ? '"wbt site" lists the shared sites, and "wbt site share URL" adds one.'
    : 'wbt_list_site_tools shows those that are. Only the owner can share another, with "wbt site share URL".';
  throw new WbtError('not_found', `${quote(site)} is not a shared site.`, next);
}

export function shareOfRun(db: Db, { client, site }: Run): Promise<Share> {
  return requireShare(db, { name: client, isOwner: client === OWNER.name }, site);
}

/** Whether a problem holds another client's calls of a site that is not shared with this one. */
export async function isHiddenFrom(db: Db, asker: Asker, problemId: string): Promise<boolean> {
  const calls = (await runsOfProblem(db, problemId)).filter(
    ({ wbt_id, client }) => wbt_id === SITE_CALL && client !== asker.name,
  );
  if (asker.isOwner || calls.length === 0) return false;
  const shares = await sharesFor(db, asker);
  return calls.some(({ site }) => !shares.some(({ origin }) => origin === site));
}

async function accountFor(
  { accounts }: RunServices,
  origin: string,
  wished: Sharing['account'],
): Promise<string | null> {
  if (wished === false) return null;
  const fitting = (await accounts.all()).filter((account) => homesOf(account).includes(origin)).map(({ name }) => name);
  if (wished === undefined && fitting.length <= 1) return fitting[0] ?? null;
  if (wished === undefined)
    throw new WbtError('invalid_arguments', `${origin} has the accounts ${quoteAll(fitting)}.`, 'Name the one to use.');
  if (fitting.includes((await accounts.get(wished)).name)) return wished;
  throw new WbtError('invalid_arguments', `The account "${wished}" is not one of ${origin}.`, 'Name another, or none.');
}

/** Sharing a site again keeps what is not said anew. What was always allowed for one account is not for another. */
export async function share(services: RunServices, { url, account: wished, clients }: Sharing): Promise<Share> {
  const origin = originOf(url);
  const problem = urlProblem(url);
  if (problem || !origin) throw new WbtError('invalid_arguments', `url: ${problem}`);
  await services.sites.refuseForbidden([origin]);
  const earlier = await shareOf(services.db, origin);
  const account = earlier && wished === undefined ? earlier.account : await accountFor(services, origin, wished);
  await services.sites.allow([origin]);
  const named = clients ?? earlier?.clients ?? [];
  const always = earlier?.account === account ? earlier.always : [];
  const made: Share = { origin, url, account, clients: named.length > 0 ? named : null, always };
  await putShare(services.db, made);
  return made;
}
