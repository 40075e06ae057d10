import { WbtError } from '../../../base/errors.js';
import { parse } from '../../../base/schema.js';
import type { Input } from '../../../definition/inputs.js';
import { nameFrom, wbtNameSchema } from '../../../definition/names.js';
import type { ActionResult } from '../../../teaching/guided/action.js';
import type { DraftRecord, StepRecord } from '../../../teaching/guided/draft-record.js';
import type { Asker } from '../bot-context.js';
import type { Option } from '../dialogue.js';
import { lines } from '../message.js';
import { askValue, MOST_BUTTONS } from '../values.js';
import { fill } from './filling.js';
import { asAddress, click, download, goTo, read, submit } from './steps.js';
import { TeachingChat } from './teaching-chat.js';

/** The creator's guided conversation, with buttons in place of a model. */

/** What a button of the menu does. True ends the conversation. */
type MenuAction = (teaching: TeachingChat, draft: DraftRecord) => Promise<unknown>;

function innerLines({ inner, otherwise }: StepRecord): string[] {
  const linesOf = (record: StepRecord): string[] => [`• ${record.words}`, ...innerLines(record)];
  const all = [
    ...inner.flatMap(linesOf),
    ...(otherwise.length > 0 ? ['Otherwise:'] : []),
    ...otherwise.flatMap(linesOf),
  ];
  return all.map((line) => `    ${line}`);
}

function stepsInWords({ pages }: DraftRecord): string {
  const records = pages.flatMap(({ steps }) => steps);
  return lines(...records.flatMap((record, index) => [`${index + 1}. ${record.words}`, ...innerLines(record)]));
}

async function signIn(teaching: TeachingChat): Promise<void> {
  await teaching.test({ action: 'sign_in' });
}

async function offerSignIn(teaching: TeachingChat): Promise<void> {
  const guidance = teaching.lastLook?.guidance;
  if (!guidance?.moves.includes('sign_in')) return;
  const title =
    guidance.code === 'sign_in_needed'
      ? 'This is a sign-in page. Shall I sign in?'
      : 'Does the chore need you to be signed in?';
  if (await teaching.dialogue.agrees({ title }, 'Sign in', 'Go on without')) await signIn(teaching);
}

async function namePage(teaching: TeachingChat): Promise<void> {
  const foot = 'The next steps belong to it.';
  await teaching.do({
    action: 'add_page',
    name: await teaching.dialogue.text({ title: 'What do you call this page?', foot }),
  });
}

function chooseInput({ dialogue }: TeachingChat, { inputs }: DraftRecord): Promise<Input | undefined> {
  const options = inputs.slice(0, MOST_BUTTONS).map((input): Option<Input> => [input.name, input]);
  return dialogue.choose({ title: 'Which one?' }, options);
}

const changeExample: MenuAction = async (teaching, draft) => {
  const input = await chooseInput(teaching, draft);
  if (!input) return;
  const example = (await askValue(teaching, { ...input, required: true, default: undefined })) as Input['example'];
  await teaching.test({ action: 'set', inputs: [{ ...input, example }] });
};

const renameInput: MenuAction = async (teaching, draft) => {
  const input = await chooseInput(teaching, draft);
  if (!input) return;
  const name = await teaching.dialogue.text({ title: `What shall ${input.name} be called?` }, [], nameFrom);
  await teaching.do({ action: 'set', rename: { [input.name]: name } });
};

const undo: MenuAction = async (teaching) => {
  await teaching.test({ action: 'undo' });
  await teaching.bot.chat.say({ title: 'The steps now', body: stepsInWords(await teaching.record()) });
};

const publish: MenuAction = async (teaching, draft) => {
  const { dialogue, bot } = teaching;
  if (draft.guidance.lacks === 'write')
    throw new WbtError('conflict', 'It sends nothing yet. Use "Send the form" first.');
  const message = {
    title: `Publish ${draft.name}?`,
    body: lines(draft.description, stepsInWords(draft), draft.success),
  };
  if (!(await dialogue.agrees(message, 'Publish', 'Not yet'))) return false;
  const { ok, message: body, checks } = await teaching.do({ action: 'publish' });
  if (!ok) throw new WbtError('conflict', lines(body, checks.at(-1)?.seen));
  await bot.chat.say({ title: 'Published', body, buttons: [['Run it', `run:${draft.name}`]] });
  return true;
};

const discard: MenuAction = async (teaching, { name }) => {
  if (!(await teaching.dialogue.agrees({ title: `Discard ${name}?` }, 'Discard', 'Keep it'))) return false;
  await teaching.bot.chat.say({ body: (await teaching.do({ action: 'discard' })).message });
  return true;
};

const more: MenuAction = async (teaching, draft) => {
  const action = await teaching.dialogue.choose<MenuAction>({ title: 'The steps so far', body: stepsInWords(draft) }, [
    ['Go to an address', goTo],
    ['Download a file', download],
    ['Sign in', signIn],
    ['Name the page', namePage],
    ['Change a test value', changeExample],
    ['Rename an input', renameInput],
    ['Undo', undo],
    ['Discard the draft', discard],
  ]);
  return action?.(teaching, draft);
};

function menuFor({ guidance }: DraftRecord): Option<MenuAction>[] {
  const sending: Option<MenuAction>[] = guidance.moves.includes('submit') ? [['Send the form', submit]] : [];
  return [
    ['Click', click],
    ['Fill in a field', fill],
    ...sending,
    ['Read data', read],
    ['More', more],
    ['Finish', publish],
  ];
}

/** What goes wrong in one action ends that action, and not the conversation. */
async function attempt<T>({ bot }: TeachingChat, action: () => Promise<T>): Promise<T | undefined> {
  try {
    return await action();
  } catch (error) {
    if (!(error instanceof WbtError)) throw error;
    // The creator's advice is in words for an agent.
    await bot.chat.say({ title: 'That did not work', body: error.message });
    return undefined;
  }
}

async function begin(teaching: TeachingChat): Promise<void> {
  const { dialogue, bot } = teaching;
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
    if (bot.services.catalog.find(name))
      throw new WbtError('conflict', `There is a tool ${name} already.`, 'Choose another name.');
    return name;
  };
  const isFree = wbtNameSchema.safeParse(suggested).success && !bot.services.catalog.find(suggested);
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
    if ((await attempt(teaching, () => teaching.test({ ...call, url })))?.ok) return;
  }
}

async function draftToGoOn({ bot, dialogue }: Asker): Promise<string | undefined> {
  const { drafts = [] } = (await bot.call('wbt_creator', { action: 'status' })) as Pick<ActionResult, 'drafts'>;
  const options = drafts.filter(({ steps }) => steps > 0).map(({ name, draft_id }): Option<string> => [name, draft_id]);
  if (options.length === 0) return undefined;
  return dialogue.ask<string | undefined>({ title: 'Go on with a draft?' }, [
    ['A new tool', undefined],
    ...options.slice(0, MOST_BUTTONS),
  ]);
}

export async function teach(asker: Asker): Promise<void> {
  const teaching = new TeachingChat(asker, await draftToGoOn(asker));
  if (teaching.draftId === undefined) await begin(teaching);
  else await attempt(teaching, () => teaching.test({ action: 'test' }));
  await attempt(teaching, () => offerSignIn(teaching));
  for (;;) {
    const draft = await teaching.record();
    const action = await teaching.dialogue.ask({ title: 'What do you do next?' }, menuFor(draft));
    if ((await attempt(teaching, () => action(teaching, draft))) === true) return;
  }
}
