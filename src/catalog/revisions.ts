import { WbtError } from '../base/errors.js';
import type { Definition } from '../definition/definition.js';
import type { Db } from '../store/database.js';
import { type Revision, revisionRow, type Wbt } from '../store/wbts.js';
import type { Catalog, TransactionHook } from './catalog.js';

export interface CatalogServices {
  db: Db;
  catalog: Catalog;
}

export async function requireRevision(db: Db, wbt: Wbt, number: number): Promise<Revision> {
  const revision = number <= wbt.revision ? await revisionRow(db, wbt.id, number) : undefined;
  if (revision) return revision;
  throw new WbtError(
    'not_found',
    `${wbt.name} has no revision ${number}; its latest is ${wbt.revision}.`,
    `wbt_manage with action "revisions", or "wbt revisions ${wbt.name}", lists them.`,
  );
}

export async function requireRevertible({ db, catalog }: CatalogServices, wbt: Wbt, number: number): Promise<Revision> {
  if (number === wbt.revision)
    throw new WbtError('conflict', `Revision ${number} of ${wbt.name} is the current one.`, 'Name an earlier one.');
  const revision = await requireRevision(db, wbt, number);
  const { name } = revision.definition;
  catalog.requireFit(revision.definition, wbt.id);
  if ((catalog.find(name)?.id ?? wbt.id) === wbt.id) return revision;
  throw new WbtError(
    'conflict',
    `Revision ${number} is named "${name}", which is now the name of another WBT.`,
    'Rename or remove that one first.',
  );
}

/** Publishes an earlier revision as the next one. One that was never tried is still supervised. */
export async function revertTo(
  services: CatalogServices,
  wbt: Wbt,
  number: number,
  author: string,
  alongside?: TransactionHook,
): Promise<Wbt> {
  const { definition, learnt, patterns, untested } = await requireRevertible(services, wbt, number);
  return services.catalog.publish({ id: wbt.id, definition, learnt, patterns, author, untested, alongside });
}

/** The steps stay as they are, and so does what is known of their health. */
export async function changeMode(
  { db, catalog }: CatalogServices,
  wbt: Wbt,
  wbt_automation_mode: Definition['wbt_automation_mode'],
  author: string,
): Promise<Wbt> {
  if (wbt.definition.wbt_automation_mode === wbt_automation_mode) return wbt;
  const { id, needs_repair } = wbt;
  const { definition, learnt, patterns, untested } = await requireRevision(db, wbt, wbt.revision);
  const alongside = async (): Promise<void> => {
    if (catalog.find(id)?.revision !== wbt.revision)
      throw new WbtError('conflict', `${wbt.name} has just been changed.`, 'Look at it again.');
  };
  const changed = { ...definition, wbt_automation_mode };
  return catalog.publish({ id, definition: changed, learnt, patterns, author, untested, needs_repair, alongside });
}
