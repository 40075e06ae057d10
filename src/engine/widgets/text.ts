import { isIsoDate, readDate, writeDate } from '../../base/dates.js';
import { decimalMarkOf } from '../../base/numbers.js';
import { quote } from '../../base/text.js';
import { WAITS } from '../../base/time-limits.js';
import { waitUntilIdle } from '../../browser/idle.js';
import type { Reading } from '../../decide/same-value.js';
import { holdsTyped } from '../../decide/same-value.js';
import { type Value, valueAsText } from '../../definition/inputs.js';
import { clickOn } from '../clicking.js';
import type { PageContext } from '../page-context.js';
import { waitFor } from '../waiting.js';
import { chips } from './chips.js';
import { closeList, optionsOnceListed } from './open-list.js';
import { optionsNamed, theOption } from './options.js';
import { replaceText } from './typing.js';
import { confirm, type OpenField, type Widget } from './widget.js';

const LONGEST_TYPED_BY_KEY = 100;
const TIME = /^\d\d:\d\d(:\d\d)?$/;

/** The value as this box wants it written. */
function spelling({ state }: OpenField, value: Value): string {
  const plain = valueAsText(value);
  if (isIsoDate(plain) && state.datePattern) return writeDate(plain, state.datePattern, state.language);
  // A site that writes 12,5 can read 12.5 as 125.
  if (typeof value === 'number' && state.kind === 'text')
    return plain.replace('.', decimalMarkOf(state.language) ?? '.');
  return plain;
}

/**
 * Some boxes count a text only once it is picked from their suggestions. Where none is it, the text stands, unless the
 * box keeps a key beside it: that would be sent empty, or as the key of what it held before.
 */
async function takeSuggestion(context: PageContext, field: OpenField, content: string): Promise<void> {
  const { frame, state } = field;
  const options = await optionsOnceListed(context, field, (listed) => optionsNamed(listed, content).length > 0);
  const needsKey =
    state.key !== undefined &&
    (options.length > 0 || (state.key !== '' && state.value !== '' && state.value !== content));
  if (needsKey || optionsNamed(options, content).length === 1) {
    const { ref, label } = theOption(field, options, content);
    await clickOn(context, { frame, ref }, quote(label));
  }
  await closeList(context, field);
}

/** A picker that opened with the box may keep nothing until its own button is pressed. */
export async function confirmPicker(context: PageContext, { frame }: OpenField): Promise<void> {
  await waitUntilIdle(context.session);
  const look = async (): Promise<{ ref?: string; isComing: boolean }> => {
    const isComing = await frame.call('isConfirmerComing');
    return { ref: await frame.call('confirmerOfPopup'), isComing };
  };
  const { ref } = await waitFor(context, look, (seen) => seen.ref !== undefined || !seen.isComing, WAITS.picker);
  if (ref) await clickOn(context, { frame, ref }, "The picker's button");
}

export const text: Widget = async (context, field, value) => {
  const { frame, ref, state } = field;
  if (state.makesChips && (Array.isArray(value) || Array.isArray(state.value))) return chips(context, field, value);
  const content = spelling(field, value);
  const isRight = (reading: Reading): boolean => {
    if (typeof reading !== 'string') return false;
    const asDate = typeof value === 'string' && isIsoDate(value) ? readDate(reading, state.language) : [];
    return holdsTyped(content, reading, state.language) || (asDate.length === 1 && asDate[0] === value);
  };
  const suggests = state.suggests && !state.isSearch && field.declared !== 'text_box' && content !== '';
  const mayOpenPicker = TIME.test(content) && state.kind === 'text';
  if (suggests || mayOpenPicker) await frame.call('noteWhatIsShown');
  if (mayOpenPicker) await clickOn(context, field, quote(state.label));
  const typed = await replaceText(context, field, quote(state.label), content);
  if (typed !== undefined && isRight(typed) && !suggests && !mayOpenPicker) return typed;
  // A mask works on single keys. A line break is never typed: Enter would send the form.
  const mayType = content.length <= LONGEST_TYPED_BY_KEY && !/[\r\n\t]/.test(content);
  if (mayType && !isRight((await frame.call('fieldState', ref)).value))
    await replaceText(context, field, quote(state.label), content, true);
  if (suggests) await takeSuggestion(context, field, content);
  if (mayOpenPicker) await confirmPicker(context, field);
  return confirm(context, field, content, isRight);
};
