import { newId } from '../../base/ids.js';
import { clip } from '../../base/text.js';
import type { WbtSummary } from '../../catalog/describe.js';
import { isRequired, type Values } from '../../definition/inputs.js';
import type { FieldError } from '../../definition/parameters.js';
import type { BodyOf } from '../../operations/list.js';
import type { Asker, BotContext } from './bot-context.js';
import type { Option } from './dialogue.js';
import { lines, type Message } from './message.js';
import { CHAT_KEY, resultMessage, runInWords } from './results.js';
import { askEach, MOST_BUTTONS, review } from './values.js';

/** The commands for tools and their runs. */

const MOST_OPTIONAL_ASKED = 4;
const LATEST_RUNS = 10;

export async function listTools(bot: BotContext, words: string): Promise<void> {
  const { wbts, total } = await bot.call('wbt_list', { q: words || undefined, limit: MOST_BUTTONS });
  if (wbts.length === 0)
    return void (await bot.chat.say({
      title: words ? 'No tool fits that' : 'No tools yet',
      foot: '/new teaches one.',
    }));
  const more = total > wbts.length && `There are ${total}; "/tools WORDS" searches them.`;
  await bot.chat.say({
    title: 'Your tools',
    body: lines(...wbts.map(({ name, description }) => `• ${name}: ${clip(description, 110)}`)),
    foot: lines('Press one to run it.', more),
    buttons: wbts.map(({ name, id }) => [name, `run:${id}`]),
  });
}

/** Numbers the runs, and gives each a button that does `verb` to it. */
function runList(runs: BodyOf<'runs'>['runs'], verb: 'show' | 'cancel'): Message {
  return {
    body: lines(...runs.map((run, index) => `${index + 1}. ${runInWords(run)}`)),
    buttons: runs.map(({ run_id, wbt }, index) => [`${index + 1}. ${wbt}`, `${verb}:${run_id}`]),
  };
}

export async function listRuns(bot: BotContext): Promise<void> {
  const { runs } = await bot.call('runs', { limit: LATEST_RUNS });
  await bot.chat.say({ title: runs.length > 0 ? 'The latest runs' : 'No runs yet', ...runList(runs, 'show') });
}

/** Ends what is being talked about. With nothing of that, it offers the runs that have not ended. */
export async function cancel(bot: BotContext): Promise<void> {
  const { chat, dialogue, problemsUnderWay } = bot;
  dialogue?.end();
  if (problemsUnderWay.size > 0)
    for (const problem_id of problemsUnderWay) await bot.call('ask_cancel', { problem_id });
  else if (dialogue) await chat.say({ title: 'Cancelled', foot: 'A draft is kept, and /new goes on with it.' });
  else {
    const { runs } = await bot.call('runs', { only: 'unfinished', limit: MOST_BUTTONS });
    const title = runs.length > 0 ? 'Which run is to be cancelled?' : 'Nothing is under way';
    await chat.say({ title, ...runList(runs, 'cancel') });
  }
}

async function showPreview({ bot, dialogue }: Asker, run_id: string): Promise<void> {
  for (;;) {
    const { body, image } = await bot.ask('wbt_run_status', { run_id, wait_seconds: 40 });
    dialogue.goOn();
    if (!['queued', 'running', 'waiting'].includes(body.status)) return bot.chat.picture(image, resultMessage(body));
  }
}

/** The same went out a moment ago, or may have. */
async function wantsAgain({ bot, dialogue }: Asker, run_id: string): Promise<boolean> {
  const body = runInWords(await bot.call('wbt_run_status', { run_id }));
  return dialogue.agrees({ title: 'The same was run already, so nothing was sent', body }, 'Send it again', 'Leave it');
}

async function confirmAndRun(
  asker: Asker,
  { id, name, revision, inputs, wbt_type }: WbtSummary,
  values: Values,
): Promise<void> {
  const { bot } = asker;
  const preview: Option<'preview'>[] = wbt_type === 'submitting_form' ? [['Preview', 'preview']] : [];
  const order = { wbt: id, revision, parameters: values, idempotency_key: newId(CHAT_KEY) };
  for (let errors: FieldError[] = []; ; ) {
    const title = `Run ${name}?`;
    const ending = await review(asker, { title, inputs, values, errors }, [
      ['Run', 'run'],
      ...preview,
      ['Cancel', 'cancel'],
    ]);
    if (ending === 'cancel') return;
    const begun = await bot.call('run_start', { ...order, dry_run: ending === 'preview' });
    errors = begun.errors;
    if (!begun.run_id) continue;
    if (ending === 'preview') await showPreview(asker, begun.run_id);
    else {
      if (begun.repeated && (await wantsAgain(asker, begun.run_id)))
        await bot.call('run_start', { ...order, again: true });
      return;
    }
  }
}

/** The run's result comes as a notice, so a restart does not lose it. Many optional inputs are left to the review. */
export async function runTool(asker: Asker, nameOrId: string): Promise<void> {
  const wbt = await asker.bot.call('wbt_get', { wbt: nameOrId });
  const required = wbt.inputs.filter(isRequired);
  const asked = wbt.inputs.length - required.length > MOST_OPTIONAL_ASKED ? required : wbt.inputs;
  await confirmAndRun(asker, wbt, await askEach(asker, asked));
}

/** Takes up the values of a run that wrote nothing. */
export async function runAgain(asker: Asker, run_id: string): Promise<void> {
  const { wbt: name, parameters } = await asker.bot.call('run_record', { run_id });
  const wbt = await asker.bot.call('wbt_get', { wbt: name });
  const kept = Object.entries(parameters).filter(([key]) => wbt.inputs.some((input) => input.name === key));
  await confirmAndRun(asker, wbt, Object.fromEntries(kept));
}
