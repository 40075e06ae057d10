import { headline } from '../../base/errors.js';
import { quote } from '../../base/text.js';
import { isWrite, type Step } from '../../definition/steps.js';
import type { Target } from '../../definition/target.js';
import type { Action, Execution, Preparation } from '../execution.js';
import { StepFailure } from '../failure.js';
import { foreignFrames, survey } from '../frames.js';
import { locateFor } from '../locate.js';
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

export async function preparePress(execution: Execution, step: Step, key: string, target?: Target): Promise<Action> {
  const element = target === undefined ? undefined : await locateFor(execution, step, target, 'presence');
  return async () => {
    const { session } = execution;
    if (element && !(await element.frame.call('focus', element.ref))) {
      throw new StepFailure('broken', `The ${element.summary} cannot take a key.`);
    }
    await requireOwnFocus(execution);
    session.activity.hasActed = true;
    try {
      await session.tab.press(keyName(key));
    } catch (error) {
      if (!/Unknown key/.test(headline(error))) throw error;
      session.activity.hasActed = false;
      throw new StepFailure(
        'broken',
        `${quote(key)} is not a key. Use a name such as Enter, Tab, Escape or Control+s.`,
      );
    }
    // Enter hands the last box's text over to the page: to a search, or to a list of chips.
    if (!isWrite(step) && keyName(key) === 'Enter') execution.filled.pop();
    return `Pressed ${key}. ${await aftermath(execution, step)}`;
  };
}

export const press: Preparation<'press'> = (execution, step) => preparePress(execution, step, step.key, step.target);
