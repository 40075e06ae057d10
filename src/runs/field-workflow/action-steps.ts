import { quote } from '../../base/text.js';
import { unlessGone } from '../../browser/cdp.js';
import type { Step } from '../../definition/steps.js';
import type { Target } from '../../definition/target.js';
import { asLiteral } from '../../definition/template.js';
import type { Execution } from '../../engine/execution.js';
import { StepFailure } from '../../engine/failure.js';
import { survey } from '../../engine/frames.js';
import { type Located, locate, notThere, type Search, search, theOnly } from '../../engine/locate.js';
import type { Handle } from '../../engine/page-context.js';
import { waitFor } from '../../engine/waiting.js';
import type { Purpose } from '../../injected/candidates.js';
import type { Effect } from '../../injected/click-effect.js';
import type { Selector } from '../../injected/selector.js';
import type { WorkflowAction } from './arguments.js';
import type { FilledField } from './field.js';

/** The step that an action comes to on this page, and what the page's markup says that it would do. */
export interface ActionStep {
  step: Step;
  effect: Effect;
}

interface Reading {
  target: string;
  purpose: Purpose;
}

/** "Details" and "Menu" are tags too, so a word is a selector only in small letters, and only if no label says it. */
function readingsOf(written: string, purpose: Purpose): Reading[] {
  const text = asLiteral(written);
  const asLabel = { target: text, purpose };
  const asSelector = { target: `css=${text}`, purpose };
  if (text.startsWith('css=')) return [asLabel];
  if (/[#.[>:*]/.test(text) || text === 'form') return [asSelector, asLabel];
  return text === text.toLowerCase() ? [asLabel, asSelector] : [asLabel];
}

async function findTarget(execution: Execution, written: string, purpose: Purpose): Promise<Search & Reading> {
  const look = async (): Promise<(Search & Reading)[]> => {
    const searches: (Search & Reading)[] = [];
    for (const reading of readingsOf(written, purpose))
      searches.push({ ...reading, ...(await search(execution, reading.target, purpose)) });
    return searches;
  };
  const results = await waitFor(execution, look, (searches) => searches.some(({ missing }) => !missing));
  const found = results.find(({ missing }) => !missing);
  if (found) return found;
  const missed = results.find(({ missing }) => missing !== 'selector') ?? results[0];
  throw missed ? await notThere(execution, missed) : new StepFailure('broken', `There is no ${quote(written)}.`);
}

async function stillThere(execution: Execution, field: FilledField): Promise<Handle> {
  const isThere = await unlessGone(field.frame.call('holdsElement', field.ref, field.ref));
  return isThere ? field : locate(execution, asLiteral(field.name), 'field');
}

function targetOf({ css, nth }: Selector): Target {
  return { find: `css=${asLiteral(css)}`, nth };
}

async function stepToSendForm({ frame, ref }: Handle, id: string): Promise<ActionStep> {
  const sender = await frame.call('senderOf', ref);
  if (!sender) throw new StepFailure('broken', 'No button plainly sends this form. Name one in "target".');
  const { key, effect } = sender;
  const target = targetOf(sender);
  return { step: key ? { do: 'press', id, key, target } : { do: 'click', id, target }, effect };
}

/** Of several forms, the one that was filled in is meant. */
async function ownForm({ matches }: Search, field: FilledField): Promise<Located | undefined> {
  for (const match of matches) {
    if (match.frame === field.frame && (await unlessGone(match.frame.call('holdsElement', match.ref, field.ref))))
      return match;
  }
  return undefined;
}

async function stepToSubmit(
  execution: Execution,
  written: string,
  field: FilledField,
  id: string,
): Promise<ActionStep> {
  if (written === '') return stepToSendForm(await stillThere(execution, field), id);
  const found = await findTarget(execution, written, 'submit');
  const element = (await ownForm(found, field)) ?? theOnly(found);
  if (await element.frame.call('isForm', element.ref)) return stepToSendForm(element, id);
  const { frame, ref } = element;
  return {
    step: { do: 'click', id, target: targetOf(await frame.call('selectorOf', ref)) },
    effect: await frame.call('effectOfClick', ref),
  };
}

/** "arrowdown" as it is dictated, in the spelling that the browser knows. */
function spelt(key: string): string {
  return key
    .replace(/[a-z]{2,}/gi, (word) => word.toLowerCase())
    .replace(/(^|\+)(left|right)$/, '$1arrow$2')
    .replace(/(?<=arrow|page)[a-z]/, (letter) => letter.toUpperCase())
    .replace(/f(?=\d)/, 'F');
}

/** Finds the step for an action. This only looks at the page, and changes nothing. */
export async function stepOfAction(
  execution: Execution,
  action: WorkflowAction,
  field: FilledField,
  id: string,
): Promise<ActionStep> {
  const { type, target } = action;
  switch (type) {
    case 'navigate':
      return { step: { do: 'navigate', id, url: asLiteral(target) }, effect: 'harmless' };
    case 'wait':
      return { step: { do: 'wait', id, seconds: Number(target) }, effect: 'harmless' };
    case 'keyboard': {
      const answers = await survey(execution, (frame) => frame.call('effectOfKey', target));
      const effect = answers.find(({ answer }) => answer)?.answer ?? 'unclear';
      return { step: { do: 'press', id, key: spelt(target) }, effect };
    }
    case 'click': {
      const found = await findTarget(execution, target, 'click');
      const { frame, ref } = theOnly(found);
      return { step: { do: 'click', id, target: found.target }, effect: await frame.call('effectOfClick', ref) };
    }
    case 'submit': {
      const { step, effect } = await stepToSubmit(execution, target, field, id);
      // The caller has said that it sends, so only a GET form is given the benefit of the doubt.
      return { step, effect: effect === 'search' || effect === 'get' ? effect : 'post' };
    }
  }
}
