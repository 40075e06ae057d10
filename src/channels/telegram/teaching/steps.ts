import { WbtError } from '../../../base/errors.js';
import { stepInWords } from '../../../definition/sentences.js';
import type { WrittenStep } from '../../../definition/steps.js';
import type { DraftRecord } from '../../../teaching/guided/draft-record.js';
import type { Use } from '../../../teaching/guided/pointing/offers.js';
import { lines } from '../message.js';
import { openLoop } from './filling.js';
import { point } from './pointing.js';
import type { TeachingChat } from './teaching-chat.js';

/** The questions behind each kind of step, but for filling. */

/** Completes a typed address as a browser's address bar does. */
export function asAddress(text: string): string {
  const scheme = /^(localhost|[\d.]+)(:|\/|$)/.test(text) ? 'http' : 'https';
  const url = /^[a-z][a-z\d+.-]*:\/\//i.test(text) ? text : `${scheme}://${text}`;
  if (/^https?:\/\/\S+$/i.test(url) && URL.canParse(url)) return url;
  throw new WbtError('invalid_arguments', 'That is not a web address.', 'Copy it from your browser.');
}

export async function goTo(teaching: TeachingChat): Promise<void> {
  const url = await teaching.dialogue.text({ title: 'To which address?' }, [], asAddress);
  await teaching.add([{ do: 'navigate', url }]);
}

export async function click(teaching: TeachingChat, draft: DraftRecord): Promise<void> {
  const loop = openLoop(draft)?.loop;
  const uses: Use[] = loop && !loop.add ? ['add_line', 'click'] : ['click'];
  const chosen = await point(teaching, { title: 'What do you click?', kinds: ['link', 'button'], uses });
  if (!chosen) return;
  const { target, input } = chosen;
  if (loop && chosen.offer.use === 'add_line') await teaching.add([{ ...loop, add: target }], [], { step_id: loop.id });
  else await teaching.add([{ do: 'click', target }], [input]);
}

async function offerReadBack(teaching: TeachingChat, verify: WrittenStep[]): Promise<void> {
  const message = { title: 'Shall every run prove its write like this?', body: lines(...verify.map(stepInWords)) };
  if (await teaching.dialogue.agrees(message, 'Yes', 'No')) await teaching.test({ action: 'set', verify });
}

export async function submit(teaching: TeachingChat): Promise<void> {
  const chosen = await point(teaching, { title: 'Which button sends it?', kinds: ['button'], uses: ['submit'] });
  if (!chosen) return;
  const foot =
    'A test really saves these values on the site. Without one, agents need your approval until a run has succeeded.';
  const isSent = await teaching.dialogue.agrees(
    { title: 'Send it for real now?', foot },
    'Send it for real',
    'Send nothing',
  );
  if (isSent) await teaching.bot.chat.say({ title: 'I am sending it, and will then look for the new record' });
  const { proposal } = await teaching.add([{ do: 'submit', target: chosen.target }], [chosen.input], {
    skip_submit: !isSent,
  });
  if (proposal?.verify) await offerReadBack(teaching, proposal.verify);
}

export async function read(teaching: TeachingChat): Promise<void> {
  const chosen = await point(teaching, {
    title: 'What shall I read?',
    kinds: ['table', 'text', 'field'],
    uses: ['value', 'table', 'list'],
  });
  if (!chosen) return;
  const { use, name = 'value', as } = chosen.offer;
  const columns = chosen.offer.columns?.map(({ sample: _sample, ...column }) => column);
  const shape =
    use === 'table' || use === 'list' ? { as: use, columns: columns?.length ? columns : undefined } : { as };
  await teaching.add([{ do: 'collect', name, target: chosen.target, ...shape } as WrittenStep], [chosen.input]);
}

export async function download(teaching: TeachingChat): Promise<void> {
  const chosen = await point(teaching, {
    title: 'What gives the file?',
    kinds: ['link', 'button'],
    uses: ['download'],
  });
  if (!chosen) return;
  await teaching.add([{ do: 'download', name: chosen.offer.name ?? 'file', target: chosen.target }], [chosen.input]);
}
