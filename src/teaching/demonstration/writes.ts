import { siteOf } from '../../base/site.js';
import { saysSuccess } from '../../decide/message-words.js';
import { SAYS_SAVE } from '../guided/pointing/offers.js';
import { isOf, type UserAction } from './user-actions.js';

/** Which actions saved something. A doubtful one counts as a write, since only the others are repeated in a test. */

export const SAYS_SEARCH =
  /^(search|find|filter|look ?up|show|suchen?|filtern|rechercher?|buscar|cerca|zoeken)( \S+)?$/i;

export function saysSave(action: UserAction): boolean {
  return isOf(action, 'press') && SAYS_SAVE.test(action.event.aim.label);
}

export function postsOf({ requests, address, origin = address }: UserAction): UserAction['requests'] {
  return requests.filter(({ url, isDocument }) => isDocument || [address, origin].map(siteOf).includes(siteOf(url)));
}

/** A page that posts to one address by itself, as a heartbeat does, also does so while a field is typed in. */
export function withoutHeartbeats(actions: readonly UserAction[]): UserAction[] {
  const isIdle = (action: UserAction): boolean =>
    isOf(action, 'arrival') || isOf(action, 'mark') || (isOf(action, 'press') && action.event.effect === 'harmless');
  const unasked = new Set(actions.filter(isIdle).flatMap(({ requests }) => requests.map(({ url }) => url)));
  for (const action of actions) {
    const isCommand = isOf(action, 'enter') || (isOf(action, 'press') && action.event.isControl);
    if (!isCommand) action.requests = action.requests.filter(({ url, isDocument }) => isDocument || !unasked.has(url));
  }
  return [...actions];
}

/** Where a write led. After one by GET, opening that address could be the write again. */
export function landingOf(write: UserAction): string | undefined {
  const [arrival] = write.arrivals.slice(-1);
  if (arrival === undefined) return write.address;
  return postsOf(write).length > 0 ? arrival : undefined;
}

export function isSearching(action: UserAction): boolean {
  if (isOf(action, 'enter')) return action.event.isSearch || action.event.effect === 'search';
  return isOf(action, 'press') && (action.event.effect === 'search' || SAYS_SEARCH.test(action.event.aim.label));
}

function wasConfirmed({ before, outcome }: UserAction): boolean {
  return outcome?.messages.some((text) => !before?.messages.includes(text) && saysSuccess(text)) ?? false;
}

function writesByItself(action: UserAction, onlyReads: boolean): boolean {
  if (!isOf(action, 'press') && !isOf(action, 'enter')) return false;
  if (action.event.isHeld) return true;
  if (action.dialog === 'dismiss' || isSearching(action) || (onlyReads && !saysSave(action))) return false;
  const posts = postsOf(action);
  // A plain link loads a page, whose scripts may post what they like.
  if (action.event.effect === 'harmless' && action.arrivals.length > 0)
    return posts.some(({ isDocument }) => isDocument);
  // The browser sends nothing if it refuses the form, and that was an attempt all the same.
  return posts.length > 0 || action.event.effect === 'post';
}

/** A script can save through a socket, to another host or by GET, and then only the person's actions tell. */
function seemsToWrite(
  action: UserAction,
  earlier: readonly UserAction[],
  later: readonly UserAction[],
  sure: ReadonlySet<UserAction>,
): boolean {
  if ((!isOf(action, 'press') && !isOf(action, 'enter')) || action.dialog === 'dismiss' || isSearching(action))
    return false;
  const [next] = later;
  if (isOf(next, 'mark') && next.event.purpose === 'proof' && sure.size === 0) return true;
  if (later.length === 0 && sure.size === 0 && wasConfirmed(action)) return true;
  const leadsOn = later.some((other) => other.shownBy === action && !isOf(other, 'mark'));
  const hasValues = isOf(earlier.at(-1), 'touch') && action.event.effect !== 'harmless';
  const isLast = !later.some((other) => sure.has(other) || isOf(other, 'touch') || saysSave(other));
  if (isOf(action, 'enter')) return later.length === 0 && sure.size === 0;
  return action.dialog === 'accept' || (saysSave(action) && !leadsOn && (hasValues || isLast));
}

/** `onlyReads` is the person's word that the chore saves nothing, so that a posted form is a query. */
export function writesAmong(all: readonly UserAction[], onlyReads: boolean): Set<UserAction> {
  const actions = all.filter((action) => !isOf(action, 'press') || !action.event.dismissal);
  const sure = new Set(actions.filter((action) => writesByItself(action, onlyReads)));
  const writes = new Set(sure);
  for (const [index, action] of onlyReads ? [] : actions.entries()) {
    const later = actions.slice(index + 1);
    if (seemsToWrite(action, actions.slice(0, index), later, sure)) writes.add(action);
    const isSentLater = later.some((other) => sure.has(other) && other.address === action.address);
    if (isOf(action, 'touch') && !action.event.isSearch && postsOf(action).length > 0 && !isSentLater)
      writes.add(action);
  }
  return writes;
}
