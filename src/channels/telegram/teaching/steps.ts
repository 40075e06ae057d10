import { WbtError } from '../../../base/errors.js';
import { stepInWords } from '../../../definition/sentences.js';
import type { WrittenStep } from '../../../definition/steps.js';
import type { Use } from '../../../teaching/guided/pointing/offers.js';
import type { DraftRecord } from '../../../teaching/guided/record.js';
import { lines } from '../message.js';
import { openLoop } from './filling.js';
import type { Lesson } from './lesson.js';
import { point } from './pointing.js';

/** The questions behind each kind of step, but for filling. */

/** As a browser's address bar takes it. */
export function asAddress(text: string): string {
  const scheme = /^(localhost|[\d.]+)(:|\/|$)/.test(text) ? 'http' : 'https';
  const url = /^[a-z][a-z\d+.-]*:\/\//i.test(text) ? text : `${scheme}://${text}`;
  if (/^https?:\/\/\S+$/i.test(url) && URL.canParse(url)) return url;
  throw new WbtError('invalid_arguments', 'That is not a web address.', 'Copy it from your browser.');
}

export async function goTo(lesson: Lesson): Promise<void> {
  const url = await lesson.dialogue.text({ title: 'To which address?' }, [], asAddress);
  await lesson.add([{ do: 'navigate', url }]);
}

export async function click(lesson: Lesson, draft: DraftRecord): Promise<void> {
  const loop = openLoop(draft)?.loop;
  const uses: Use[] = loop && !loop.add ? ['add_line', 'click'] : ['click'];
  const chosen = await point(lesson, { title: 'What do you click?', kinds: ['link', 'button'], uses });
  if (!chosen) return;
  const { target, input } = chosen.way;
  if (loop && chosen.offer.use === 'add_line') await lesson.add([{ ...loop, add: target }], [], { step_id: loop.id });
  else await lesson.add([{ do: 'click', target }], [input]);
}

async function offerReadBack(lesson: Lesson, verify: WrittenStep[]): Promise<void> {
  const message = { title: 'Shall every run prove its write like this?', body: lines(...verify.map(stepInWords)) };
  if (await lesson.dialogue.agrees(message, 'Yes', 'No')) await lesson.test({ action: 'set', verify });
}

export async function submit(lesson: Lesson): Promise<void> {
  const chosen = await point(lesson, { title: 'Which button sends it?', kinds: ['button'], uses: ['submit'] });
  if (!chosen) return;
  const foot =
    'A test really saves these values on the site. Without one, agents need your approval until a run has succeeded.';
  const isSent = await lesson.dialogue.agrees(
    { title: 'Send it for real now?', foot },
    'Send it for real',
    'Send nothing',
  );
  if (isSent) await lesson.desk.chat.say({ title: 'I am sending it, and will then look for the new record' });
  const { proposal } = await lesson.add([{ do: 'submit', target: chosen.way.target }], [chosen.way.input], {
    skip_submit: !isSent,
  });
  if (proposal?.verify) await offerReadBack(lesson, proposal.verify);
}

export async function read(lesson: Lesson): Promise<void> {
  const chosen = await point(lesson, {
    title: 'What shall I read?',
    kinds: ['table', 'text', 'field'],
    uses: ['value', 'table', 'list'],
  });
  if (!chosen) return;
  const { use, name = 'value', as } = chosen.offer;
  const columns = chosen.offer.columns?.map(({ sample: _sample, ...column }) => column);
  const shape =
    use === 'table' || use === 'list' ? { as: use, columns: columns?.length ? columns : undefined } : { as };
  await lesson.add([{ do: 'collect', name, target: chosen.way.target, ...shape } as WrittenStep], [chosen.way.input]);
}

export async function download(lesson: Lesson): Promise<void> {
  const chosen = await point(lesson, { title: 'What gives the file?', kinds: ['link', 'button'], uses: ['download'] });
  if (!chosen) return;
  await lesson.add(
    [{ do: 'download', name: chosen.offer.name ?? 'file', target: chosen.way.target }],
    [chosen.way.input],
  );
}
