import { quote } from '../../base/text.js';
import { waitUntilIdle } from '../../browser/idle.js';
import type { Option } from '../../injected/field-state.js';
import { clickOn } from '../clicking.js';
import type { PageContext } from '../page-context.js';
import { wantedOptions } from './options.js';
import { confirm, type OpenField, type Widget } from './widget.js';

async function move(context: PageContext, { frame, ref }: OpenField, { label, chosen }: Option): Promise<void> {
  const clickOption = async (count: number): Promise<void> =>
    clickOn(
      context,
      { frame, ref: await frame.call('optionOfPair', ref, label, chosen) },
      `The option ${quote(label)}`,
      { count },
    );
  const hasMoved = async (): Promise<boolean> => {
    await waitUntilIdle(context.session);
    const { options } = await frame.call('fieldState', ref);
    return options.some((option) => option.label === label && option.chosen !== chosen);
  };
  await clickOption(1);
  if (await hasMoved()) return;
  const mover = await frame.call('moverOfPair', ref, !chosen);
  if (mover) await clickOn(context, { frame, ref: mover }, `The button that moves ${quote(label)}`);
  if (!(await hasMoved())) await clickOption(2);
}

/** Two lists, of what is on offer and of what is chosen. A click, a button between them or a double click moves an option. */
export const listPair: Widget = async (context, field, value) => {
  const { options } = field.state;
  const wanted = wantedOptions(field, options, value);
  for (const option of options.filter((other) => other.chosen !== wanted.includes(other)))
    await move(context, field, option);
  const labels = wanted.map(({ label }) => label).sort();
  return confirm(
    context,
    field,
    labels,
    (reading) => JSON.stringify([reading].flat().sort()) === JSON.stringify(labels),
  );
};
