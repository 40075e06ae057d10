import type { RequestView } from '../server/types.js';

/** Without the ways of answering that the message names for a reader who is not in the console. */
export function messageOf({ kind, message }: RequestView): string {
  return kind === 'secret' ? message.replace(/ at this request's link, .*? "wbt account login \w+"/, '') : message;
}
