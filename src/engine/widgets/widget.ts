import { quote } from '../../base/text.js';
import { WAITS } from '../../base/time-limits.js';
import type { Reading } from '../../decide/same-value.js';
import { differenceInWords } from '../../decide/same-value.js';
import type { FieldType } from '../../definition/field-types.js';
import type { Value } from '../../definition/inputs.js';
import type { Rung } from '../../definition/learnt.js';
import type { Step } from '../../definition/steps.js';
import type { FieldState } from '../../injected/field-state.js';
import { StepFailure } from '../failure.js';
import type { Handle, PageContext } from '../page-context.js';
import { waitFor } from '../waiting.js';

export interface OpenField extends Handle {
  state: FieldState;
  declared?: FieldType;
  /** The input that the value comes from; absent for a constant. */
  input?: string;
  /** The step that follows. Where there is one that a box must keep the focus for, or none is known, `mayLeave` is false. */
  next?: Step;
  mayLeave: boolean;
  /** A socket's frame cannot be held back, so beside one, Enter must have been taught. */
  mayPressEnter: boolean;
  /** What has worked for this field before. */
  learnt: Rung;
  /** Its markup, its step or its input says that it takes dates. */
  isForDates: boolean;
  /** It has been clicked, and what that opened is still there. */
  isOpen?: boolean;
}

/** What a field was seen to hold. */
export interface Proof extends Rung {
  value: Reading;
  /** What its place shows, where that is something else, such as "3 selected". */
  shown?: Reading;
}

/** Puts a value into one kind of field. */
export type Widget = (context: PageContext, field: OpenField, value: Value) => Promise<Proof>;

/** A parameter that does not fit is the caller's to mend; a constant that does not fit is the WBT's. */
export function unfit(field: OpenField, message: string, candidates?: string[]): StepFailure {
  const errors = [{ field: field.input ?? field.state.label, message }];
  return new StepFailure(field.input ? 'invalid_input' : 'broken', message, { errors, candidates });
}

/** Waits for the field to show that it took the value. A widget's word is never taken for it. */
export async function confirm(
  context: PageContext,
  field: OpenField,
  wanted: Reading,
  isRight: (reading: Reading) => boolean = (reading) => JSON.stringify(reading) === JSON.stringify(wanted),
): Promise<Proof> {
  const value = await waitFor(context, () => field.frame.call('shownAt', field.ref), isRight, WAITS.field);
  if (isRight(value)) return { value };
  throw notTaken(field, wanted, value);
}

export function notTaken(field: OpenField, wanted: Reading, shown: Reading): StepFailure {
  const [meant, seen] = differenceInWords(wanted, shown);
  return unfit(field, `${quote(field.state.label)} did not take ${meant}: it is ${seen}.`);
}

/** A further try would send the field a second time. */
export function hasBeenSent({ session: { activity }, watch }: PageContext): boolean {
  const isSent = ({ fate, request }: (typeof watch.requests)[number]): boolean =>
    fate === 'recorded' && request.startedAt >= activity.startedAt;
  return activity.isWrite === true || watch.requests.some(isSent);
}
