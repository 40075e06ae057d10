import { quote } from '../../base/text.js';
import { WAITS } from '../../base/time-limits.js';
import { waitUntilIdle } from '../../browser/idle.js';
import { type Reading, showsTyped, showsValue } from '../../decide/same-value.js';
import { daysIn, showsDays } from '../../decide/spellings.js';
import { type Value, valueAsText } from '../../definition/inputs.js';
import { readBoolean } from '../../definition/parameters.js';
import type { Gesture, Recipe } from '../../definition/recipe.js';
import type { ListedOption } from '../../injected/options.js';
import type { Execution } from '../execution.js';
import { waitFor } from '../waiting.js';
import { isAmong, itemsIn } from '../widgets/chips.js';
import { confirmPicked } from '../widgets/date.js';
import { confirmChoices } from '../widgets/listbox.js';
import { isOpen, pick } from '../widgets/open-list.js';
import { asList, wantedOptions } from '../widgets/options.js';
import { confirm, notTaken, type OpenField, type Proof, unfit } from '../widgets/widget.js';
import { type Fill, type Progress, perform } from './gestures.js';

/** Fills a field by the gestures that WBT was shown. They say how; whether the value went in is still read from the page. */

function has(recipe: Recipe, ...kinds: Gesture['do'][]): boolean {
  return recipe.some((gesture) => kinds.includes(gesture.do));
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
