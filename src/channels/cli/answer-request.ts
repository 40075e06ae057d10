import type { ServerClient } from '../../client/server-client.js';
import { howToSignInByHand } from '../../requests/advice.js';
import type { RequestView } from '../../requests/requests.js';
import { askAboutResend, howToAnswerRestore } from './answer-restore.js';
import { linkInWords, openConsole } from './commands/open.js';
import { remark } from './output.js';
import { agrees, askCode, askCredentials, Cancelled } from './prompts.js';

/** Asks at the terminal for what a sign-in needs. For a takeover it opens the live view, and returns at once. */
export async function answerAtTerminal(api: ServerClient, request: RequestView): Promise<void> {
  const { id: request_id, kind, message, account = '', origins = [] } = request;
  remark(kind === 'secret' ? `${message} ${howToSignInByHand(account)}` : message);
  if (kind === 'secret') await askCredentials(api, account, origins[0] ?? '');
  else if (kind === 'code') await api.call('wbt_answer', { request_id, code: await askCode() });
  else if (kind === 'takeover') remark(linkInWords(await openConsole(api, request_id)));
  else if (kind === 'resend') await askAboutResend(api, request);
  else if (kind !== 'chrome')
    await api.call('wbt_answer', { request_id, decision: (await agrees('Allow it?', false)) ? 'approve' : 'reject' });
}

/** Calls `cancel` if the owner breaks off at the question, so that what waits for the answer does not go on. */
export async function answerOrCancel(
  api: ServerClient,
  request: RequestView,
  cancel: () => Promise<unknown>,
): Promise<void> {
  await answerAtTerminal(api, request).catch((error) =>
    error instanceof Cancelled ? cancel() : Promise.reject(error),
  );
}

export function howToAnswerLater(request: RequestView): string {
  const { id, kind, account, url } = request;
  if (kind === 'secret')
    return `There is no terminal to ask on. Pipe each secret into "wbt secret set ${account} username" and "wbt secret set ${account} password", or open ${url}.`;
  if (kind === 'chrome') return 'WBT goes on by itself.';
  if (kind === 'code') return `Give it with "wbt answer ${id} --code CODE".`;
  if (kind === 'takeover') return `"wbt open ${id}" shows the page, and lets you use it.`;
  return howToAnswerRestore(request) ?? `Run "wbt approve ${id}" or "wbt reject ${id}".`;
}
