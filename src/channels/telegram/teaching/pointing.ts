import { WbtError } from '../../../base/errors.js';
import { caseless, quote } from '../../../base/text.js';
import type { ListedThing } from '../../../injected/things.js';
import type { Offer, Use } from '../../../teaching/guided/pointing/offers.js';
import type { Way } from '../../../teaching/guided/pointing/ways.js';
import type { Option } from '../dialogue.js';
import { MOST_BUTTONS } from '../values.js';
import type { Lesson } from './lesson.js';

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
  fill: 'The whole group',
  tick: 'This one box',
};

async function thingsOf({ desk, draft_id }: Lesson, { kinds }: Wanted, q: string): Promise<ListedThing[]> {
  const { things } = await desk.call('draft_things', { draft_id, q });
  const found = kinds.flatMap((kind) => things.filter((thing) => thing.kind === kind));
  const exact = found.filter(({ name }) => caseless(name) === caseless(q));
  if (!q || found.length > 0) return exact.length > 0 ? exact : found;
  if (things.length > 0) return things;
  throw new WbtError('not_found', `Nothing on the page says ${quote(q)}.`, 'Try a shorter part of it.');
}

async function chooseThing(lesson: Lesson, wanted: Wanted): Promise<ListedThing | undefined> {
  let things = await thingsOf(lesson, wanted, '');
  for (;;) {
    const options = things
      .slice(0, MOST_BUTTONS)
      .map((thing): Option<ListedThing[]> => [thing.detail ? `${thing.name}: ${thing.detail}` : thing.name, [thing]]);
    const message = { title: wanted.title, foot: 'Press it, or type its words.' };
    things = await lesson.dialogue.ask(message, [...options, ['« Back', []]], ({ text }) =>
      thingsOf(lesson, wanted, text.trim()),
    );
    if (things.length <= 1) return things[0];
  }
}

/** Undefined when the owner goes back. They are asked how it is to be found only where that depends on a record. */
export async function point(lesson: Lesson, wanted: Wanted): Promise<{ offer: Offer; way: Way } | undefined> {
  const thing = await chooseThing(lesson, wanted);
  if (!thing) return undefined;
  const found = await lesson.desk.call('draft_point', { draft_id: lesson.draft_id, ref: thing.ref });
  if (found.is_secret)
    throw new WbtError('forbidden', 'That box is for a secret.', '"Sign in", under "More", fills it safely.');
  const offers = found.offers.filter(({ use }) => wanted.uses.includes(use));
  const uses = offers.map((each): Option<Offer> => [USES[each.use] ?? each.use, each]);
  const offer = offers.length > 1 ? await lesson.dialogue.ask({ title: 'How much of it?' }, uses) : offers[0];
  const isOfRecord = offer?.ways.some(({ target, input }) => input || JSON.stringify(target).includes('"row"'));
  const ways = offer?.ways.slice(0, isOfRecord ? MOST_BUTTONS : 1) ?? [];
  const body = ways.map(({ words }, index) => `${index + 1}. ${words}`).join('\n');
  const numbered = ways.map((way, index): Option<Way> => [String(index + 1), way]);
  const way =
    ways.length > 1 ? await lesson.dialogue.ask({ title: 'Which is it, on every run?', body }, numbered) : ways[0];
  if (!offer || !way) throw new WbtError('not_found', `${quote(thing.name)} cannot be used for that.`);
  return { offer, way };
}
