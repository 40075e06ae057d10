import { WbtError } from '../../../base/errors.js';
import { parse } from '../../../base/schema.js';
import type { Input } from '../../../definition/inputs.js';
import { nameFrom, wbtNameSchema } from '../../../definition/names.js';
import type { Ending } from '../../../teaching/guided/lesson.js';
import type { DraftRecord } from '../../../teaching/guided/record.js';
import type { Option } from '../dialogue.js';
import { lines } from '../message.js';
import { type Asker, askValue, MOST_BUTTONS } from '../values.js';
import { fill } from './filling.js';
import { Lesson } from './lesson.js';
import { asAddress, click, download, goTo, read, submit } from './steps.js';

/** The creator's guided conversation, with buttons in place of a model. */

/** True ends the conversation. */
type Move = (lesson: Lesson, draft: DraftRecord) => Promise<unknown>;

function stepsInWords({ pages }: DraftRecord): string {
  return lines(...pages.flatMap(({ steps }) => steps).map(({ words }, index) => `${index + 1}. ${words}`));
}

async function signIn(lesson: Lesson): Promise<void> {
  await lesson.test({ action: 'sign_in' });
}

async function offerSignIn(lesson: Lesson): Promise<void> {
  const shown = lesson.lastLook?.sign_in;
  const title =
    shown === 'form' ? 'This is a sign-in page. Shall I sign in?' : 'Does the chore need you to be signed in?';
  if (shown && (await lesson.dialogue.agrees({ title }, 'Sign in', 'Go on without'))) await signIn(lesson);
}

async function namePage(lesson: Lesson): Promise<void> {
  const foot = 'The next steps belong to it.';
  await lesson.do({
    action: 'add_page',
    name: await lesson.dialogue.text({ title: 'What do you call this page?', foot }),
  });
}

function chooseInput({ dialogue }: Lesson, { inputs }: DraftRecord): Promise<Input | undefined> {
  const options = inputs.slice(0, MOST_BUTTONS).map((input): Option<Input> => [input.name, input]);
  return dialogue.ask<Input | undefined>({ title: 'Which one?' }, [...options, ['« Back', undefined]]);
}

const changeExample: Move = async (lesson, draft) => {
  const input = await chooseInput(lesson, draft);
  if (!input) return;
  const example = (await askValue(lesson, { ...input, required: true, default: undefined })) as Input['example'];
  await lesson.test({ action: 'set', inputs: [{ ...input, example }] });
};

const renameInput: Move = async (lesson, draft) => {
  const input = await chooseInput(lesson, draft);
  if (!input) return;
  const name = await lesson.dialogue.text({ title: `What shall ${input.name} be called?` }, [], nameFrom);
  await lesson.do({ action: 'set', rename: { [input.name]: name } });
};

const undo: Move = async (lesson) => {
  await lesson.test({ action: 'undo' });
  await lesson.desk.chat.say({ title: 'The steps now', body: stepsInWords(await lesson.record()) });
};

const publish: Move = async (lesson, draft) => {
  const { dialogue, desk } = lesson;
  const steps = draft.pages.flatMap((page) => page.steps);
  if (draft.wbt_type === 'submitting_form' && !steps.some(({ is_write }) => is_write))
    throw new WbtError('conflict', 'It sends nothing yet. Use "Send the form" first.');
  const message = { title: `Publish ${draft.name}?`, body: lines(draft.description, stepsInWords(draft)) };
  if (!(await dialogue.agrees(message, 'Publish', 'Not yet'))) return false;
  const { ok, message: body, checks } = await lesson.do({ action: 'publish' });
  if (!ok) throw new WbtError('conflict', lines(body, checks.at(-1)?.seen));
  await desk.chat.say({ title: 'Published', body, buttons: [['Run it', `run:${draft.name}`]] });
  return true;
};

const discard: Move = async (lesson, { name }) => {
  if (!(await lesson.dialogue.agrees({ title: `Discard ${name}?` }, 'Discard', 'Keep it'))) return false;
  await lesson.desk.chat.say({ body: (await lesson.do({ action: 'discard' })).message });
  return true;
};

