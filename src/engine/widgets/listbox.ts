import { quote } from '../../base/text.js';
import { WAITS } from '../../base/time-limits.js';
import { waitUntilIdle } from '../../browser/idle.js';
import type { Reading } from '../../decide/same-value.js';
import { valueAsText } from '../../definition/inputs.js';
import type { ListedOption } from '../../injected/options.js';
import { StepFailure } from '../failure.js';
import type { PageContext } from '../page-context.js';
import { waitFor } from '../waiting.js';
import { followPath, pathTo } from './cascade.js';
import { isAmong, itemsIn, removeChip } from './chips.js';
import { closeList, findOption, openList, optionsOnceListed, pick } from './open-list.js';
import { asList } from './options.js';
import { pressEnter, replaceText } from './typing.js';
import { confirm, hasBeenSent, type OpenField, type Proof, unfit, type Widget } from './widget.js';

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
  return choicesIn(await frame.call('shownAt', ref), wanted);
}

/** A choice with no button of its own is taken away by a second click in the list. */
async function dropOthers(
  context: PageContext,
  field: OpenField,
  wanted: Spellings,
  before: readonly string[],
): Promise<void> {
  const isOther = (label: string): boolean => !wanted.some((names) => isAmong(label, names));
  // A list that is still sliding shut adds its options to what the place shows.
  const hasOnlyChoices = (items: readonly string[]): boolean => items.length <= before.length + wanted.length;
  const shown = await waitFor(context, () => shownNow(field, wanted), hasOnlyChoices, WAITS.optionsOpening);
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

/** A box that makes chips may take a word that it does not offer. Text that only stays in the box proves nothing. */
async function addChip(context: PageContext, field: OpenField, name: string): Promise<boolean> {
  const { frame, ref, state, declared, mayPressEnter } = field;
  if (!state.takesTyping || !mayPressEnter || declared === 'dropdown' || context.session.activity.isWrite) return false;
  await replaceText(context, field, quote(state.label), name);
  await waitUntilIdle(context.session, 'typing');
  await pressEnter(context, field);
  const shown = await frame.call('shownAt', ref, name);
  return Array.isArray(shown) && isAmong(name, shown);
}

/** Gives the names under which the choice may show, or none if it was made as a new chip. */
async function choose(
  context: PageContext,
  field: OpenField,
  name: string,
  held: readonly string[],
): Promise<string[]> {
  const path = await pathTo(context, field, name);
  if (path) return followPath(context, field, path);
  const [found] = await Promise.allSettled([findOption(context, field, name)]);
  if (found.status === 'rejected') {
    const isMissing = found.reason instanceof StepFailure && found.reason.details.errors !== undefined;
    if (isMissing && (await addChip(context, field, name))) return [];
    throw found.reason;
  }
  const names = [found.value.label, found.value.title];
  // In a list for several choices, a click on a chosen option takes it away.
  if (!names.some((label) => isAmong(label, held))) await pick(context, field, found.value);
  return names;
}

/** A face that only counts its choices leaves it to the list to say which they are. */
async function settleByList(context: PageContext, field: OpenField, wanted: Spellings): Promise<Proof | undefined> {
  const isWanted = ({ label }: ListedOption): boolean => wanted.some((names) => isAmong(label, names));
  const listed = async (): Promise<ListedOption[]> => {
    await openList(context, field);
    return optionsOnceListed(context, field, (options) => options.length > 0);
  };
  const isWrong = (option: ListedOption): boolean => option.chosen !== isWanted(option);
  for (const { label } of (await listed()).filter(isWrong)) {
    const option = (await listed()).find((other) => other.label === label);
    if (option && isWrong(option)) await pick(context, field, option);
  }
  const chosen = (await listed()).filter((option) => option.chosen);
  await closeList(context, field);
  const shown = await field.frame.call('shownAt', field.ref);
  const named = chosen.filter(({ label }) => String(shown).includes(label)).length;
  const isCounted = String(shown)
    .match(/\d+/g)
    ?.some((count) => Number(count) + named === wanted.length);
  const isRight = chosen.length === wanted.length && chosen.every(isWanted) && isCounted;
  return isRight ? { value: chosen.map(({ label }) => label), shown } : undefined;
}

/** Takes away what was chosen before and is not wanted, and sees that exactly the wanted choices are left. */
export async function confirmChoices(context: PageContext, field: OpenField, wanted: Spellings): Promise<Proof> {
  // Some menus show what was chosen only once they have closed.
  await closeList(context, field);
  await dropOthers(context, field, wanted, choicesIn(field.state.value, wanted));
  await closeList(context, field);
  const isRight = (reading: Reading): boolean => {
    const shown = choicesIn(reading, wanted);
    return (
      shown.length === wanted.length && wanted.every((spellings) => shown.some((item) => isAmong(item, spellings)))
    );
  };
  const shown = await field.frame.call('shownAt', field.ref);
  const isCount = !isRight(shown) && /\d/.test(String(shown)) && !/\d/.test(String(wanted));
  const proof = isCount ? await settleByList(context, field, wanted) : undefined;
  return proof ?? confirm(context, field, valueAsText(wanted.map(([name = '']) => name)), isRight);
}

/** A dropdown that a script draws: opened, searched and clicked in, as a person would. It ends with exactly the value. */
export const listbox: Widget = async (context, field, value) => {
  const { frame, ref, state } = field;
  const names = asList(value);
  if (state.kind === 'select' && state.type === 'dropdown' && names.length > 1)
    throw unfit(field, `${quote(state.label)} takes one option, not ${names.length}.`);
  const wanted: Spellings = names.map((name) => [name]);
  // Text that stands in a search box is not yet a choice.
  const isOnlyTyped = state.takesTyping && state.kind !== 'select' && !Array.isArray(state.value);
  const held = isOnlyTyped ? [] : choicesIn(state.value, wanted);
  let rung: Proof['rung'];
  if (!field.isOpen) await frame.call('noteWhatIsShown', ref);
  for (const [index, name] of names.entries()) {
    if (isAmong(name, held)) continue;
    const shownAs = await choose(context, field, name, held);
    // A list that is still settling can swallow a click.
    const isUntouched = async (): Promise<boolean> => String(await frame.call('shownAt', ref)) === String(state.value);
    if (!state.takesTyping && !Array.isArray(value) && !isAmong(String(state.value), shownAs)) {
      await closeList(context, field);
      const staysSo = await waitFor(context, isUntouched, (isSo) => !isSo, WAITS.field);
      if (staysSo && !hasBeenSent(context)) await choose(context, field, name, held);
    }
    if (shownAs.length === 0) rung = 'enter';
    wanted[index]?.push(...shownAs);
  }
  return { ...(await confirmChoices(context, field, wanted)), rung };
};
