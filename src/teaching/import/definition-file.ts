import { WbtError } from '../../base/errors.js';
import { fingerprint, isRecord } from '../../base/json.js';
import { refusal } from '../../base/schema.js';
import { unique } from '../../base/text.js';
import type { Catalog } from '../../catalog/catalog.js';
import { definitionInWords } from '../../catalog/describe.js';
import { partsUsedBy, supposing } from '../../catalog/parts.js';
import { problemsOfUses } from '../../catalog/use-rules.js';
import { changeWarnings } from '../../catalog/users.js';
import { type Definition, originsOf } from '../../definition/definition.js';
import { parseDefinition, parseLearning } from '../../definition/parse.js';
import type { RunServices } from '../../runs/services.js';
import { type Learning, revisionOf, type Wbt } from '../../store/wbts.js';
import { importDefinition, warningsOf } from './import.js';

/** A definition file: one WBT, and under `parts` those that it uses. All of it is checked before any is published. */

interface Entry {
  definition: Definition;
  learning: Partial<Learning>;
  /** Stands before each of its problems. */
  place: string;
}

export interface ImportPlan {
  main: Entry;
  /** Those that are new here, each after its own parts. */
  parts: Entry[];
  warnings: string[];
}

const MOST_PARTS = 100;
const NOTHING_IMPORTED = 'Nothing was imported.';

function entryOf(data: unknown, place: string): Entry {
  try {
    return { definition: parseDefinition(data), learning: parseLearning(data), place };
  } catch (error) {
    if (!(error instanceof WbtError) || !place) throw error;
    throw new WbtError(error.code, error.message.replace(/^/gm, place), NOTHING_IMPORTED);
  }
}

function entriesIn(data: unknown): [main: Entry, ...parts: Entry[]] {
  if (!isRecord(data)) return [entryOf(data, '')];
  const { parts = [], ...main } = data;
  if (!Array.isArray(parts) || parts.length > MOST_PARTS)
    throw refusal('invalid_definition', [`parts: This is a list of at most ${MOST_PARTS} definitions.`]);
  return [entryOf(main, ''), ...parts.map((part, index) => entryOf(part, `parts[${index}]: `))];
}

/** The latest revision here that is this very definition. */
async function knownRevision({ db, catalog }: RunServices, definition: Definition): Promise<number | undefined> {
  const { id = '', revision = 0 } = catalog.find(definition.name) ?? {};
  const wanted = fingerprint(definition);
  for (let number = revision; number > 0; number -= 1)
    if (fingerprint((await revisionOf(db, id, number)) ?? null) === wanted) return number;
  return undefined;
}

/** An old copy of a part must not undo a repair, or a change of its mode. */
async function newAmong(services: RunServices, parts: readonly Entry[]): Promise<{ fresh: Entry[]; notes: string[] }> {
  const fresh: Entry[] = [];
  const notes: string[] = [];
  for (const part of parts) {
    const { name } = part.definition;
    const known = await knownRevision(services, part.definition);
    const current = services.catalog.find(name)?.revision;
    if (known === undefined) fresh.push(part);
    else if (known !== current) notes.push(`The file has revision ${known} of ${name}. Your later one stays in use.`);
  }
  return { fresh, notes };
}

export async function planImport(services: RunServices, data: unknown): Promise<ImportPlan> {
  const { catalog, sites } = services;
  const [main, ...given] = entriesIn(data);
  const names = [main, ...given].map(({ definition }) => definition.name);
  const twin = given.find(({ definition }, index) => names.indexOf(definition.name) <= index);
  if (twin)
    throw refusal('invalid_definition', [`${twin.place}The file has two WBTs named "${twin.definition.name}".`]);
  const { fresh, notes } = await newAmong(services, given);
  const after = supposing(
    catalog,
    [main, ...fresh].map(({ definition }) => definition),
  );
  const used = partsUsedBy(after, main.definition);
  const parts = used.flatMap(({ name }) => fresh.filter(({ definition }) => definition.name === name));
  const entries = [main, ...parts];
  const problems = entries.flatMap(({ definition, place }) =>
    problemsOfUses(after, definition).map((one) => place + one),
  );
  if (problems.length > 0) throw refusal('invalid_definition', problems, NOTHING_IMPORTED);
  const definitions = entries.map(({ definition }) => definition);
  await sites.refuseForbidden(definitions.flatMap(originsOf));
  const unused = fresh.filter((part) => !parts.includes(part));
  const replaced = parts.flatMap(({ definition }) => catalog.find(definition.name) ?? []);
  const warnings = [
    ...notes,
    ...replaced.map(({ name, revision }) => `The file's ${name} takes the place of your revision ${revision}.`),
    ...unused.map(({ definition }) => `Nothing in the file uses ${definition.name}, so it is left out.`),
    ...(await Promise.all(definitions.map((definition) => warningsOf(services, definition)))).flat(),
    ...definitions.flatMap((definition) => changeWarnings(catalog, definition, definition.name, definitions)),
  ];
  return { main, parts, warnings: unique(warnings) };
}

export function planInWords(catalog: Catalog, { main, parts, warnings }: ImportPlan): string {
  const definitions = [main, ...parts].map(({ definition }) => definition);
  const after = supposing(catalog, definitions);
  const words = definitions.map((one) => definitionInWords(one, catalog.find(one.name)?.definition, after));
  return [words.join('\n\nWith it comes '), ...warnings].join('\n');
}

export async function importFile(services: RunServices, { main, parts }: ImportPlan, author: string): Promise<Wbt> {
  for (const { definition, learning } of parts) await importDefinition(services, definition, learning, author);
  return importDefinition(services, main.definition, main.learning, author);
}
