import { WAITS } from '../../base/time-limits.js';
import { valueAsText } from '../../definition/inputs.js';
import type { Option } from '../../injected/field-state.js';
import { waitFor } from '../waiting.js';
import { selectIndexes } from './native.js';
import { asList, optionsNamed, readingOf, theOption, wantedOptions } from './options.js';
import { confirm, type Widget } from './widget.js';

/** A native `<select>`. Its pop-up is not part of the page, so it cannot be clicked in. */
export const select: Widget = async (context, field, value) => {
  const { frame, ref, state } = field;
  const isOffered = (options: Option[]): boolean =>
    typeof value === 'boolean' || asList(value).every((name) => optionsNamed(options, name).length > 0);
  const look = async (): Promise<Option[]> => (await frame.call('fieldState', ref)).options;
  // A list with nothing to choose from has yet to be filled.
  const patienceMs = state.options.length < 2 ? context.patienceMs : WAITS.field;
  const options = isOffered(state.options) ? state.options : await waitFor(context, look, isOffered, patienceMs);
  const isBlank = valueAsText(value) === '' && field.state.type === 'dropdown';
  const wanted = isBlank
    ? [
        theOption(
          field,
          options.map((option) => ({ ...option, disabled: false })),
          '',
        ),
      ]
    : wantedOptions(field, options, value);
  const indexes = wanted.map((option) =>
    options.findIndex(({ label, value: code }) => label === option.label && code === option.value),
  );
  await selectIndexes(context, field, indexes);
  return confirm(context, field, readingOf(field, wanted));
};
