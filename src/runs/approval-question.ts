import { clientInWords } from '../access/caller.js';
import { counted } from '../base/text.js';
import { type Finder, placeInWords, usesInWords } from '../catalog/parts.js';
import { type Definition, namesUsedBy, stepsOf } from '../definition/definition.js';
import { mayWrite, unforked } from '../definition/steps.js';
import type { Question } from '../requests/requests.js';
import type { Db } from '../store/database.js';
import { wholeOf } from '../store/parts.js';
import type { RequestSubject } from '../store/records.js';
import type { Run } from '../store/runs.js';
import { revisionOf } from '../store/wbts.js';
import { parametersInWords } from './parameter-words.js';
import { definitionOfRun } from './position.js';

/** When the owner is asked about a run, and in what words. They are asked once for a run and all its parts. */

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

/** `asker` is the run, or that part of it which is about to write. A worker has no catalog. */
export async function approvalQuestion(
  { db, catalog }: { db: Db; catalog?: Finder },
  asker: Run,
  rows?: RequestSubject['rows'],
): Promise<Question> {
  const run = await wholeOf(db, asker);
  const { client, wbt, parameters, revision } = run;
  const published = await revisionOf(db, run.wbt_id, revision ?? 0);
  if (!published) throw new Error('The run has no definition.');
  const definition = definitionOfRun(published, run);
  const isWriting = published.wbt_type === 'submitting_form' && !run.dry_run;
  const act = run.written === 'no' ? 'run' : 'go on with the half-done';
  const names = namesUsedBy(published).join(', ');
  const sentences = [
    `${clientInWords(client)} wants to ${run.dry_run ? 'preview (fill in, but not send)' : act} ${wbt}${placeInWords(definition)}, with ${parametersInWords(definition.inputs, parameters)}.`,
    catalog ? usesInWords(catalog, published) : names && `It uses ${names}.`,
    rows && isWriting && `It would write ${counted(rows.length, 'row')}.`,
  ];
  const has_begun = asker.checkpoint || asker.part ? true : undefined;
  const subject = { run_id: asker.id, wbt, revision: revision ?? undefined, parameters, rows, has_begun } as const;
  return { kind: 'approval', topic: run.id, client, message: sentences.filter(Boolean).join(' '), subject };
}
