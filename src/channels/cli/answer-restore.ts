import { harmless } from '../../base/text.js';
import type { ServerClient } from '../../client/server-client.js';
import type { RequestView } from '../../requests/requests.js';
import { answered } from './prompts.js';

/** The questions of a restore that have more answers than yes and no. */

export function howToAnswerRestore({ id, kind, run_id, batch_id, resend }: RequestView): string | undefined {
  if (kind === 'access')
    return `Keep them with "wbt approve ${id}", adding "--without NAME" for each that is to be revoked. "wbt reject ${id}" revokes all.`;
  if (!resend) return undefined;
  const ways = [
    `Send it with "wbt approve ${id}", or leave it with "wbt reject ${id}".`,
    run_id && `If the site has it already: "wbt settle ${run_id} --written yes".`,
    batch_id && 'With "--always", approve and settle hold for the later rows that are in the same doubt.',
    `If WBT sent nothing at all since the backup, "wbt approve ${resend.restore_id}" ends these checks.`,
  ];
  return ways.filter(Boolean).join('\n');
}

export async function askAboutResend(api: ServerClient, { id, run_id, batch_id }: RequestView): Promise<object> {
  const { select } = await import('@clack/prompts');
  const choices = [
    { value: 'reject', label: 'Do not send it now', isOffered: true },
    { value: 'approve', label: 'The site lacks it: send it', isOffered: true },
    { value: 'there', label: 'The site has it already', isOffered: run_id },
    { value: 'always', label: 'Send it, and the later rows in the same doubt', isOffered: batch_id },
    { value: 'all_there', label: 'The site has it, and the later rows in the same doubt', isOffered: batch_id },
  ] as const;
  const options = choices.filter(({ isOffered }) => isOffered);
  const choice = answered(await select({ message: 'What shall WBT do?', options }));
  if (choice === 'there' || choice === 'all_there')
    return api.call('settle', { run_id: run_id ?? '', written: 'yes', always: choice === 'all_there' });
  return api.call('wbt_answer', { request_id: id, decision: choice });
}

/** Gives the names of those that are to be revoked. */
export async function askWhoMayConnect({ connections = [] }: RequestView): Promise<string[]> {
  const { multiselect } = await import('@clack/prompts');
  const options = connections.map(({ name, label }) => ({ value: name, label: harmless(label) }));
  const message = 'Tick with the space bar who may still connect. The others are revoked.';
  const kept = answered(await multiselect({ message, options }));
  return connections.map(({ name }) => name).filter((name) => !kept.includes(name));
}
