import { quote } from '../../base/text.js';
import { waitUntilIdle } from '../../browser/idle.js';
import type { Reading } from '../../decide/same-value.js';
import { valueAsText } from '../../definition/inputs.js';
import type { ListedOption } from '../../injected/popups.js';
import { clickOn } from '../clicking.js';
import type { PageContext } from '../page-context.js';
import { isAmong, itemsIn, removeChip } from './chips.js';
import { closeList, findOption, openList, optionsOnceListed } from './open-list.js';
import { asList } from './options.js';
import { confirm, type OpenField, unfit, type Widget } from './widget.js';

/** The names that each wanted option can be shown under, once it is chosen. */
type Spellings = string[][];

/** Several choices are shown as chips, or in one text with commas between them. */
function choicesIn(reading: Reading, wanted: Spellings): string[] {
  const isWhole = (item: string): boolean => wanted.some((names) => isAmong(item, names));
  const items = itemsIn(reading);
  if (wanted.some((names) => isAmong(items.join(' '), names))) return [items.join(' ')];
  return items.flatMap((item) => (isWhole(item) || Array.isArray(reading) ? [item] : item.split(', ')));
}

async function shownNow({ frame, ref }: OpenField, wanted: Spellings): Promise<string[]> {
  return choicesIn((await frame.call('fieldState', ref)).value, wanted);
}

async function pick(context: PageContext, { frame }: OpenField, option: ListedOption): Promise<void> {
  await clickOn(context, { frame, ref: option.ref }, `The option ${quote(option.label)}`);
  await waitUntilIdle(context.session, 'glance');
}

/** A choice with no button of its own is taken away by a second click in the list. */
async function dropOthers(
  context: PageContext,
  field: OpenField,
  wanted: Spellings,
  before: readonly string[],
): Promise<void> {
  const isOther = (label: string): boolean => !wanted.some((names) => isAmong(label, names));
  const shown = await shownNow(field, wanted);
  // A dropdown for one choice has replaced the old one, or is about to.
  if (shown.length < 2 && wanted.length > 0) return;
  for (const label of shown.filter((item) => isOther(item) && isAmong(item, before))) {
    await closeList(context, field);
    if (await removeChip(context, field, label)) continue;
    await openList(context, field);
    const options = await optionsOnceListed(context, field, (listed) => listed.length > 0);
    const option = options.find((other) => isAmong(label, [other.label, other.title]));
    if (option) await pick(context, field, option);
  }
}

/** A dropdown that a script draws: opened, searched and clicked in, as a person would. It ends with exactly the value. */
export const listbox: Widget = async (context, field, value) => {
  const { frame, state } = field;
  const names = asList(value);
  if (state.kind === 'select' && state.type === 'dropdown' && names.length > 1)
    throw unfit(field, `${quote(state.label)} takes one option, not ${names.length}.`);
  const wanted: Spellings = names.map((name) => [name]);
  const before = choicesIn(state.value, wanted);
  // Text that stands in a search box is not yet a choice.
  const isOnlyTyped = state.takesTyping && state.kind !== 'select' && !Array.isArray(state.value);
  await frame.call('noteWhatIsShown');
  for (const [index, name] of names.entries()) {
    if (isAmong(name, before) && !isOnlyTyped) continue;
    const option = await findOption(context, field, name);
    wanted[index]?.push(option.label, option.title);
    // In a list for several choices, a click on a chosen option takes it away.
    const isHeld = [option.label, option.title].some((label) => isAmong(label, before)) && !isOnlyTyped;
    if (!isHeld) await pick(context, field, option);
  }
  // Some menus show what was chosen only once they have closed.
  await closeList(context, field);
  await dropOthers(context, field, wanted, before);
  await closeList(context, field);
  const isRight = (reading: Reading): boolean => {
    const shown = choicesIn(reading, wanted);
    return (
      shown.length === wanted.length && wanted.every((spellings) => shown.some((item) => isAmong(item, spellings)))
    );
  };
  return confirm(context, field, valueAsText(value), isRight);
};
