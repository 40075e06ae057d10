import { quote } from '../../base/text.js';
import { waitUntilIdle } from '../../browser/idle.js';
import { namesChip } from '../../decide/chips.js';
import type { Reading } from '../../decide/same-value.js';
import { clickOn } from '../clicking.js';
import type { PageContext } from '../page-context.js';
import { asList } from './options.js';
import { takeSeen } from './suggestions.js';
import { pressEnter, replaceText } from './typing.js';
import { confirm, type OpenField, type Widget } from './widget.js';

export function itemsIn(reading: Reading): string[] {
  return [reading].flat().map(String).filter(Boolean);
}

export function isAmong(name: string, names: readonly string[]): boolean {
  return names.some((other) => namesChip(other, name) || namesChip(name, other));
}

/** False if the value is no chip. One with no button of its own is selected, and deleted by the key. */
export async function removeChip(context: PageContext, field: OpenField, label: string): Promise<boolean> {
  const { frame } = field;
  const remover = await frame.call('chipRemover', field.ref, label);
  if (!remover) return false;
  await clickOn(context, { frame, ref: remover.ref }, `The button that removes ${quote(label)}`);
  if (!remover.isButton) await waitUntilIdle(context.session, 'glance');
  if (!remover.isButton && (await frame.call('chipRemover', field.ref, label)))
    await context.session.tab.press('Delete');
  await confirm(context, field, `no ${label}`, (reading) => !itemsIn(reading).includes(label));
  return true;
}

/** A box that makes a chip of each suggestion that is picked, and of each text that is ended with Enter. */
export const chips: Widget = async (context, field, value) => {
  const { frame, ref, state } = field;
  const wanted = asList(value);
  const chipsNow = async (name?: string): Promise<string[]> => {
    const shown = await frame.call('shownAt', ref, name);
    return Array.isArray(shown) ? shown : [];
  };
  const dropOthers = async (): Promise<void> => {
    for (const label of (await chipsNow()).filter((name) => !isAmong(name, wanted)))
      await removeChip(context, field, label);
  };
  await dropOthers();
  for (const name of wanted) {
    await frame.call('noteWhatIsShown', ref);
    if (isAmong(name, await chipsNow(name))) continue;
    await replaceText(context, field, quote(state.label), name);
    const suggestions = await takeSeen(context, { ...field, next: undefined, declared: undefined }, name, false);
    if (suggestions !== 'picked') await pressEnter(context, field);
    await chipsNow(name);
  }
  // Chips that look like nothing else are known only once one has been made.
  const made = await chipsNow();
  if (wanted.every((name) => isAmong(name, made))) await dropOthers();
  const isRight = (reading: Reading): boolean =>
    (Array.isArray(reading) || reading === '') &&
    itemsIn(reading).length === wanted.length &&
    wanted.every((name) => isAmong(name, itemsIn(reading)));
  return confirm(context, field, wanted, isRight);
};
