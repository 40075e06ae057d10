import type { FailureCause } from '../../engine/failure.js';
import type { Outcome } from '../../store/records.js';
import type { Run } from '../../store/runs.js';

export const GUESS =
  'That box is a guess: nothing names it, and it is the only one. Nothing is written from this page until the box has been filled by its own name.';

/** The engine advises whoever writes a definition. A workflow's caller has other means. */
const MENDS: Partial<Record<FailureCause, string>> = {
  posts_form: 'If it is meant to, use the action "submit".',
  ambiguous_target: 'Say which, with a CSS selector.',
  unanswered_dialog: 'Give the action "dialog": "accept" or "dismiss".',
};

export function withMend(seen: string, cause: FailureCause | undefined): string {
  return [seen, cause && MENDS[cause]].filter(Boolean).join(' ');
}

/** Undefined where the advice for any run fits. */
export function adviceFor({ written }: Run, { status, tab_id, field_filled, guessed }: Outcome): string | undefined {
  if (status !== 'succeeded' && written === 'maybe') return undefined;
  if (status !== 'succeeded' && written === 'yes')
    return 'Do not send it again: "writes" shows what was saved. Tell the person what is left to do.';
  if (tab_id === undefined) return status === 'succeeded' ? undefined : 'Nothing was written. Call again with url.';
  const again = `call again with tab_id "${tab_id}"`;
  if (guessed)
    return `Tell the person that the box was a guess. If it is the right one, ${again} and its own label, or "css=" and the field_selector, as field_name.`;
  if (status === 'succeeded') return `To go on with this page, ${again}.`;
  return field_filled
    ? `Nothing was saved. Mend what "errors" names, and ${again}.`
    : `The field was not filled, and no action ran. See "errors" and "candidates", and ${again}.`;
}
