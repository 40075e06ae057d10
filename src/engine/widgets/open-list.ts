import { caseless, quote, unique } from '../../base/text.js';
import { WAITS } from '../../base/time-limits.js';
import { waitUntilIdle } from '../../browser/idle.js';
import type { ListedOption } from '../../injected/options.js';
import { clickOn } from '../clicking.js';
import type { Handle, PageContext } from '../page-context.js';
import { waitFor } from '../waiting.js';
import { noSuchOption, optionsNamed, theOption } from './options.js';
import { replaceText } from './typing.js';
import type { OpenField } from './widget.js';

/** Opening, searching and closing the list of a dropdown that a script draws. */

const MOST_SCROLLS = 300;

export async function optionsOnceListed(
  context: PageContext,
  field: OpenField,
  isEnough: (options: ListedOption[]) => boolean,
  patienceMs = WAITS.optionSearch,
): Promise<ListedOption[]> {
  const look = (): Promise<ListedOption[]> =>
    waitUntilIdle(context.session, 'glance').then(() => field.frame.call('listedOptions', field.ref));
  return waitFor(context, look, isEnough, patienceMs);
}

export async function pick(context: PageContext, { frame }: OpenField, option: ListedOption): Promise<void> {
  await clickOn(context, { frame, ref: option.ref }, `The option ${quote(option.label)}`);
  await waitUntilIdle(context.session, 'glance');
}

export function isOpen({ frame, ref }: OpenField): Promise<boolean> {
  return frame.call('isListOpen', ref);
}

/** Opens the list unless it is open, and gives its search box if it has one. */
export async function openList(context: PageContext, field: OpenField): Promise<Handle | undefined> {
  const { frame, ref, state } = field;
  if (!(await isOpen(field)))
    await clickOn(context, { frame, ref: await frame.call('openerOf', ref) }, quote(state.label));
  const look = (): Promise<string | undefined> =>
    waitUntilIdle(context.session, 'glance').then(() => frame.call('searchBoxOf', ref));
  const isShown = async (found?: string): Promise<boolean> =>
    found !== undefined || (await frame.call('listedOptions', ref)).length > 0;
  const box = await waitFor(context, look, isShown, WAITS.optionSearch);
  return box === undefined ? undefined : { frame, ref: box };
}

/** Escape comes last, since it can also close a dialog that the field is in. */
export async function closeList(context: PageContext, field: OpenField): Promise<void> {
  const closes = (patienceMs: number): Promise<boolean> =>
    waitFor(context, async () => !(await isOpen(field)), Boolean, patienceMs);
  await waitUntilIdle(context.session, 'glance');
  if (await closes(0)) return;
  await field.frame.call('blur');
  if (await closes(WAITS.closing)) return;
  await field.frame.call('refocus');
  await context.session.tab.press('Escape');
  if ((await closes(WAITS.closing)) || field.state.takesTyping) return;
  await clickOn(
    context,
    { frame: field.frame, ref: await field.frame.call('openerOf', field.ref) },
    quote(field.state.label),
  );
  await closes(WAITS.closing);
}

/** Goes through a list that draws only the options in view. Gives those of the place where it stopped. */
async function scrollThrough(
  context: PageContext,
  field: OpenField,
  isEnough: (options: ListedOption[]) => boolean,
): Promise<ListedOption[]> {
  const { frame, ref } = field;
  let options: ListedOption[] = [];
  const readAndScroll = async (): Promise<boolean> => {
    await waitUntilIdle(context.session, 'glance');
    // Asked before the reading, so that nothing drawn between the two is scrolled past unread.
    const isDrawn = await frame.call('doOptionsFillView', ref);
    options = await frame.call('listedOptions', ref);
    return isEnough(options) || (isDrawn && (await frame.call('scrollOptions', ref, 'next')));
  };
  await frame.call('scrollOptions', ref, 'top');
  for (let scrolls = 0; scrolls < MOST_SCROLLS && !isEnough(options); scrolls += 1) {
    if (await waitFor(context, readAndScroll, Boolean, WAITS.optionsDrawing)) continue;
    // Room that no option came to fill is a heading's or a footer's.
    if (!(await frame.call('scrollOptions', ref, 'next'))) break;
  }
  return options;
}

/** A list that narrows only after a pause would otherwise do so under the pointer, or after a twin was overlooked. */
async function search(context: PageContext, field: OpenField, box: Handle, words: string): Promise<void> {
  const labelsOf = (options: ListedOption[]): string => options.map(({ label }) => label).join('\n');
  const before = await field.frame.call('listedOptions', field.ref);
  await replaceText(context, box, 'The search box', words);
  if (before.every(({ label }) => caseless(label).includes(caseless(words)))) return;
  await optionsOnceListed(context, field, (now) => labelsOf(now) !== labelsOf(before), WAITS.optionsOpening);
}

/** Looks through the list as it stands, and notes in `seen` what it offers. */
async function lookThrough(
  context: PageContext,
  field: OpenField,
  wanted: string,
  seen: Set<string>,
  patienceMs: number,
): Promise<ListedOption[]> {
  const hasWanted = (options: ListedOption[]): boolean => {
    for (const { label } of options.filter(({ disabled }) => !disabled)) seen.add(label);
    return optionsNamed(options, wanted).length > 0;
  };
  const options = await optionsOnceListed(context, field, hasWanted, patienceMs);
  const mayBeFurtherDown = !hasWanted(options) && (await field.frame.call('canScrollOptions', field.ref));
  return mayBeFurtherDown ? scrollThrough(context, field, hasWanted) : options;
}

/** In a list that is open, and has been searched if it can be. */
export async function optionAmongListed(context: PageContext, field: OpenField, wanted: string): Promise<ListedOption> {
  const seen = new Set<string>();
  const options = await lookThrough(context, field, wanted, seen, WAITS.optionSearch);
  if (optionsNamed(options, wanted).length === 0) throw noSuchOption(field, wanted, [...seen]);
  return theOption(field, options, wanted);
}

export async function findOption(context: PageContext, field: OpenField, wanted: string): Promise<ListedOption> {
  const searchBox = await openList(context, field);
  const seen = new Set<string>();
  // A site may not search the whole of what it shows, and a typing slip finds nothing, so less and less is tried.
  const searches = searchBox ? unique([wanted, wanted.split(' ')[0] ?? '', wanted.slice(0, 3), '']) : [''];
  // A box that has taken new words before is not searched for long.
  const isOpenEnded = field.learnt.rung === 'enter';
  for (const words of isOpenEnded ? searches.slice(0, 1) : searches) {
    if (searchBox) await search(context, field, searchBox, words);
    if (isOpenEnded) await waitUntilIdle(context.session, 'typing');
    const patienceMs = searchBox ? WAITS.optionSearch : WAITS.optionsOpening;
    const options = await lookThrough(context, field, wanted, seen, isOpenEnded ? 0 : patienceMs);
    if (optionsNamed(options, wanted).length > 0) return theOption(field, options, wanted);
    if (options.length > 0 && words !== wanted) break;
  }
  throw noSuchOption(field, wanted, [...seen]);
}
