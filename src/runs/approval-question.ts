import { clientInWords } from '../access/caller.js';
import { counted, unique } from '../base/text.js';
import type { Catalog } from '../catalog/catalog.js';
import { modeOf } from '../catalog/state.js';
import { type Definition, namesUsedBy, originsOf, stepsOf } from '../definition/definition.js';
import { mayWrite, unforked } from '../definition/steps.js';
import type { Question } from '../requests/requests.js';
import type { Db } from '../store/database.js';
import { wholeOf } from '../store/parts.js';
import type { RequestSubject } from '../store/records.js';
import type { Run } from '../store/runs.js';
import { revisionOf, type Wbt } from '../store/wbts.js';
import { parametersInWords } from './parameter-words.js';

/** When the owner is asked about a run, and in what words. They are asked once for a run and all its parts. */

type Finder = Pick<Catalog, 'find'>;

/** Those that it uses, and those that they use. */
export function partsUsedBy(catalog: Finder, definition: Definition, found = new Map<string, Wbt>()): Wbt[] {
  for (const wbt of namesUsedBy(definition).flatMap((name) => catalog.find(name) ?? [])) {
    if (!found.has(wbt.id)) partsUsedBy(catalog, wbt.definition, found.set(wbt.id, wbt));
  }
  return [...found.values()];
}

export function isSupervised(catalog: Finder, wbt: Wbt): boolean {
  return [wbt, ...partsUsedBy(catalog, wbt.definition)].some((one) => modeOf(one) === 'supervised');
}

/** Whether its first write is in a loop, so that there is nothing to approve before the rows are known. */
export function asksAtRows(catalog: Finder, definition: Definition, passed: readonly string[] = []): boolean {
  if (definition.wbt_type !== 'submitting_form' || passed.includes(definition.name)) return false;
  for (const step of unforked(stepsOf(definition)).filter(mayWrite)) {
    if (step.do !== 'use') return step.do === 'each';
    const used = catalog.find(step.wbt)?.definition;
    if (used?.wbt_type === 'submitting_form') return asksAtRows(catalog, used, [...passed, definition.name]);
  }
  return false;
}

function placeOf(definition: Definition): string {
  const [site] = originsOf(definition);
  return `${site ? ` on ${site}` : ''}${definition.account ? ` as "${definition.account}"` : ''}`;
}

/** `asker` is the run, or that part of it which is about to write. A worker has no catalog. */
export async function approvalQuestion(
  { db, catalog }: { db: Db; catalog?: Finder },
  asker: Run,
  rows?: RequestSubject['rows'],
): Promise<Question> {
  const run = await wholeOf(db, asker);
  const { client, wbt, parameters, revision } = run;
  const definition = await revisionOf(db, run.wbt_id, revision ?? 0);
  if (!definition) throw new Error('The run has no definition.');
  const act = run.written === 'no' ? 'run' : 'go on with the half-done';
  const used = catalog
    ? partsUsedBy(catalog, definition).map((part) => `${part.name}${placeOf(part.definition)}`)
    : namesUsedBy(definition);
  const sentences = [
    `${clientInWords(client)} wants to ${run.dry_run ? 'preview (fill in, but not send)' : act} ${wbt}${placeOf(definition)}, with ${parametersInWords(definition.inputs, parameters)}.`,
    used.length > 0 && `It uses ${unique(used).join(', ')}.`,
    rows && `It would write ${counted(rows.length, 'row')}.`,
  ];
  const subject = { run_id: asker.id, wbt, revision: revision ?? undefined, parameters, rows };
  return { kind: 'approval', topic: run.id, client, message: sentences.filter(Boolean).join(' '), subject };
}
