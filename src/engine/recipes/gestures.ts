import { quote } from '../../base/text.js';
import { WAITS } from '../../base/time-limits.js';
import { waitUntilIdle } from '../../browser/idle.js';
import { type Reading, showsValue } from '../../decide/same-value.js';
import { daysIn, marksToTry, withDaysAs, writeNumber } from '../../decide/spellings.js';
import { type Value, valueAsText } from '../../definition/inputs.js';
import type { Gesture } from '../../definition/recipe.js';
import type { StepOf } from '../../definition/steps.js';
import type { Execution } from '../execution.js';
import { StepFailure } from '../failure.js';
import { locateFor } from '../locate-step.js';
import { gestureStepOf } from '../memory.js';
import { pressKey } from '../steps/press.js';
import { waitFor } from '../waiting.js';
import { followPath, pathTo } from '../widgets/cascade.js';
import { isAmong, itemsIn } from '../widgets/chips.js';
import { pickDays } from '../widgets/date.js';
import { file } from '../widgets/file.js';
import { assigned } from '../widgets/native-input.js';
import { optionAmongListed, pick } from '../widgets/open-list.js';
import { clickForChooser } from '../widgets/place.js';
import { slider } from '../widgets/slider.js';
import { text } from '../widgets/text.js';
import { replaceText } from '../widgets/typing.js';
import { notTaken, type OpenField, type Proof } from '../widgets/widget.js';

/** Each gesture of a recipe, made with one value. */

export type Fill = StepOf<'fill'>;

export interface Progress {
  execution: Execution;
  step: Fill;
  field: OpenField;
  /** The one value that is going in, and the names under which it may show. */
  item: Value;
  shownAs: string[];
  /** Set by a gesture that has proof of its own, as an upload has. */
  proof?: Proof;
}

async function click(progress: Progress, gesture: Extract<Gesture, { do: 'click' }>): Promise<void> {
  const { execution, step, field, item } = progress;
  const { frame, ref, state } = field;
  const own = gestureStepOf(step, gesture);
  const inside = gesture.part ? await frame.call('partOfPlace', ref, gesture.part) : await frame.call('openerOf', ref);
  if (!inside)
    throw new StepFailure('broken', `${quote(state.label)} has changed since WBT was shown it.`, {
      cause: 'unknown_field',
    });
  const clicked = own ? await locateFor(execution, own, own.target, 'click') : { frame, ref: inside };
  const upload = await clickForChooser(execution, { ...field, frame: clicked.frame }, clicked, gesture.count);
  if (!upload) return;
  execution.watch.noteAct(step, 'uploading');
  execution.watch.typed.hasFile = true;
  progress.proof = await file(execution, upload, item);
}

async function type(progress: Progress, gesture: Extract<Gesture, { do: 'type' }>): Promise<void> {
  const { execution, step, field, item, shownAs } = progress;
  const { frame, ref, state } = field;
  const { pattern } = gesture;
  await frame.call('hasOpenedBox', ref);
  // Where nothing follows, the box is one like any other.
  if (gesture === step.recipe?.at(-1)) {
    const asBox = { ...state, type: 'text_box', datePattern: pattern } as const;
    progress.proof = await text(execution, { ...field, state: asBox, isOpen: true }, item);
    return;
  }
  const [mark = '.'] = marksToTry(valueAsText(state.value), state.language);
  const plain = typeof item === 'number' ? writeNumber(item, mark) : valueAsText(item);
  const content = pattern ? withDaysAs(plain, pattern, state.language) : plain;
  await replaceText(
    execution,
    field,
    quote(state.label),
    content,
    /[\r\n\t]|.{100}/.test(content) ? 'at once' : 'keys',
  );
  await waitUntilIdle(execution.session, 'typing');
  shownAs.push(content);
}

async function choose({ execution, field, item, shownAs }: Progress): Promise<void> {
  const name = valueAsText(item);
  const days = daysIn(name);
  if (days.length > 0) return pickDays(execution, field, days);
  const path = await pathTo(execution, field, name);
  if (path) return void shownAs.push(...(await followPath(execution, field, path)));
  const option = await optionAmongListed(execution, field, name);
  shownAs.push(option.label, option.title);
  await pick(execution, field, option);
}

async function slide(progress: Progress): Promise<void> {
  const { execution, field, item } = progress;
  const ref = await field.frame.call('sliderOfPlace', field.ref);
  if (!ref) throw new StepFailure('broken', `${quote(field.state.label)} has no slider.`, { cause: 'unknown_field' });
  const state = await field.frame.call('fieldState', ref);
  const { value } = await (state.kind === 'range' ? assigned : slider)(execution, { ...field, ref, state }, item);
  progress.proof = { value };
}

/** A form is not sent by a recipe's key. */
async function press({ execution, field }: Progress, key: string): Promise<void> {
  await field.frame.call('holdForms', true);
  await pressKey(execution, key).finally(() => field.frame.call('holdForms', false));
  await waitUntilIdle(execution.session);
}

async function check(progress: Progress, gesture: Gesture): Promise<void> {
  const { execution, step, field, item } = progress;
  const own = gestureStepOf(step, gesture);
  if (!own) return;
  const isRight = (shown: Reading): boolean =>
    showsValue(shown, item, field.state.language) || itemsIn(shown).some((one) => isAmong(one, progress.shownAs));
  const look = async (): Promise<Reading> => (await locateFor(execution, own, own.target, 'value')).value;
  const shown = await waitFor(execution, look, isRight, WAITS.field);
  if (!isRight(shown)) throw notTaken(field, valueAsText(item), shown);
  progress.proof = { value: shown };
}

export function perform(progress: Progress, gesture: Gesture): Promise<void> {
  switch (gesture.do) {
    case 'click':
      return click(progress, gesture);
    case 'type':
      return type(progress, gesture);
    case 'choose':
      return choose(progress);
    case 'slide':
      return slide(progress);
    case 'press':
      return press(progress, gesture.key);
    case 'check':
      return check(progress, gesture);
  }
}
