import type { Definition } from '../definition/definition.js';
import type { Wbt } from '../store/wbts.js';
import type { Catalog } from './catalog.js';
import { partsUsedBy, supposing } from './parts.js';
import { problemsOfUses } from './use-rules.js';

/** What a change to one WBT means for those that use it. */

function namesOf(wbts: readonly Wbt[]): string {
  return wbts.map(({ name }) => name).join(', ');
}

export function removalWarning(catalog: Catalog, name: string): string | undefined {
  const users = catalog.usersOf(name);
  return users.length > 0 ? `${name} is used by ${namesOf(users)}, which cannot run without it.` : undefined;
}

/** Ask before publishing. `earlier` is the name that it has had, and `others` are published with it. */
export function changeWarnings(
  catalog: Catalog,
  definition: Definition,
  earlier = definition.name,
  others: readonly Definition[] = [],
): string[] {
  const { name } = definition;
  const after = supposing(catalog, [definition, ...others], earlier);
  const usersOf = (used: string): Wbt[] =>
    catalog.usersOf(used).filter((user) => after.find(user.name)?.definition === user.definition);
  const stranded = earlier === name ? [] : usersOf(earlier);
  const misfits = usersOf(name).flatMap((user) => {
    const before = problemsOfUses(catalog, user.definition);
    const problem = problemsOfUses(after, user.definition).find((one) => !before.includes(one));
    return problem ? `${user.name} uses ${name}, and cannot run until it is edited to fit: ${problem}` : [];
  });
  const renaming = `${earlier} is used by ${namesOf(stranded)}, which cannot run until edited to use ${name}.`;
  return stranded.length > 0 ? [renaming, ...misfits] : misfits;
}

/** For the owner who is asked: a change to a part is a change to all that use it. */
export function usersInWords(catalog: Catalog, definition: Definition, earlier?: string): string[] {
  const users = catalog.usersOf(definition.name);
  const warnings = changeWarnings(catalog, definition, earlier);
  return users.length > 0
    ? [`This also changes what these do, as they use it: ${namesOf(users)}.`, ...warnings]
    : warnings;
}

/**
 * Whether publishing it reaches further than its own steps show: to an account of a part, or into WBTs that use its
 * name and act on its data with their own accounts and modes.
 */
export function reachesOthers(catalog: Catalog, definition: Definition, earlier = definition.name): boolean {
  const hasAccount = partsUsedBy(catalog, definition).some((part) => part.definition.account !== undefined);
  return hasAccount || catalog.usersOf(definition.name, earlier).length > 0;
}
