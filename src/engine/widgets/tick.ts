import { quote } from '../../base/text.js';
import { valueAsText } from '../../definition/inputs.js';
import { readBoolean } from '../../definition/parameters.js';
import { clickOn } from '../clicking.js';
import { readingOf, wantedOptions } from './options.js';
import { confirm, unfit, type Widget } from './widget.js';

/** One checkbox, switch or radio button. */
export const tick: Widget = async (context, field, value) => {
  const { label, value: isTicked } = field.state;
  const wanted = readBoolean(value);
  if (wanted === undefined) {
    throw unfit(
      field,
      `${quote(label)} is a checkbox: give true or false ("checked" or "unchecked"), not ${quote(valueAsText(value))}.`,
    );
  }
  if (wanted !== isTicked) await clickOn(context, field, quote(label));
  return confirm(context, field, wanted);
};

/** Radio buttons, or checkboxes of which exactly the named ones end up ticked. */
export const group: Widget = async (context, field, value) => {
  const { frame, ref, state } = field;
  const wanted = wantedOptions(field, state.options, value);
  for (const [index, option] of state.options.entries()) {
    const isWanted = wanted.includes(option);
    if (isWanted === option.chosen || (state.type === 'radio' && !isWanted)) continue;
    await clickOn(context, { frame, ref: await frame.call('memberOf', ref, index) }, quote(option.label));
  }
  return confirm(context, field, readingOf(field, wanted));
};
