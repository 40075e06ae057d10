import { unique } from '../base/text.js';
import type { Encoding, Pattern, Patterns } from '../definition/patterns.js';
import type { Expectation } from '../definition/steps.js';
import type { Evidence } from './evidence.js';
import { patternOf, withPattern } from './patterns.js';
import type { Verdict } from './verdict.js';

/** What a write teaches once it is known whether it was saved: by firm evidence, a read-back, a teacher or the owner. */

export interface Lesson {
  step_id: string;
  if_saved?: Pattern;
  /** A way of refusing that stores nothing. */
  if_not_saved?: Pattern;
  encodings: Encoding[];
}

const MOST_OPERATIONS = 200;

/** A failure, a missing answer and a sign-in page look the same whether the write was saved or not, and teach nothing. */
export function lessonOf(
  step_id: string,
  { readings }: Verdict,
  evidence: Evidence,
  { expected, encodings = [] }: { expected?: Expectation; encodings?: Encoding[] },
): Lesson | undefined {
  if (!readings || evidence.call || (evidence.pageStatus ?? 200) >= 400) return undefined;
  const { transport, page } = readings;
  if (!['accepted', 'unproven', 'faint'].includes(transport) || ['blocked', 'declined'].includes(page.state))
    return undefined;
  const pattern = patternOf(evidence, expected, 'yes');
  // Of several requests that look like reads, any could be the write.
  if (transport === 'faint' && pattern.requests?.length !== 1) return undefined;
  // A page that says nothing, or says "saved", would pass for a refusal on the day that it does save.
  const hasOwnWords = ['fails', 'remarks', 'moved'].includes(page.state) && pattern.says?.length !== 0;
  const if_not_saved: Pattern = { ...pattern, saved: hasOwnWords && !pattern.shows_record ? 'no' : 'either' };
  return { step_id, if_saved: pattern, if_not_saved, encodings };
}

export function knownWrite(
  { writes = {} }: Patterns,
  stepId: string,
): Required<NonNullable<Patterns['writes']>[string]> {
  const { outcomes = [], encodings = [] } = (Object.hasOwn(writes, stepId) && writes[stepId]) || {};
  return { outcomes, encodings };
}

export function withLesson(patterns: Patterns, lesson: Lesson, wasSaved: boolean): Patterns {
  const known = knownWrite(patterns, lesson.step_id);
  const seen = wasSaved ? lesson.if_saved : lesson.if_not_saved;
  const isSame = (one: Encoding, other: Encoding): boolean =>
    one.value === other.value && one.operation === other.operation;
  const fresh = lesson.encodings.filter((one) => wasSaved && !known.encodings.some((other) => isSame(one, other)));
  const write = {
    outcomes: seen ? withPattern(known.outcomes, seen) : known.outcomes,
    encodings: [...known.encodings, ...fresh].slice(0, MOST_OPERATIONS),
  };
  return { ...patterns, writes: { ...patterns.writes, [lesson.step_id]: write } };
}

/** For a write of which no more was seen than where it led: a demonstrated one, or one of an earlier release. */
export function withAddress(patterns: Patterns, step_id: string, address: string): Patterns {
  if (knownWrite(patterns, step_id).outcomes.length > 0) return patterns;
  return withLesson(patterns, { step_id, if_saved: { saved: 'yes', address }, encodings: [] }, true);
}

/** What the steps that were not declared to write have shown, by digests of operations and of steps. */
export interface Findings {
  operations: [operation: string, kind: NonNullable<Patterns['operations']>[string]][];
  quietSteps: string[];
  idleWork?: string[];
}

export function withFindings(patterns: Patterns, { operations, quietSteps, idleWork = [] }: Findings): Patterns {
  const all = [...Object.entries(patterns.operations ?? {}), ...operations].slice(-MOST_OPERATIONS);
  const quiet = unique([...(patterns.quiet_steps ?? []), ...quietSteps]);
  const idle = unique([...(patterns.idle_work ?? []), ...idleWork]).slice(-MOST_OPERATIONS);
  return {
    ...patterns,
    operations: all.length > 0 ? Object.fromEntries(all) : undefined,
    quiet_steps: quiet.length > 0 ? quiet : undefined,
    idle_work: idle.length > 0 ? idle : undefined,
  };
}

export function withoutEncodings(patterns: Patterns): Patterns {
  const writes = Object.entries(patterns.writes ?? {}).map(([id, { outcomes }]) => [id, { outcomes }]);
  return { ...patterns, writes: Object.fromEntries(writes) };
}

/** The patterns without those of steps that are gone. */
export function patternsFor(patterns: Patterns, isKept: (stepId: string) => boolean): Patterns {
  const kept = Object.entries(patterns.writes ?? {}).filter(([id]) => isKept(id));
  return { ...patterns, writes: kept.length > 0 ? Object.fromEntries(kept) : undefined };
}
