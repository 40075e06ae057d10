import { readNumber } from '../../base/numbers.js';
import { quote } from '../../base/text.js';
import { WAITS } from '../../base/time-limits.js';
import { valueAsText } from '../../definition/inputs.js';
import { StepFailure } from '../failure.js';
import { waitFor } from '../waiting.js';
import { confirm, unfit, type Widget } from './widget.js';

const MOST_KEYS = 1000;

/** A slider that a script draws, moved by its keys: in leaps while they fit, then in steps. */
export const slider: Widget = async (context, field, value) => {
  const { frame, ref, state } = field;
  const [wanted] = typeof value === 'number' ? [value] : readNumber(valueAsText(value), 'en');
  const { least = 0, most = 100 } = state.range ?? {};
  if (wanted === undefined || wanted < least || wanted > most)
    throw unfit(
      field,
      `${quote(state.label)} takes a number from ${least} to ${most}, not ${quote(valueAsText(value))}.`,
    );
  let now = Number(state.value);
  let presses = 0;
  const position = async (): Promise<number> => Number((await frame.call('fieldState', ref)).value);
  for (const [up, down] of [
    ['PageUp', 'PageDown'],
    ['ArrowRight', 'ArrowLeft'],
  ] as const) {
    const isRising = wanted > now;
    let stride = up === 'PageUp' ? (most - least) / 10 : 0;
    while (now !== wanted && wanted > now === isRising && Math.abs(wanted - now) >= stride && presses < MOST_KEYS) {
      if (!(await frame.call('focus', ref)))
        throw new StepFailure('broken', `${quote(state.label)} does not take the focus.`);
      await context.session.tab.press(isRising ? up : down);
      presses += 1;
      const before = now;
      now = await waitFor(context, position, (seen) => seen !== before, WAITS.sliderKey);
      if (now === before) break;
      if (stride > 0) stride = Math.abs(now - before);
    }
  }
  return confirm(context, field, String(wanted));
};
