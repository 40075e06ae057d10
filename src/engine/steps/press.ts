import { headline } from '../../base/errors.js';
import { quote } from '../../base/text.js';
import { unlessGone } from '../../browser/cdp.js';
import type { Frame } from '../../browser/frame.js';
import { holdsTyped } from '../../decide/same-value.js';
import { isWrite, type Step } from '../../definition/steps.js';
import type { Target } from '../../definition/target.js';
import type { Action, Execution, Preparation } from '../execution.js';
import { StepFailure } from '../failure.js';
import { foreignFrames, survey } from '../frames.js';
import { locate } from '../locate.js';
import { locateFor } from '../locate-step.js';
import type { Filled } from '../page-context.js';
import { aftermath } from './click.js';

const KEY_NAMES: Record<string, string> = {
  ctrl: 'Control',
  cmd: 'Meta',
  esc: 'Escape',
  return: 'Enter',
  down: 'ArrowDown',
  up: 'ArrowUp',
};

/** "ctrl+enter" as people write it, in the names that the browser knows. */
function keyName(written: string): string {
  return written.replace(
    /[a-z]{2,}\d*/gi,
    (word) => KEY_NAMES[word.toLowerCase()] ?? word.charAt(0).toUpperCase() + word.slice(1),
  );
}

/** A key goes wherever the focus is, so that must be a frame that the WBT may use. */
async function requireOwnFocus(execution: Execution): Promise<void> {
  const focused = await survey(execution, (frame) => frame.call('holdsFocus'));
  if (focused.some(({ answer }) => answer) || (await foreignFrames(execution)).length === 0) return;
  throw new StepFailure('broken', 'The focus is in a frame that may not be used here.', { cause: 'foreign_focus' });
}

/** A page can take the focus away at any moment, so a key that follows typing is kept for the box that was typed in. */
async function holdFocusIn(execution: Execution, { step, scope, label, held }: Filled): Promise<Frame> {
  if (held && (await unlessGone(held.frame.call('holdFocus', held.ref)))) return held.frame;
  // Some boxes are swapped for a twin as they are used.
  const { frame, ref } = await locate({ ...execution, ...scope }, step.target, 'field');
  const { value, language } = await frame.call('fieldState', ref);
  if (holdsTyped(String(held?.value), String(value), language) && (await frame.call('holdFocus', ref))) return frame;
  throw new StepFailure('broken', `${quote(label)} has lost its text or cannot take the key, so none was pressed.`);
}

export async function pressKey({ session }: Execution, key: string): Promise<void> {
  session.activity.hasActed = true;
  try {
    await session.tab.press(keyName(key));
  } catch (error) {
    if (!/Unknown key/.test(headline(error))) throw error;
    session.activity.hasActed = false;
    throw new StepFailure('broken', `${quote(key)} is not a key. Use a name such as Enter, Tab, Escape or Control+s.`);
  }
}

export async function preparePress(execution: Execution, step: Step, key: string, target?: Target): Promise<Action> {
  const element = target === undefined ? undefined : await locateFor(execution, step, target, 'presence');
  const typedIn = execution.filled.findLast((one) => one.step === execution.watch.lastStep && one.held?.takesKeys);
  return async () => {
    if (element && !(await element.frame.call('focus', element.ref))) {
      throw new StepFailure('broken', `The ${element.summary} cannot take a key.`);
    }
    const holder = typedIn && !element ? await holdFocusIn(execution, typedIn) : undefined;
    if (!holder) await requireOwnFocus(execution);
    await pressKey(execution, key);
    // Enter hands the last box's text over to the page: to a search, or to a list of chips.
    if (!isWrite(step) && keyName(key) === 'Enter') execution.filled.pop();
    const seen = await aftermath(execution, step);
    if (holder && !isWrite(step) && (await unlessGone(holder.call('wasKeyLost'))))
      throw new StepFailure('broken', `The page took ${quote(typedIn?.label ?? '')} away before the key reached it.`);
    return `Pressed ${key}. ${seen}`;
  };
}

export const press: Preparation<'press'> = (execution, step) => preparePress(execution, step, step.key, step.target);