const more: Move = async (lesson, draft) => {
  const move = await lesson.dialogue.ask<Move | undefined>({ title: 'The steps so far', body: stepsInWords(draft) }, [
    ['Go to an address', goTo],
    ['Download a file', download],
    ['Sign in', signIn],
    ['Name the page', namePage],
    ['Change a test value', changeExample],
    ['Rename an input', renameInput],
    ['Undo', undo],
    ['Discard the draft', discard],
    ['« Back', undefined],
  ]);
  return move?.(lesson, draft);
};

function movesFor({ wbt_type }: DraftRecord): Option<Move>[] {
  const sending: Option<Move>[] = wbt_type === 'submitting_form' ? [['Send the form', submit]] : [];
  return [
    ['Click', click],
    ['Fill in a field', fill],
    ...sending,
    ['Read data', read],
    ['More', more],
    ['Finish', publish],
  ];
}

/** What goes wrong in one move ends that move, and not the lesson. */
async function attempt<T>({ desk }: Lesson, move: () => Promise<T>): Promise<T | undefined> {
  try {
    return await move();
  } catch (error) {
    if (!(error instanceof WbtError)) throw error;
    // The creator's advice is in words for an agent.
    await desk.chat.say({ title: 'That did not work', body: error.message });
    return undefined;
  }
}

async function begin(lesson: Lesson): Promise<void> {
  const { dialogue, desk } = lesson;
  const description = await dialogue.text({
    title: 'What is the chore, in a sentence?',
    foot: '/cancel ends this at any time.',
  });
  const suggested = nameFrom(
    description
      .replace(/\b(an?|the|my)\s/gi, '')
      .split(/\s+/)
      .slice(0, 3)
      .join(' '),
  );
  const freeName = (text: string): string => {
    const name = parse(wbtNameSchema, nameFrom(text) || text, 'invalid_arguments');
    if (desk.services.catalog.find(name))
      throw new WbtError('conflict', `There is a tool ${name} already.`, 'Choose another name.');
    return name;
  };
  const isFree = wbtNameSchema.safeParse(suggested).success && !desk.services.catalog.find(suggested);
  const name = await dialogue.text(
    { title: 'What shall the tool be called?' },
    isFree ? [[suggested, suggested]] : [],
    freeName,
  );
  const isWriting = await dialogue.agrees(
    { title: 'Does it send a form, or only read?' },
    'It sends a form',
    'It only reads',
  );
  const isSupervised = await dialogue.agrees(
    { title: "Shall an agent's runs wait for your approval?" },
    'Ask me each time',
    'Run at once',
  );
  const call = {
    action: 'start',
    name,
    description,
    wbt_type: isWriting ? 'submitting_form' : 'getting_data',
    wbt_automation_mode: isSupervised ? 'supervised' : 'autonomous',
  } as const;
  for (;;) {
    const url = await dialogue.text({ title: 'At what web address does it start?' }, [], asAddress);
    if ((await attempt(lesson, () => lesson.test({ ...call, url })))?.ok) return;
  }
}

async function draftToGoOn({ desk, dialogue }: Asker): Promise<string | undefined> {
  const { drafts = [] } = (await desk.call('wbt_creator', { action: 'status' })) as Pick<Ending, 'drafts'>;
  const options = drafts.filter(({ steps }) => steps > 0).map(({ name, draft_id }): Option<string> => [name, draft_id]);
  if (options.length === 0) return undefined;
  return dialogue.ask<string | undefined>({ title: 'Go on with a draft?' }, [
    ['A new tool', undefined],
    ...options.slice(0, MOST_BUTTONS),
  ]);
}

export async function teach(asker: Asker): Promise<void> {
  const lesson = new Lesson(asker, await draftToGoOn(asker));
  if (lesson.draftId === undefined) await begin(lesson);
  else await attempt(lesson, () => lesson.test({ action: 'test' }));
  await attempt(lesson, () => offerSignIn(lesson));
  for (;;) {
    const draft = await lesson.record();
    const move = await lesson.dialogue.ask({ title: 'What do you do next?' }, movesFor(draft));
    if ((await attempt(lesson, () => move(lesson, draft))) === true) return;
  }
}
