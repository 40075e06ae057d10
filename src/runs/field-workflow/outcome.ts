import { mapStrings } from '../../base/json.js';
import { clip, quote } from '../../base/text.js';
import type { Verdict } from '../../decide/verdict.js';
import type { FieldError } from '../../definition/parameters.js';
import { asFailure, SignedOut } from '../../engine/failure.js';
import type { ActionReport, Outcome } from '../../store/records.js';
import type { Run } from '../../store/runs.js';
import type { FilledField } from './field.js';
import type { WorkflowTab } from './tab.js';
import { adviceFor, GUESS, withMend } from './wording.js';

/** What the caller of a field workflow is told, with the tab's secrets masked. */

export type Ending = Pick<Outcome, 'status' | 'message' | 'errors' | 'candidates' | 'misses' | 'next'>;

/** What a call did on its way to its ending. */
interface Course {
  run: Run;
  tab: WorkflowTab;
  field?: FilledField;
  actions: ActionReport[];
  errors: FieldError[];
  confirmed?: Verdict;
  startedAt: number;
}

export function isGuess(field: FilledField | undefined): boolean {
  return field?.detection.method === 'fallback_patterns';
}

export function shown(tab: WorkflowTab, message: string): string {
  return clip(tab.mask(message), 2000);
}

export function messageOf(tab: WorkflowTab, error: unknown): string {
  if (error instanceof SignedOut) return 'The site asks for a sign-in. A call with url signs in again.';
  const { seen, details } = asFailure(error);
  if (details.origin) return `The site led to ${details.origin}, which this tab may not use.`;
  // A read-back quotes what the box holds now, which is much like the password.
  const changed = details.errors?.find(({ field = '' }) => tab.secretLabels.has(field));
  return changed
    ? `${quote(changed.field ?? '')} does not hold a value that can be sent.`
    : withMend(seen, details.cause);
}

export function outcomeOf({ status, message, errors, candidates, misses, next }: Ending, course: Course): Outcome {
  const { field, tab } = course;
  const success = status === 'succeeded';
  const own = errors?.length || success ? (errors ?? []) : [{ message }];
  const outcome: Outcome = {
    status,
    message: shown(tab, isGuess(field) && !success ? `${message} ${GUESS}` : message),
    success,
    verified: success ? course.confirmed?.verified : undefined,
    field_filled: field !== undefined,
    field_selector: field?.selector ?? null,
    detection_method: field?.detection.method ?? null,
    confidence: field?.detection.confidence ?? 0,
    misses: field?.detection.misses ?? misses ?? [],
    guessed: isGuess(field) || undefined,
    actions_executed: course.actions,
    ...mapStrings({ errors: [...course.errors, ...own], candidates }, (text) => shown(tab, text)),
    execution_time: Math.round(performance.now() - course.startedAt) / 1000,
    tab_id: tab.isClosed ? undefined : tab.id,
  };
  return { ...outcome, next: next ?? adviceFor(course.run, outcome) };
}
