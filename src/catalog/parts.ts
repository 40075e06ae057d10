import { unique } from '../base/text.js';
import { type Definition, namesUsedBy, originsOf } from '../definition/definition.js';
import type { Wbt } from '../store/wbts.js';
import { modeOf } from './state.js';

/** The WBTs that one uses are its parts. It names them, and always gets their current revisions. */

export type Part = Pick<Wbt, 'name' | 'definition' | 'untested'>;

export interface Finder<Found extends Part = Part> {
  find(name: string): Found | undefined;
}

export interface PartSummary extends Pick<Definition, 'name' | 'wbt_type' | 'wbt_automation_mode' | 'account'> {
  origins: string[];
}

/** The catalog as it would be with these definitions published, and the name `gone` given up. */
export function supposing(catalog: Finder, definitions: readonly Definition[], gone?: string): Finder {
  return {
    find(name) {
      const definition = definitions.find((one) => one.name === name);
      if (definition) return { name, definition, untested: false };
      return name === gone ? undefined : catalog.find(name);
    },
  };
}

/** Those that it uses and those that they use, each after its own parts. */
export function partsUsedBy<Found extends Part>(catalog: Finder<Found>, definition: Definition): Found[] {
  const seen = new Set<string>();
  const under = (user: Definition): Found[] =>
    namesUsedBy(user).flatMap((name) => {
      const part = seen.has(name) ? undefined : catalog.find(name);
      seen.add(name);
      return part ? [...under(part.definition), part] : [];
    });
  return under(definition);
}

export function isSupervised(catalog: Finder, wbt: Omit<Part, 'name'>): boolean {
  return [wbt, ...partsUsedBy(catalog, wbt.definition)].some((one) => modeOf(one) === 'supervised');
}

export function wholeModeOf(catalog: Finder, wbt: Omit<Part, 'name'>): Definition['wbt_automation_mode'] {
  return isSupervised(catalog, wbt) ? 'supervised' : 'autonomous';
}

export function wholeOriginsOf(catalog: Finder, definition: Definition): string[] {
  return unique([definition, ...partsUsedBy(catalog, definition).map((part) => part.definition)].flatMap(originsOf));
}

/** Undefined if it uses none. */
export function partSummariesOf(catalog: Finder, definition: Definition): PartSummary[] | undefined {
  const summaries = partsUsedBy(catalog, definition).map((part) => {
    const { name, wbt_type, account } = part.definition;
    return { name, wbt_type, wbt_automation_mode: modeOf(part), account, origins: originsOf(part.definition) };
  });
  return summaries.length > 0 ? summaries : undefined;
}

/** To follow its name: ` on https://… as "me"`. */
export function placeInWords(definition: Definition): string {
  const sites = originsOf(definition).join(', ');
  return `${sites && ` on ${sites}`}${definition.account ? ` as "${definition.account}"` : ''}`;
}

export function usesInWords(catalog: Finder, definition: Definition): string | undefined {
  const parts = partsUsedBy(catalog, definition).map((part) => `${part.name}${placeInWords(part.definition)}`);
  return parts.length > 0 ? `It uses ${parts.join('; ')}.` : undefined;
}
