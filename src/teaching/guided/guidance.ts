import type { Verdict } from '../../decide/verdict.js';
import { stepsOf } from '../../definition/definition.js';
import { type Gap, gapsOf } from '../../definition/rules.js';
import { isGathering, isWrite, type Step, unnested } from '../../definition/steps.js';
import type { FailureCause, FailureDetails } from '../../engine/failure.js';
import type { Run } from '../../store/runs.js';
import { finalSuccesses, testStatusOf, type Work } from './draft.js';
import { awaitsWrite, needPage, testedSteps } from './nesting.js';

/** Decides what a teacher can do next. It has no words: the agent's advice, the console and Telegram each have their own. */

export type Move =
  | 'pick_element'
  | 'submit'
  | 'sign_in'
  | 'set_option'
  | 'show_field'
  | 'change_example'
  | 'change_address'
  | 'replace_step'
  | 'set_verify'
  | 'settle'
  | 'retry'
  | 'test'
  | 'publish';

/** How far a draft has come. */
export type ProgressCode =
  | 'not_opened'
  | 'sign_in_needed'
  | 'needs_test'
  | 'editing'
  | 'find_data'
  | 'data_read'
  | 'find_form'
  | 'in_loop'
  | 'composing'
  | 'filling'
  | 'review_reached'
  | 'written'
  | 'write_verified';

const MOVES_AFTER = {
  address_failed: ['change_address', 'retry'],
  sign_in_failed: ['sign_in'],
  earlier_step_failed: ['replace_step', 'change_example', 'retry'],
  test_failed: ['replace_step', 'change_example', 'test'],
  verify_failed: ['set_verify'],
  element_missing: ['pick_element'],
  several_match: ['pick_element'],
  value_refused: ['change_example', 'retry'],
  step_failed: ['pick_element', 'retry'],
  form_refused: ['change_example', 'pick_element', 'submit'],
  not_saved: ['pick_element', 'retry'],
  // Sending again is not open: the first may have been saved.
  write_in_doubt: ['settle'],
  use_failed: ['change_example', 'retry'],
  use_in_doubt: ['settle'],
  interrupted: ['retry'],
} satisfies Record<string, Move[]>;

/** What went wrong. */
export type SetbackCode = keyof typeof MOVES_AFTER;

export interface Guidance<Code = ProgressCode | SetbackCode> {
  code: Code;
  moves: Move[];
  /** Why a step failed, where that has a mend of its own. */
  cause?: FailureCause;
  /** The step of the draft that failed. */
  step_id?: string;
  /** The test submission that is in doubt, or the run of a used WBT. */
  run_id?: string;
  /**
   * Why the draft cannot be published yet. With `submit`, its last step fills a field that nothing sends;
   * with `final_submit`, its last write only reaches a review page; with `row_write`, a loop awaits its write.
   */
  lacks?: Gap | 'submit' | 'final_submit' | 'row_write';
}

export type Setback = Guidance<SetbackCode>;

/** The causes that are mended by an option of the same step. */
const NEED_AN_OPTION: (FailureCause | undefined)[] = [
  'posts_form',
  'pager_posts_form',
  'sends_something',
  'tool_may_write',
  'unanswered_dialog',
  'ambiguous_date',
];

function endsInReview(work: Work): boolean {
  return finalSuccesses(work).some(({ isReview }) => isReview);
}

function hasOpenLoop({ definition }: Work): boolean {
  return unnested(stepsOf(definition)).some((step) => awaitsWrite(definition, step));
}

function progressCodeOf(work: Work): ProgressCode {
  const { definition } = work;
  const lastPage = definition.pages.at(-1)?.steps ?? [];
  if (definition.pages.length === 0) return 'not_opened';
  if (testedSteps(definition).some(({ id }) => testStatusOf(work, id) === 'untested')) return 'needs_test';
  if (endsInReview(work)) return 'review_reached';
  if (hasOpenLoop(work)) return 'in_loop';
  if (work.isEdit) return 'editing';
  if (!needPage(definition)) return 'composing';
  if (definition.wbt_type === 'getting_data')
    return unnested(lastPage).some((step) => isGathering(step) || step.do === 'each') ? 'data_read' : 'find_data';
  const writes = (step: Step): boolean =>
    unnested([step]).some((one) => isWrite(one) || Object.hasOwn(work.submissions, one.id));
  const sinceWrite = lastPage.slice(lastPage.findLastIndex(writes) + 1);
  if (unnested(sinceWrite).at(-1)?.do === 'fill') return 'filling';
  if (!lastPage.some(writes) || sinceWrite.some((step) => step.do === 'click' || step.do === 'navigate'))
    return 'find_form';
  return definition.verify.length > 0 ? 'write_verified' : 'written';
}

function lackOf(work: Work): Guidance['lacks'] {
  const { definition } = work;
  if (endsInReview(work)) return 'final_submit';
  if (hasOpenLoop(work)) return 'row_write';
  const last = unnested(stepsOf(definition)).at(-1);
  return gapsOf(definition)[0] ?? (last?.do === 'fill' && !last.writes ? 'submit' : undefined);
}

/** `signIn` is what the page shows: a sign-in form, or a link to one. */
export function progressOf(work: Work, signIn?: 'form' | 'entrance'): Guidance<ProgressCode> {
  const code = signIn === 'form' ? 'sign_in_needed' : progressCodeOf(work);
  const lacks = lackOf(work);
  if (code === 'not_opened') return { code, moves: ['change_address'], lacks };
  const moves: Move[] = signIn ? ['sign_in', 'pick_element'] : ['pick_element'];
  if (work.definition.wbt_type === 'submitting_form') moves.push('submit');
  if (code === 'written') moves.push('set_verify');
  if (code === 'needs_test') moves.push('test');
  if (!lacks) moves.push('publish');
  return { code, moves, lacks };
}

export function setback(code: SetbackCode, facts: Pick<Guidance, 'cause' | 'step_id' | 'run_id'> = {}): Setback {
  return { code, moves: MOVES_AFTER[code], ...facts };
}

function withOption(guidance: Setback): Setback {
  return NEED_AN_OPTION.includes(guidance.cause) ? { ...guidance, moves: ['set_option', 'pick_element'] } : guidance;
}

/** After a step that was to be added has failed, and sent nothing. */
export function afterFailedStep(details: FailureDetails, step: Step): Setback {
  const guidance = afterFailure(details);
  const canBeShown = step.do === 'fill' && !guidance.moves.includes('set_option') && details.cause !== 'already_sent';
  return canBeShown ? { ...guidance, moves: [...guidance.moves, 'show_field'] } : guidance;
}

function afterFailure({ cause, errors, candidates, nearest, stepId }: FailureDetails): Setback {
  if (cause === 'already_sent') return { code: 'step_failed', moves: ['change_example'], cause };
  if (errors) return setback('value_refused', { cause });
  if (candidates) return setback('several_match', { cause });
  if (nearest) return setback('element_missing', { cause });
  return withOption(setback('step_failed', cause === 'sends_something' ? { cause, step_id: stepId } : { cause }));
}

export function afterFailedUse({ id, written }: Pick<Run, 'id' | 'written'>): Setback {
  return setback(written === 'maybe' ? 'use_in_doubt' : 'use_failed', { run_id: id });
}

export function afterFailedSubmit({ written, status, cause }: Verdict, run_id: string | undefined): Setback {
  if (written !== 'no') return setback('write_in_doubt', { cause, run_id });
  return withOption(setback(status === 'validation_error' ? 'form_refused' : 'not_saved', { cause }));
}
