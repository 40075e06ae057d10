import type { RequestView } from './requests.js';

export function howToSignInByHand(account: string | undefined): string {
  return `To sign in by hand and store no password, run "wbt account login ${account}".`;
}

/** What an agent does about a request, in words for the agent. */
export function howToPassOn({ id, kind, command, url, account, run_id }: RequestView): string {
  const show = "Show the owner the request's message";
  const places = `at ${url} or in a terminal with "${command}"`;
  if (kind === 'chrome') return `${show}. It needs no answer: WBT goes on once their Chrome lets it in.`;
  if (kind === 'code')
    return `${show}, and ask for the code. Pass it to wbt_answer as "code", with request_id "${id}"; or they give it ${places}.`;
  if (kind === 'takeover')
    return `${show} and picture. Only they may act on it: the live view is at ${url}, which "${command}" opens.`;
  if (kind === 'resend' && run_id)
    return `${show}. They answer ${places}, or with "wbt settle ${run_id} --written yes" if the site has it already; you cannot answer for them. Do not send it under another key.`;
  if (kind === 'secret')
    return `${show}; never ask for the password itself, and tell them never to type it into a chat. They give it ${places}. Or give them form_file, or seal for a form that they keep, and pass the sealed text that they bring back to wbt_answer as "sealed", with request_id "${id}". Tell them too: ${howToSignInByHand(account)}`;
  return `${show}. They answer ${places} (or "wbt reject ${id}"); you cannot answer for them.`;
}
