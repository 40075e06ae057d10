import { quote } from '../../base/text.js';
import { WAITS } from '../../base/time-limits.js';
import type { Reading } from '../../decide/same-value.js';
import { readingInWords } from '../../decide/same-value.js';
import type { FieldType } from '../../definition/field-types.js';
import type { Value } from '../../definition/inputs.js';
import type { FieldState } from '../../injected/field-state.js';
import { StepFailure } from '../failure.js';
import type { Handle, PageContext } from '../page-context.js';
import { waitFor } from '../waiting.js';

export interface OpenField extends Handle {
  state: FieldState;
  declared?: FieldType;
  /** The input that the value comes from; absent for a constant. */
  input?: string;
}

/** Puts a value into one kind of field, and returns what the field was then seen to hold. */
export type Widget = (context: PageContext, field: OpenField, value: Value) => Promise<Reading>;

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
): Promise<Reading> {
  const look = async (): Promise<Reading> => (await field.frame.call('fieldState', field.ref)).value;
  const reading = await waitFor(context, look, isRight, WAITS.field);
  if (isRight(reading)) return reading;
  throw unfit(
    field,
    `${quote(field.state.label)} did not take ${readingInWords(wanted)}: it is ${readingInWords(reading)}.`,
  );
}
