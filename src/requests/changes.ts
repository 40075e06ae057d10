import { type Caller, clientInWords } from '../access/caller.js';
import { WbtError } from '../base/errors.js';
import { newWbtId } from '../base/ids.js';
import type { Catalog, TransactionHook } from '../catalog/catalog.js';
import { definitionInWords } from '../catalog/describe.js';
import { type CatalogServices, requireRevertible, revertTo } from '../catalog/revisions.js';
import { removalWarning, usersInWords } from '../catalog/users.js';
import type { CatalogChange } from '../store/records.js';
import { latestOnTopic, type OwnerRequest } from '../store/requests.js';
import type { Wbt } from '../store/wbts.js';
import { passOnRefusal, type Requests } from './requests.js';

/** Changes to the catalog that an agent asks for, and the owner's approval carries out. */

interface Services extends CatalogServices {
  requests: Requests;
}

async function changeInWords(services: Services, wbt: Wbt, change: CatalogChange): Promise<string> {
  const { catalog } = services;
  if (change.action === 'remove') {
    const wish = `remove ${wbt.name}: ${wbt.definition.description.replace(/\s+/g, ' ')}`;
    return [wish, removalWarning(catalog, wbt.name)].filter(Boolean).join('\n');
  }
  const { definition, untested } = await requireRevertible(services, wbt, change.revision);
  const caution = untested ? '\nNot all of it was tried, so it stays supervised until a run succeeds.' : '';
  const effects = usersInWords(catalog, definition, wbt.name);
  const words = [definitionInWords(definition, wbt.definition, catalog), ...effects].join('\n');
  return `restore revision ${change.revision} of ${wbt.name}, in place of revision ${wbt.revision}.\n${words}${caution}`;
}

/** False once the name is another WBT's or a later revision is there: the same call is then a new wish. */
function stillHolds(catalog: Catalog, nameOrId: string, { subject }: OwnerRequest): boolean {
  const { wbt_id = '', revision = 0, change } = subject;
  if ((catalog.find(nameOrId)?.id ?? wbt_id) !== wbt_id) return false;
  return change?.action === 'remove' || catalog.find(wbt_id)?.revision === revision + 1;
}

function isOutdated(catalog: Catalog, { kind, subject }: OwnerRequest): boolean {
  return kind === 'change' && catalog.find(subject.wbt_id ?? '')?.revision !== subject.revision;
}

export function withdrawOutdatedChanges({ catalog, requests }: Services): Promise<void> {
  return requests.withdraw((request) => isOutdated(catalog, request));
}

/** Gives the request that waits, or the approved one if the change has been made. */
export async function askForChange(
  services: Services,
  caller: Caller,
  nameOrId: string,
  change: CatalogChange,
): Promise<OwnerRequest> {
  const { db, catalog, requests } = services;
  // By the caller's own word for the WBT, which may name nothing once the change is made.
  const topic = JSON.stringify(['change', caller.name, nameOrId, change]);
  const earlier = await latestOnTopic(db, topic);
  if (earlier?.status === 'approved' && stillHolds(catalog, nameOrId, earlier)) return earlier;
  await passOnRefusal(db, earlier);
  await withdrawOutdatedChanges(services);
  const wbt = catalog.get(nameOrId);
  const message = `${clientInWords(caller.name)} wants to ${await changeInWords(services, wbt, change)}`;
  const subject = { wbt: wbt.name, wbt_id: wbt.id, revision: wbt.revision, change };
  return requests.ask({ kind: 'change', topic, client: caller.name, message, subject });
}

/** An approval holds for the revision that the owner was told about, and no other. */
export function closeChange({ catalog, requests }: Services, request: OwnerRequest, caller: Caller): TransactionHook {
  return async (db) => {
    const { wbt } = request.subject;
    if (isOutdated(catalog, request))
      throw new WbtError('conflict', `${wbt} has changed since this was asked.`, 'The agent must ask again.');
    await requests.close(db, request, 'approved', caller.name);
  };
}

export async function approveChange(services: Services, request: OwnerRequest, caller: Caller): Promise<void> {
  const { catalog } = services;
  const { wbt_id = '', change } = request.subject;
  const close = closeChange(services, request, caller);
  if (change?.action === 'remove') await catalog.remove(wbt_id, close);
  if (change?.action === 'revert')
    await revertTo(services, catalog.get(wbt_id), change.revision, request.client, close);
  if (change?.action !== 'publish') return;
  const fresh = { id: newWbtId(), learnt: {}, patterns: {}, untested: false };
  await catalog.publish({ ...fresh, definition: change.definition, author: request.client, alongside: close });
}
