import type { BodyOf } from '../server/types.js';

export type Tool = BodyOf<'wbt_get'>;
export type ToolSummary = BodyOf<'wbt_list'>['wbts'][number];
export type Outline = BodyOf<'outline'>;
/** Also a part that comes with an imported file. */
export type Outlined = Outline['parts'][number];
export type Input = Outline['inputs'][number];
export type FieldError = BodyOf<'run_start'>['errors'][number];
export type RunRecord = BodyOf<'run_record'>;
export type RunSummary = BodyOf<'runs'>['runs'][number];

/** What a form holds, by the name of the input. An empty field is null. */
export type Entries = Record<string, unknown>;

export function isEntries(value: unknown): value is Entries {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A plain look-up would find `constructor` on every object. */
export function entryNamed(entries: Entries, name: string): unknown {
  return Object.hasOwn(entries, name) ? entries[name] : undefined;
}
