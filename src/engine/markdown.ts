import { LIMITS } from '../base/limits.js';
import { type StepOf, WHOLE_PAGE } from '../definition/steps.js';
import { longForm } from '../definition/target.js';
import type { Execution } from './execution.js';
import { StepFailure } from './failure.js';
import { survey } from './frames.js';
import { queryOf } from './locate.js';
import { locateFor } from './locate-step.js';

/** A page with its frames, what stands under one heading, or the element that any other target finds. */
async function htmlOf(execution: Execution, step: StepOf<'collect'>): Promise<string> {
  const { within, row, nth } = longForm(step.target);
  const query = queryOf(step.target, 'value', execution.values);
  const isPlain = within === undefined && row === undefined && nth === undefined;
  const answers = isPlain ? await survey(execution, (frame) => frame.call('seenHtml', query)) : [];
  const found = answers.flatMap(({ answer }) => answer);
  if (step.target === WHOLE_PAGE || found.length === 1) return found.join('');
  const { frame, ref } = await locateFor(execution, step, step.target, 'value');
  return frame.call('seenHtmlAt', ref);
}

export async function markdownOf(execution: Execution, step: StepOf<'collect'>): Promise<string> {
  const html = await htmlOf(execution, step);
  if (html.length > LIMITS.answerBytes)
    throw new StepFailure('failed', 'That is more than 5 MB of text. Name a part of the page as the "target".');
  const { NodeHtmlMarkdown } = await import('node-html-markdown');
  return NodeHtmlMarkdown.translate(html, { bulletMarker: '-' });
}
