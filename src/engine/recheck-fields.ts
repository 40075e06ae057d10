import { mapStrings } from '../base/json.js';
import { MASK } from '../base/secret.js';
import { clip, harmless, quote } from '../base/text.js';
import { unlessGone } from '../browser/cdp.js';
import type { Frame } from '../browser/frame.js';
import type { Reading } from '../decide/same-value.js';
import { differenceInWords, showsTyped } from '../decide/same-value.js';
import type { Step } from '../definition/steps.js';
import type { Execution } from './execution.js';
import { StepFailure } from './failure.js';
import { survey } from './frames.js';
import type { FieldToSend } from './host.js';
import { search } from './locate.js';
import { recall } from './memory.js';
import type { Filled } from './page-context.js';
import { untilReady } from './readiness.js';
import { fill } from './steps/fill.js';

type Held = NonNullable<Filled['held']>;

function documentOf(ref: string): string | undefined {
  return ref.split(':')[0];
}

/** Undefined when the field has been left behind, as on an earlier page of a wizard. */
async function readAgain(
  execution: Execution,
  { step, scope }: Filled,
  held: Held,
): Promise<{ value: Reading; language: string; isRedrawn?: boolean } | undefined> {
  const same = await unlessGone(held.frame.call('fieldState', held.ref));
  // A wizard can reuse the very same element for its next question.
  if (same?.identity === held.identity) return same;
  // The form was redrawn or reloaded. The same label can also be another field, on a later page.
  const learnt = recall(execution, step);
  const { matches } = await search({ ...execution, ...scope }, step.target, 'field', {
    learnt,
    isPlace: held.isPlace,
    mayHeal: true,
  });
  for (const { frame, ref } of matches) {
    const state = await frame.call('fieldState', ref);
    if (state.identity === held.identity || documentOf(ref) === documentOf(held.ref))
      return { ...state, isRedrawn: true };
  }
  return undefined;
}

function isUnchanged(before: Reading, now: Reading, language: string): boolean {
  // A box may make a chip of its text when it is left.
  if (typeof before === 'string') return showsTyped(before, now, language);
  return JSON.stringify([before].flat()) === JSON.stringify([now].flat());
}

/**
 * Lets the page tidy the last box, as it would when a person moves on to the button. It gets the focus back only
 * for a key, since a box may save each time that it is left.
 */
async function leaveLastBox(execution: Execution, step: Step): Promise<void> {
  execution.session.unsettledSince ??= performance.now();
  const left = await survey(execution, (frame) => frame.call('leaveFocus'));
  await untilReady(execution, step);
  const needsFocus = 'key' in step && step.key !== undefined && step.target === undefined;
  for (const { frame, answer } of left) if (answer && needsFocus) await unlessGone(frame.call('focus', answer));
}

/** A form that was drawn anew, or that caught up late, has lost what was in it. That is no judgement on the value, which is put in again. */
async function refillRedrawn(execution: Execution): Promise<boolean> {
  let hasRefilled = false;
  for (const filled of [...execution.filled]) {
    const { held, step, scope, label } = filled;
    const now = held && !held.isFile && !step.writes ? await readAgain(execution, filled, held) : undefined;
    if (!held || !now || isUnchanged(held.shown, now.value, now.language)) continue;
    if (!filled.mayBeOvertaken && !(now.isRedrawn && isUnchanged(held.original, now.value, now.language))) continue;
    const there: Execution = { ...execution, ...scope, filled: [] };
    await (await fill(there, step))();
    filled.held = there.filled[0]?.held;
    execution.notes.asides.push(`${quote(label)} was filled again, as the form had been redrawn.`);
    hasRefilled = true;
  }
  return hasRefilled;
}

/** Reads every filled field again just before a write, and stops if the page has changed one. */
export async function readFieldsBack(execution: Execution, write: Step): Promise<FieldToSend[]> {
  if (!execution.filled.some(({ held }) => held)) return [];
  await leaveLastBox(execution, write);
  try {
    return await readAll(execution);
  } catch (error) {
    if (!(error instanceof StepFailure) || !(await refillRedrawn(execution))) throw error;
  }
  await leaveLastBox(execution, write);
  return readAll(execution);
}

async function readAll(execution: Execution): Promise<FieldToSend[]> {
  const fields: FieldToSend[] = [];
  const readings = await Promise.all(
    execution.filled.map((filled) => filled.held && readAgain(execution, filled, filled.held)),
  );
  for (const [index, { held, label, input }] of execution.filled.entries()) {
    if (!held) continue;
    const now = readings[index];
    // A file input is emptied by pages that upload at once.
    const wasUploaded = held.isFile && String(now?.value) === '';
    if (now && !wasUploaded && !isUnchanged(held.shown, now.value, now.language)) {
      const [before, after] = differenceInWords(held.shown, now.value);
      const message = `The page changed ${quote(label)}${held.isSecret ? '' : ` from ${before} to ${after}`}, so nothing was sent.`;
      throw new StepFailure('broken', message, { errors: [{ field: input ?? label, message }] });
    }
    fields.push({ field: label, value: held.isSecret ? MASK : held.value });
  }
  return fields;
}

/** All that a write would carry: `own`, and what else its form holds. */
export async function previewOf(execution: Execution, own: readonly FieldToSend[]): Promise<FieldToSend[]> {
  const refsIn = (frame: Frame): string[] =>
    execution.filled.flatMap(({ held }) => (held?.frame === frame ? held.ref : []));
  const others = execution.notes.call
    ? []
    : await survey(execution, (frame) => frame.call('otherValues', refsIn(frame)));
  const clipped = others.flatMap(({ answer }) => answer).map((other) => mapStrings(other, (text) => clip(text, 2000)));
  return mapStrings([...own.map((field): FieldToSend => ({ ...field, from: 'tool' })), ...clipped], harmless);
}
