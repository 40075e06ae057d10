import { quote } from '../../base/text.js';
import { render } from '../../definition/template.js';
import { pageShows } from '../conditions.js';
import type { Preparation } from '../execution.js';
import { StepFailure } from '../failure.js';
import { notThere, search } from '../locate.js';
import { waitFor } from '../waiting.js';

export const wait: Preparation<'wait'> = async (execution, step) => async () => {
  const { seconds, target, text = '' } = step;
  if (seconds !== undefined) {
    await execution.session.deadline(seconds * 1000).elapse();
    return `Waited ${seconds} s.`;
  }
  // This step is for what is slow, so it is as patient as with a page that loads.
  const patienceMs = step.optional ? execution.patienceMs : execution.session.rules.replyMs;
  if (await waitFor(execution, () => pageShows(execution, target, text), Boolean, patienceMs)) return 'It is there.';
  if (target) throw await notThere(execution, await search(execution, target, 'presence'));
  throw new StepFailure('broken', `The page did not come to say ${quote(render(text, execution.values))}.`, {
    nearest: [],
  });
};
