import type { CallbackQuery } from 'grammy/types';
import { WbtError } from '../../base/errors.js';
import type { FieldError } from '../../definition/parameters.js';
import type { OwnerRequest } from '../../store/requests.js';
import type { Desk } from './desk.js';
import { resultMessage, sendResult } from './results.js';
import { runAgain, runTool } from './running.js';
import { type Asker, review } from './values.js';

/** What a button does. Its data names what it is about, so it outlasts a restart; the operations refuse a second press. */

/** It may give a remark for the owner. */
type Press = (desk: Desk, subject: string, messageId: number) => Promise<string | undefined>;

function deciding(decision: 'approve' | 'reject'): Press {
  return async (desk, request_id) => {
    await desk.call('wbt_answer', { request_id, decision });
    return decision === 'approve' ? 'Approved.' : 'Rejected.';
  };
}

function settling(written: 'yes' | 'no'): Press {
  return async (desk, run_id, messageId) => {
    const result = await desk.call('settle', { run_id, written });
    await desk.chat.change(messageId, resultMessage({ ...result, data: undefined }));
    return 'Noted.';
  };
}

/** First it checks that the request still waits. */
function discussing(discuss: (asker: Asker, request: OwnerRequest) => Promise<void>): Press {
  return async (desk, id) => {
    const request = await desk.services.requests.waiting(id);
    desk.converse((dialogue) => discuss({ desk, dialogue }, request));
    return undefined;
  };
}

async function editAndApprove(asker: Asker, { id: request_id, subject }: OwnerRequest): Promise<void> {
  const { desk } = asker;
  const { name, inputs } = await desk.call('wbt_get', { wbt: subject.wbt ?? '' });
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
    ({ errors } = await desk.call('approval_trial', { request_id, parameters }));
    if (errors.length === 0)
      return void (await desk.call('wbt_answer', { request_id, decision: 'approve', parameters }));
  }
}

async function allowAlways({ desk, dialogue }: Asker, { id: request_id, subject }: OwnerRequest): Promise<void> {
  const body = `Agents could then call "${subject.call?.tool}" on ${subject.origins?.[0]} with any input, without asking, until the site changes it.`;
  if (await dialogue.agrees({ title: 'Always allow it?', body }, 'Always allow', 'Not now'))
    await desk.call('wbt_answer', { request_id, decision: 'always' });
}

const PRESSES = new Map<string, Press>([
  ['answer', async ({ dialogue }, subject) => (dialogue?.press(subject) ? undefined : 'That is no longer asked.')],
  ['approve', deciding('approve')],
  ['reject', deciding('reject')],
  ['edit', discussing(editAndApprove)],
  ['always', discussing(allowAlways)],
  ['saved', settling('yes')],
  ['unsaved', settling('no')],
  ['run', async (desk, wbt) => void desk.converse((dialogue) => runTool({ desk, dialogue }, wbt))],
  [
    'show',
    async (desk, run_id) =>
      void desk.inBackground(async () => sendResult(desk, await desk.call('wbt_run_status', { run_id }))),
  ],
  ['again', async (desk, run_id) => void desk.converse((dialogue) => runAgain({ desk, dialogue }, run_id))],
  ['cancel', async (desk, run_id) => (await desk.call('wbt_run_cancel', { run_id })).message],
]);

export async function press(desk: Desk, { id, data = '', message }: CallbackQuery): Promise<void> {
  const [verb = '', subject = ''] = data.split(':');
  const remark = await PRESSES.get(verb)?.(desk, subject, message?.message_id ?? 0).catch((error) => {
    if (error instanceof WbtError) return error.message;
    throw error;
  });
  await desk.chat.acknowledge(id, remark);
}
