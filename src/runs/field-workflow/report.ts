import { mapStrings } from '../../base/json.js';
import { clip, quote } from '../../base/text.js';
import { asFailure, type FailureCause, SignedOut } from '../../engine/failure.js';
import type { Outcome, WorkflowReport } from '../../store/records.js';
import type { Run } from '../../store/runs.js';
import type { WorkflowTab } from './tab.js';

/** What the caller of a field workflow is told, with the tab's secrets masked. */

const GUESS =
  'That box is a guess: nothing names it, and it is the only one. Nothing is written from this page until the box has been filled by its own name.';

/** The engine advises whoever writes a definition. A workflow's caller has other means. */
const MENDS: Partial<Record<FailureCause, string>> = {
  posts_form: 'If it is meant to, use the action "submit".',
  ambiguous_target: 'Say which, with a CSS selector.',
  unanswered_dialog: 'Give the action "dialog": "accept" or "dismiss".',
};

export function emptyReport(): WorkflowReport & Required<Pick<Outcome, 'errors'>> {
  return {
    success: false,
    field_filled: false,
    field_selector: null,
    detection_method: null,
    confidence: 0,
    misses: [],
    actions_executed: [],
    errors: [],
    execution_time: 0,
  };
}

export function withGuess({ guessed }: WorkflowReport, message: string): string {
  return guessed ? `${message} ${GUESS}` : message;
}

export function withMend(seen: string, cause: FailureCause | undefined): string {
  return [seen, cause && MENDS[cause]].filter(Boolean).join(' ');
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
  if (changed) return `${quote(changed.field ?? '')} does not hold a value that can be sent.`;
  return withMend(seen, details.cause);
}

/** Undefined where the advice for any run fits. */
function adviceFor({ written }: Run, { success, tab_id, field_filled, guessed }: Outcome): string | undefined {
  if (!success && written === 'maybe') return undefined;
  if (!success && written === 'yes')
    return 'Do not send it again: "writes" shows what was saved. Tell the person what is left to do.';
  if (tab_id === undefined) return success ? undefined : 'Nothing was written. Call again with url.';
  const again = `call again with tab_id "${tab_id}"`;
  if (guessed)
    return `Tell the person that the box was a guess. If it is the right one, ${again} and its own label, or "css=" and the field_selector, as field_name.`;
  if (success) return `To go on with this page, ${again}.`;
  return field_filled
    ? `Nothing was saved. Mend what "errors" names, and ${again}.`
    : `The field was not filled, and no action ran. See "errors" and "candidates", and ${again}.`;
}

/** Joins how a call ended with what it did on the way. */
export function reportedOutcome(
  run: Run,
  tab: WorkflowTab,
  report: ReturnType<typeof emptyReport>,
  end: Outcome,
): Outcome {
  const { status, message, errors = [], candidates } = end;
  const success = status === 'succeeded';
  const own = errors.length > 0 || success ? errors : [{ message }];
  const outcome: Outcome = {
    ...report,
    ...end,
    ...mapStrings({ errors: [...report.errors, ...own], candidates }, (text) => shown(tab, text)),
    message: shown(tab, success ? message : withGuess(report, message)),
    success,
    tab_id: tab.isClosed ? undefined : tab.id,
  };
  return { ...outcome, next: end.next ?? adviceFor(run, outcome) };
}
