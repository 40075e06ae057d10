import { WbtError } from '../../../base/errors.js';
import { caseless, quote } from '../../../base/text.js';
import type { ListedThing } from '../../../injected/pointed-element.js';
import type { Locator } from '../../../teaching/guided/pointing/locators.js';
import { type Offer, SAYS_SAVE, type Use } from '../../../teaching/guided/pointing/offers.js';
import type { Option } from '../dialogue.js';
import { lines } from '../message.js';
import { MOST_BUTTONS } from '../values.js';
import type { TeachingChat } from './teaching-chat.js';

/** Choosing a thing on the draft's page by buttons, as the console does by pointing. */

interface Wanted {
  title: string;
  /** The kinds that get a button, in this order. */
  kinds: ListedThing['kind'][];
  uses: Use[];
}

const USES: Partial<Record<Use, string>> = {
  value: 'This one value',
  table: 'The whole table',
  list: 'This list or column',
  fill: 'The field as it is',
  line: 'A field of each line',
  click: 'Just click it',
  add_line: 'It adds a line',
  tick: 'This one box',
};

async function thingsOf({ bot, draft_id }: TeachingChat, { kinds }: Wanted, q: string): Promise<ListedThing[]> {
  const { things } = await bot.call('draft_things', { draft_id, q });
  const found = kinds.flatMap((kind) => things.filter((thing) => thing.kind === kind));
  const exact = found.filter(({ name }) => caseless(name) === caseless(q));
  if (!q || found.length > 0) return exact.length > 0 ? exact : found;
  if (things.length > 0) return things;
  throw new WbtError('not_found', `Nothing on the page says ${quote(q)}.`, 'Try a shorter part of it.');
}

function labelOf({ kind, name, detail }: ListedThing, all: readonly ListedThing[]): string {
  const isTelling = kind === 'text' || all.filter((other) => other.name === name).length > 1;
  return detail && isTelling ? `${name}: ${detail}` : name;
}

async function chooseThing(teaching: TeachingChat, wanted: Wanted): Promise<ListedThing | undefined> {
  const all = await thingsOf(teaching, wanted, '');
  const saves = ({ name }: ListedThing): number => Number(wanted.uses.includes('submit') && SAYS_SAVE.test(name));
  let things = all.sort((one, other) => saves(other) - saves(one));
  for (;;) {
    const count = things.length > MOST_BUTTONS + 1 ? MOST_BUTTONS : things.length;
    const options = things.slice(0, count).map((thing): Option<ListedThing[]> => [labelOf(thing, things), [thing]]);
    if (count < things.length) options.push([`${things.length - count} more…`, things.slice(count)]);
    const message = { title: wanted.title, foot: 'Press it, or type its words.' };
    things = await teaching.dialogue.ask(message, [...options, ['« Back', []]], ({ text }) =>
      thingsOf(teaching, wanted, text.trim()),
    );
    if (things.length <= 1) return things[0];
  }
}

/** Only a record, which goes by a row or a number, can be meant in several ways. */
function chooseLocator(
  { dialogue }: TeachingChat,
  { name }: ListedThing,
  locators: Locator[],
): Promise<Locator | undefined> | Locator | undefined {
  const [first, second] = locators;
  const isRecord = /\d/.test(name) || (typeof first?.target === 'object' && first.target.row !== undefined);
  if (!second || !isRecord) return first;
  const shown = locators.slice(0, MOST_BUTTONS);
  const body = lines(...shown.map(({ words }, index) => `${index + 1}. ${words}`));
  const foot = 'A name in {{ }} is a value that each run gives. If in doubt, take the first.';
  const numbered = shown.map((locator, index): Option<Locator> => [String(index + 1), locator]);
  return dialogue.choose({ title: 'How shall a run find it?', body, foot }, numbered);
}

/** Undefined when the owner goes back. */
export async function point(teaching: TeachingChat, wanted: Wanted): Promise<(Locator & { offer: Offer }) | undefined> {
  const thing = await chooseThing(teaching, wanted);
  if (!thing) return undefined;
  const found = await teaching.bot.call('draft_point', { draft_id: teaching.draft_id, ref: thing.ref });
  if (found.is_secret)
    throw new WbtError('forbidden', 'That box is for a secret. "Sign in", under "More", fills it safely.');
  const offers = found.offers.filter(({ use }) => wanted.uses.includes(use));
  const uses = offers.map((each): Option<Offer> => [USES[each.use] ?? each.use, each]);
  const offer = offers.length > 1 ? await teaching.dialogue.ask({ title: 'Which do you mean?' }, uses) : offers[0];
  if (!offer) throw new WbtError('not_found', `${quote(thing.name)} cannot be used for that.`);
  const locator = await chooseLocator(teaching, thing, offer.ways);
  return locator && { ...locator, offer };
}
