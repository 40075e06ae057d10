import type { CallbackQuery } from 'grammy/types';
import { WbtError } from '../../base/errors.js';
import { counted } from '../../base/text.js';
import type { FieldError } from '../../definition/parameters.js';
import { rowsInWords, rowsNamed } from '../../requests/rows.js';
import type { OwnerRequest } from '../../store/requests.js';
import type { Asker, BotContext } from './bot-context.js';
import { sendResult } from './results.js';
import { runAgain, runTool } from './run-commands.js';
import { beginSettling, goOn, settle } from './settling.js';
import { review } from './values.js';

/** What a button does. Its data names what it is about, so it outlasts a restart; the operations refuse a second press. */

/** It may give a remark for the owner. */
type Press = (bot: BotContext, subject: string, messageId: number) => Promise<string | undefined>;

function deciding(decision: 'approve' | 'reject'): Press {
  return async (bot, request_id) => {
    await bot.call('wbt_answer', { request_id, decision });
    return decision === 'approve' ? 'Approved.' : 'Rejected.';
  };
}

function settling(written: 'yes' | 'no', goesOn?: boolean): Press {
  return (bot, run_id, messageId) =>
    goesOn === undefined
      ? beginSettling(bot, run_id, written, messageId)
      : settle(bot, run_id, written, goesOn, messageId);
}

/** First it checks that the request still waits. */
function discussing(discuss: (asker: Asker, request: OwnerRequest) => Promise<void>): Press {
  return async (bot, id) => {
    const request = await bot.services.requests.waiting(id);
    bot.converse((asker) => discuss(asker, request));
    return undefined;
  };
}

async function editAndApprove(asker: Asker, { id: request_id, subject }: OwnerRequest): Promise<void> {
  const { bot } = asker;
  const { name, inputs } = await bot.call('wbt_get', { wbt: subject.wbt ?? '' });
  const parameters = { ...subject.parameters };
  for (let errors: FieldError[] = []; ; ) {
    const ending = await review(
      asker,
      { title: `Change ${name}, and approve`, inputs, values: parameters, errors, keepsFiles: true },
      [
        ['Approve', 'approve'],
        ['Not now', 'leave'],
      ],
    );
    if (ending === 'leave') return;
    ({ errors } = await bot.call('approval_trial', { request_id, parameters }));
    if (errors.length === 0)
      return void (await bot.call('wbt_answer', { request_id, decision: 'approve', parameters }));
  }
}

async function strikeAndApprove({ bot, dialogue }: Asker, { id: request_id, subject }: OwnerRequest): Promise<void> {
  const { rows = [] } = subject;
  const question = { title: 'Which rows are not to be written?', foot: 'Send their numbers, as in 2,5-7.' };
  const strike = await dialogue.ask<number[]>(question, [], ({ text }) => rowsNamed(text, rows));
  const struck = rowsInWords(rows.filter(({ row }) => strike.includes(row)));
  const title = `Strike these out, and write ${counted(rows.length - strike.length, 'row')}?`;
  if (await dialogue.agrees({ title, body: struck }, 'Approve', 'Not now'))
    await bot.call('wbt_answer', { request_id, decision: 'approve', strike });
}

async function allowAlways({ bot, dialogue }: Asker, { id: request_id, subject }: OwnerRequest): Promise<void> {
  const body = `Agents could then call "${subject.call?.tool}" on ${subject.origins?.[0]} with any input, without asking, until the site changes it.`;
  if (await dialogue.agrees({ title: 'Always allow it?', body }, 'Always allow', 'Not now'))
    await bot.call('wbt_answer', { request_id, decision: 'always' });
}

const PRESSES = new Map<string, Press>([
  ['answer', async ({ dialogue }, subject) => (dialogue?.press(subject) ? undefined : 'That is no longer asked.')],
  ['approve', deciding('approve')],
  ['reject', deciding('reject')],
  ['edit', discussing(editAndApprove)],
  ['strike', discussing(strikeAndApprove)],
  ['always', discussing(allowAlways)],
  ['saved', settling('yes')],
  ['unsaved', settling('no')],
  ['yes_go_on', settling('yes', true)],
  ['yes_stop', settling('yes', false)],
  ['no_go_on', settling('no', true)],
  ['no_stop', settling('no', false)],
  ['go_on', goOn],
  ['run', async (bot, wbt) => void bot.converse((asker) => runTool(asker, wbt))],
  [
    'show',
    async (bot, run_id) =>
      void bot.inBackground(async () => sendResult(bot, await bot.call('wbt_run_status', { run_id }))),
  ],
  ['again', async (bot, run_id) => void bot.converse((asker) => runAgain(asker, run_id))],
  ['cancel', async (bot, run_id) => (await bot.call('wbt_run_cancel', { run_id })).message],
]);

export async function press(bot: BotContext, { id, data = '', message }: CallbackQuery): Promise<void> {
  const [verb = '', subject = ''] = data.split(':');
  const remark = await PRESSES.get(verb)?.(bot, subject, message?.message_id ?? 0).catch((error) => {
    if (error instanceof WbtError) return error.message;
    throw error;
  });
  await bot.chat.acknowledge(id, remark);
}
