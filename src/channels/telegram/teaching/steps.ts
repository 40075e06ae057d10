import { WbtError } from '../../../base/errors.js';
import { fingerprint } from '../../../base/json.js';
import type { Input, Value } from '../../../definition/inputs.js';
import { stepInWords } from '../../../definition/sentences.js';
import type { WrittenStep } from '../../../definition/steps.js';
import { asLiteral } from '../../../definition/template.js';
import type { Option } from '../dialogue.js';
import { lines } from '../message.js';
import { askValue } from '../values.js';
import type { Lesson, Outcome } from './lesson.js';
import { point } from './pointing.js';

/** The questions behind each kind of step. */

function add(
  lesson: Lesson,
  steps: WrittenStep[],
  inputs: (Input | undefined)[] = [],
  skip_submit?: boolean,
): Promise<Outcome> {
  return lesson.test({
    action: 'add_steps',
    steps,
    inputs: inputs.filter((input) => input !== undefined),
    skip_submit,
  });
}

/** As a browser's address bar takes it. */
export function asAddress(text: string): string {
  const url = /^[a-z][a-z\d+.-]*:\/\//i.test(text) ? text : `https://${text}`;
  if (/^https?:\/\/\S+$/i.test(url) && URL.canParse(url)) return url;
  throw new WbtError('invalid_arguments', 'That is not a web address.', 'Copy it from your browser.');
}

export async function goTo(lesson: Lesson): Promise<void> {
  const url = await lesson.dialogue.text({ title: 'To which address?' }, [], asAddress);
  await add(lesson, [{ do: 'navigate', url }]);
}

export async function click(lesson: Lesson): Promise<void> {
  const chosen = await point(lesson, { title: 'What do you click?', kinds: ['link', 'button'], uses: ['click'] });
  if (chosen) await add(lesson, [{ do: 'click', target: chosen.way.target }], [chosen.way.input]);
}

/** The step's value, and the new input that it stands for, if any. */
async function sourceOf(lesson: Lesson, input: Input, example: Value): Promise<[Value, Input?]> {
  const alike = (await lesson.record()).inputs.filter(
    (other) => fingerprint(other.example ?? null) === fingerprint(example),
  );
  const asked: [Value, Input] = [`{{${input.name}}}`, { ...input, example }];
  // A file that was sent is deleted in time, so no run could count on it.
  if (input.type === 'file') return asked;
  return lesson.dialogue.ask<[Value, Input?]>({ title: 'Does it change from run to run?' }, [
    ['Yes, ask each time', asked],
    ['Yes, and it is optional', [asked[0], { ...asked[1], required: false }]],
    ['No, always this', [asLiteral(example)]],
    ...alike.map(({ name }): Option<[Value]> => [`The same as ${name}`, [`{{${name}}}`]]),
  ]);
}

export async function fill(lesson: Lesson): Promise<void> {
  const chosen = await point(lesson, { title: 'Which field?', kinds: ['field'], uses: ['fill', 'tick'] });
  const { input, options = [], isSearch } = chosen?.offer ?? {};
  if (!chosen || !input) return;
  const shown = { ...input, example: undefined, options: options.length > 0 ? options : undefined };
  const example = (await askValue(lesson, shown, 'With what value shall we test it?')) as Value;
  const [value, fresh] = await sourceOf(lesson, input, example);
  const enter: WrittenStep[] = isSearch ? [{ do: 'press', key: 'Enter' }] : [];
  await add(lesson, [{ do: 'fill', target: chosen.way.target, value }, ...enter], [chosen.way.input, fresh]);
}

export async function fillLines(lesson: Lesson): Promise<void> {
  const { steps = [], inputs = [] } = lesson.sight?.proposal ?? {};
  const rows = inputs.find(({ type }) => type === 'rows');
  if (!rows) return;
  const example = (await askValue(lesson, rows)) as Record<string, unknown>[];
  await add(
    lesson,
    steps.filter((step) => step.do === 'each'),
    [{ ...rows, example }],
  );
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
  const { proposal } = await add(lesson, [{ do: 'submit', target: chosen.way.target }], [chosen.way.input], !isSent);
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
  await add(lesson, [{ do: 'collect', name, target: chosen.way.target, ...shape } as WrittenStep], [chosen.way.input]);
}

export async function download(lesson: Lesson): Promise<void> {
  const chosen = await point(lesson, { title: 'What gives the file?', kinds: ['link', 'button'], uses: ['download'] });
  if (!chosen) return;
  await add(
    lesson,
    [{ do: 'download', name: chosen.offer.name ?? 'file', target: chosen.way.target }],
    [chosen.way.input],
  );
}
