import { WAITS } from '../../base/time-limits.js';
import type { ListedOption } from '../../injected/options.js';
import type { PageContext } from '../page-context.js';
import { openList, optionsOnceListed, pick } from './open-list.js';
import { noSuchOption, optionsNamed } from './options.js';
import type { OpenField } from './widget.js';

/** Menus in which each choice opens the next, for a value such as "Europe / Norway / Bergen". */

const BETWEEN_LEVELS = /\s+[/>›→]\s+/;

/** The levels of a value, if the list offers its first and not the whole of it. */
export async function pathTo(context: PageContext, field: OpenField, name: string): Promise<string[] | undefined> {
  const path = name.split(BETWEEN_LEVELS);
  if (path.length < 2) return undefined;
  await openList(context, field);
  const options = await optionsOnceListed(context, field, (listed) => listed.length > 0, WAITS.optionsOpening);
  const offers = (label = ''): boolean => optionsNamed(options, label).length > 0;
  return offers(path[0]) && !offers(name) ? path : undefined;
}

/** Gives the names under which the choice may then show. */
export async function followPath(context: PageContext, field: OpenField, path: readonly string[]): Promise<string[]> {
  for (const [index, level] of path.entries()) {
    // The levels above stay open, and may have the same name.
    const above = path.slice(0, index).filter((other) => other === level).length;
    const isThere = (listed: ListedOption[]): boolean => optionsNamed(listed, level).length > above;
    const options = await optionsOnceListed(context, field, isThere);
    const option = optionsNamed(options, level).at(-1);
    if (!option)
      throw noSuchOption(
        field,
        level,
        options.map(({ label }) => label),
      );
    await pick(context, field, option);
  }
  return [...[' / ', '/', ' > ', ' › ', ' → '].map((mark) => path.join(mark)), ...path.slice(-1)];
}
