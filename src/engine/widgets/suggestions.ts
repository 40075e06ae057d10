import { caseless, quote } from '../../base/text.js';
import { waitUntilIdle } from '../../browser/idle.js';
import type { Step } from '../../definition/steps.js';
import { longForm } from '../../definition/target.js';
import { referencesIn } from '../../definition/template.js';
import type { ListedOption } from '../../injected/options.js';
import { clickOn } from '../clicking.js';
import type { PageContext } from '../page-context.js';
import { closeList, optionsOnceListed } from './open-list.js';
import { optionsNamed, theOption } from './options.js';
import type { OpenField } from './widget.js';

/** Some boxes count a text only once it is picked from their suggestions. */

/** `kept` are left open for the next step. */
export type Suggestions = 'none' | 'offered' | 'picked' | 'kept';

/** Whether the step may be about the suggestions themselves. */
function mayUse(step: Step | undefined, options: readonly ListedOption[]): boolean {
  if (step?.do !== 'click') return step !== undefined && ['collect', 'check', 'wait', 'hover'].includes(step.do);
  const { find } = longForm(step.target);
  if (find === undefined || find.startsWith('css=') || referencesIn(find).length > 0) return true;
  return options.some(({ label }) => caseless(label).includes(caseless(find)));
}

async function pick(context: PageContext, field: OpenField, options: ListedOption[], content: string): Promise<void> {
  const { ref, label } = theOption(field, options, content);
  await clickOn(context, { frame: field.frame, ref }, quote(label));
  await waitUntilIdle(context.session, 'glance');
}

/**
 * For a box whose markup says that it suggests. Where no suggestion is the text, the text stands, unless the box keeps
 * a key beside it: that would be sent empty, or as the key of what it held before.
 */
export async function takeDeclared(context: PageContext, field: OpenField, content: string): Promise<Suggestions> {
  const { key, value } = field.state;
  await waitUntilIdle(context.session, 'typing');
  const isThere = (listed: ListedOption[]): boolean => optionsNamed(listed, content).length > 0;
  const options = await optionsOnceListed(context, field, isThere, key === undefined ? 0 : undefined);
  const needsKey = key !== undefined && (options.length > 0 || (key !== '' && value !== '' && value !== content));
  const picks = needsKey || optionsNamed(options, content).length === 1;
  if (picks) await pick(context, field, options, content);
  if (picks || !field.mayLeave) await closeList(context, field);
  if (picks) return 'picked';
  return options.length > 0 ? 'offered' : 'none';
}

/** For any other box: waits for what the typing has set off, and looks. `isPatient` once the box is known to need a pick. */
export async function takeSeen(
  context: PageContext,
  field: OpenField,
  content: string,
  isPatient: boolean,
): Promise<Suggestions> {
  await waitUntilIdle(context.session, isPatient ? 'step' : 'typing');
  const options = await field.frame.call('suggestions', field.ref);
  if (options.length === 0) return 'none';
  if (mayUse(field.next, options)) return 'kept';
  const isWanted = isPatient || field.declared !== 'text_box';
  if (!isWanted || optionsNamed(options, content).length === 0) return 'offered';
  await pick(context, field, options, content);
  return 'picked';
}
