import { quote } from '../base/text.js';
import { WAITS } from '../base/time-limits.js';
import { waitUntilIdle } from '../browser/idle.js';
import { type Reading, showsTyped, showsValue } from '../decide/same-value.js';
import { daysIn, marksToTry, showsDays, withDaysAs, writeNumber } from '../decide/spellings.js';
import { type Value, valueAsText } from '../definition/inputs.js';
import { readBoolean } from '../definition/parameters.js';
import type { Gesture, Recipe } from '../definition/recipe.js';
import type { StepOf } from '../definition/steps.js';
import type { ListedOption } from '../injected/popups.js';
import type { Execution } from './execution.js';
import { StepFailure } from './failure.js';
import { locateFor } from './locate-step.js';
import { gestureStepOf } from './memory.js';
import { pressKey } from './steps/press.js';
import { waitFor } from './waiting.js';
import { followPath, pathTo } from './widgets/cascade.js';
import { isAmong, itemsIn } from './widgets/chips.js';
import { confirmPicked, pickDays } from './widgets/date.js';
import { file } from './widgets/file.js';
import { confirmChoices } from './widgets/listbox.js';
import { assigned } from './widgets/native-input.js';
import { isOpen, optionAmongListed, pick } from './widgets/open-list.js';
import { asList, wantedOptions } from './widgets/options.js';
import { clickForChooser } from './widgets/place.js';
import { slider } from './widgets/slider.js';
import { text } from './widgets/text.js';
import { replaceText } from './widgets/typing.js';
import { confirm, notTaken, type OpenField, type Proof, unfit } from './widgets/widget.js';

/** Fills a field by the gestures that WBT was shown. They say how; whether the value went in is still read from the page. */

type Fill = StepOf<'fill'>;

interface Progress {
  execution: Execution;
  step: Fill;
  field: OpenField;
  /** The one value that is going in, and the names under which it may show. */
  item: Value;
  shownAs: string[];
  /** Set by a gesture that has proof of its own, as an upload has. */
  proof?: Proof;
}

function has(recipe: Recipe, ...kinds: Gesture['do'][]): boolean {
  return recipe.some((gesture) => kinds.includes(gesture.do));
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

function perform(progress: Progress, gesture: Gesture): Promise<void> {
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

/** With nothing to open first, the answers stand in the page. One that is ticked there and not wanted is clicked off. */
async function chooseAnswers(execution: Execution, field: OpenField, value: Value): Promise<Proof> {
  const answers = (): Promise<ListedOption[]> => field.frame.call('answersAt', field.ref);
  const asGroup: OpenField = { ...field, state: { ...field.state, type: 'multi_selection_checkboxes' } };
  const wanted = wantedOptions(asGroup, await answers(), value).map(({ label }) => label);
  const isWrong = ({ label, chosen }: ListedOption): boolean => chosen !== wanted.includes(label);
  for (const isToChoose of [true, false]) {
    const wrong = (await answers()).filter((answer) => isWrong(answer) && answer.chosen !== isToChoose);
    for (const answer of wrong) await pick(execution, field, answer);
  }
  const seen = await waitFor(execution, answers, (all) => !all.some(isWrong), WAITS.field);
  const chosen = seen.filter((answer) => answer.chosen).map(({ label }) => label);
  if (seen.some(isWrong)) throw notTaken(field, wanted, chosen);
  return { value: Array.isArray(value) ? chosen : (chosen[0] ?? '') };
}

/** A switch that is marked only while it is on counts as off once it has been seen on. */
async function toggle(progress: Progress, recipe: Recipe, wanted: boolean): Promise<Proof> {
  const { execution, field } = progress;
  const { frame, ref } = field;
  let hasBeenOn = false;
  const look = async (): Promise<boolean | undefined> => {
    const isOn = (await frame.call('isPlaceOn', ref)) ?? readBoolean(await frame.call('shownAt', ref));
    hasBeenOn ||= isOn === true;
    return isOn ?? (hasBeenOn ? false : undefined);
  };
  const turn = async (from: boolean | undefined): Promise<boolean | undefined> => {
    for (const gesture of recipe) await perform(progress, gesture);
    return waitFor(execution, look, (isOn) => isOn !== from, WAITS.field);
  };
  let value = await look();
  if (value === undefined) value = await turn(value);
  if (value === !wanted) value = await turn(value);
  if (value !== wanted) throw notTaken(field, wanted, value ?? 'neither on nor off');
  return { value };
}

async function confirmOne({ execution, field, item, shownAs }: Progress, recipe: Recipe): Promise<Proof> {
  const { frame, ref, state } = field;
  const days = daysIn(valueAsText(item));
  const isPicked = has(recipe, 'choose');
  if (days.length > 0 && isPicked) return confirmPicked(execution, field, valueAsText(item));
  if (isPicked) return confirmChoices(execution, field, [shownAs]);
  await frame.call('leaveBox', ref);
  await waitUntilIdle(execution.session);
  const isRight = (shown: Reading): boolean =>
    shownAs.some((text) => showsTyped(text, shown, state.language)) ||
    showsValue(shown, item, state.language) ||
    (days.length > 0 && showsDays(String(shown), days, state.language));
  return confirm(execution, field, valueAsText(item), isRight);
}

async function putAll(start: Progress, recipe: Recipe, value: Value): Promise<Proof> {
  const { execution, field } = start;
  const items = Array.isArray(value) && has(recipe, 'type', 'choose') ? asList(value) : [value];
  const held = Array.isArray(value) || !has(recipe, 'type') ? itemsIn(field.state.value) : [];
  const all = items.map((item): Progress => ({ ...start, item, shownAs: [valueAsText(item)] }));
  await field.frame.call('noteWhatIsShown', field.ref);
  for (const progress of all.filter(({ item }) => !isAmong(valueAsText(item), held))) {
    // A list for several choices stays open, and a click would close it.
    const isStillOpen = recipe[0]?.do === 'click' && progress !== all[0] && (await isOpen(field));
    for (const gesture of recipe.slice(Number(isStillOpen))) await perform(progress, gesture);
  }
  const [only, other] = all;
  if (only?.proof) return other ? { value: all.flatMap(({ proof }) => itemsIn(proof?.value ?? '')) } : only.proof;
  if (only && !Array.isArray(value)) return confirmOne(only, recipe);
  return confirmChoices(
    execution,
    field,
    all.map(({ shownAs }) => shownAs),
  );
}

export async function followRecipe(execution: Execution, step: Fill, field: OpenField, value: Value): Promise<Proof> {
  const { recipe = [] } = step;
  const start: Progress = { execution, step, field, item: value, shownAs: [] };
  const isTicked = has(recipe, 'type', 'choose', 'slide', 'check') ? undefined : readBoolean(value);
  if (value === '' && has(recipe, 'choose') && field.state.value !== '')
    throw unfit(field, `WBT was shown how to choose in ${quote(field.state.label)}, but not how to empty it.`);
  let proof: Proof;
  if (isTicked !== undefined) proof = await toggle(start, recipe, isTicked);
  else if (recipe[0]?.do === 'choose') proof = await chooseAnswers(execution, field, value);
  else proof = await putAll(start, recipe, value);
  return { ...proof, shown: await field.frame.call('shownAt', field.ref) };
}
