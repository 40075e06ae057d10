import { caseless, quote } from '../../base/text.js';
import type { Reading } from '../../decide/same-value.js';
import { clickOn } from '../clicking.js';
import type { PageContext } from '../page-context.js';
import { asList } from './options.js';
import { pressEnter, replaceText } from './typing.js';
import { confirm, type OpenField, type Widget } from './widget.js';

export function itemsIn(reading: Reading): string[] {
  return [reading].flat().map(String).filter(Boolean);
}

export function isAmong(name: string, names: readonly string[]): boolean {
  return names.some((other) => caseless(other) === caseless(name));
}

/** False if the value has no button to take it away. */
export async function removeChip(context: PageContext, field: OpenField, label: string): Promise<boolean> {
  const { frame } = field;
  const ref = await frame.call('chipRemover', field.ref, label);
  if (!ref) return false;
  await clickOn(context, { frame, ref }, `The button that removes ${quote(label)}`);
  await confirm(context, field, `no ${label}`, (reading) => !itemsIn(reading).includes(label));
  return true;
}

/** A box that makes a chip of each text that is ended with Enter. */
export const chips: Widget = async (context, field, value) => {
  const wanted = asList(value);
  const held = itemsIn(field.state.value);
  for (const label of held.filter((name) => !isAmong(name, wanted))) await removeChip(context, field, label);
  for (const name of wanted.filter((other) => !isAmong(other, held))) {
    await replaceText(context, field, quote(field.state.label), name);
    await pressEnter(context, field);
  }
  const isRight = (reading: Reading): boolean =>
    (Array.isArray(reading) || reading === '') &&
    itemsIn(reading).length === wanted.length &&
    wanted.every((name) => isAmong(name, itemsIn(reading)));
  return confirm(context, field, wanted, isRight);
};
