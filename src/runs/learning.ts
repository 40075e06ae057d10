import type { AccountSession } from '../accounts/account-session.js';
import { fingerprint } from '../base/json.js';
import { digest, unique } from '../base/text.js';
import { answerOf, isAccepted } from '../decide/answer.js';
import { knownWrite, withAddress, withFindings, withLesson } from '../decide/lessons.js';
import { shapeOfAddress } from '../decide/patterns.js';
import type { Written } from '../decide/verdict.js';
import { type Definition, stepsOf } from '../definition/definition.js';
import type { Patterns } from '../definition/patterns.js';
import { isWrite } from '../definition/steps.js';
import { textsOf } from '../engine/execution.js';
import { type Memory, memoryOf } from '../engine/memory.js';
import { findingsOf } from '../engine/undeclared.js';
import type { Write } from '../engine/write.js';
import type { Db } from '../store/database.js';
import type { RunLessons } from '../store/records.js';
import { latestSuccesses, type Run } from '../store/runs.js';
import { learningOf, putLearning } from '../store/wbts.js';

/** What a revision knows when a run begins, and what it keeps of a run whose writes are known to have ended one way. */

type OfRevision = Pick<Run, 'wbt_id' | 'revision'>;

/** A tool of an earlier release has no patterns, but its stored runs show where its last write usually led. */
async function withStoredRuns(db: Db, run: OfRevision, definition: Definition, patterns: Patterns): Promise<Patterns> {
  const last = stepsOf(definition).findLast(isWrite);
  if (!last || knownWrite(patterns, last.id).outcomes.length > 0) return patterns;
  const addresses = (await latestSuccesses(db, run.wbt_id)).flatMap(({ checkpoint, parameters }) => {
    const { after_step_id, verified, url, collected } = checkpoint ?? {};
    const values = textsOf({ ...parameters, ...collected }).map(([, text]) => text);
    return after_step_id === last.id && verified === 'page_change' && url ? [shapeOfAddress(url, values)] : [];
  });
  const usual = addresses.find((one) => addresses.filter((other) => other === one).length * 2 > addresses.length);
  return usual ? withAddress(patterns, last.id, usual) : patterns;
}

export async function memoryFor(db: Db, run: OfRevision, definition: Definition): Promise<Memory> {
  const { learnt, patterns } = await learningOf(db, run.wbt_id, run.revision ?? 0);
  return memoryOf(learnt, await withStoredRuns(db, run, definition, patterns));
}

export function lessonsOf(
  { writes: records }: Run,
  writes: readonly Write[],
  { watch, locale }: AccountSession,
  { onlyReads, hasSucceeded }: { onlyReads: boolean; hasSucceeded: boolean },
): RunLessons {
  const writtenAt = (id: string | undefined): Written | undefined =>
    records.find(({ step_id }) => step_id === id)?.written;
  const lessons = writes.flatMap(({ lesson }) => (lesson && writtenAt(lesson.step_id) !== 'no' ? lesson : []));
  const isWriteInDoubt = !hasSucceeded && writes.at(-1)?.verdict?.written === 'maybe';
  const recorded = watch.requests.filter(({ fate, kind }) => fate === 'recorded' && kind === 'unclear');
  const taken = recorded.filter(({ request }) => isAccepted(answerOf(request.reply, request.channel)));
  return {
    locale,
    writes: lessons.map((lesson) => ({ ...lesson, isInDoubt: writtenAt(lesson.step_id) === 'maybe' })),
    findings: hasSucceeded || isWriteInDoubt ? findingsOf(watch, onlyReads) : { operations: [], quietSteps: [] },
    unclear: isWriteInDoubt ? [] : unique(taken.map(({ operation }) => digest(operation.name))),
  };
}

function taught(patterns: Patterns, { writes, findings, unclear, locale }: RunLessons, wasSaved: boolean): Patterns {
  const known = writes.reduce((sum, lesson) => withLesson(sum, lesson, wasSaved || !lesson.isInDoubt), patterns);
  // The owner found nothing saved, so what was unclear saves nothing.
  const harmless = unclear.map((name): [string, 'preparation'] => [name, 'preparation']);
  const found = withFindings(known, wasSaved ? findings : { operations: harmless, quietSteps: [] });
  return { ...found, locale: found.locale ?? locale };
}

/** Adds a run's lessons to what its revision knows by now. `before` is what the run began with, where that is at hand. */
export async function learnFrom(
  db: Db,
  run: OfRevision,
  lessons: RunLessons,
  wasSaved: boolean,
  before?: Patterns,
): Promise<void> {
  if (run.revision === null || (before && fingerprint(taught(before, lessons, wasSaved)) === fingerprint(before)))
    return;
  const { patterns } = await learningOf(db, run.wbt_id, run.revision);
  await putLearning(db, run.wbt_id, run.revision, { patterns: taught(patterns, lessons, wasSaved) });
}
