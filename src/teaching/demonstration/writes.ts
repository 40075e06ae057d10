import { siteOf } from '../../engine/sent-requests.js';
import { SAYS_SAVE } from '../guided/pointing/offers.js';
import { type Deed, isOf } from './deeds.js';

/** Which deeds saved something. A doubtful one counts as a write, since only the others are repeated in a test. */

export const SAYS_SEARCH =
  /^(search|find|filter|look ?up|show|suchen?|filtern|rechercher?|buscar|cerca|zoeken)( \S+)?$/i;

export function saysSave(deed: Deed): boolean {
  return isOf(deed, 'press') && SAYS_SAVE.test(deed.act.aim.label);
}

export function postsOf({ requests, address, origin = address }: Deed): Deed['requests'] {
  return requests.filter(({ url, isDocument }) => isDocument || [address, origin].map(siteOf).includes(siteOf(url)));
}

/** A page that posts to one address by itself, as a heartbeat does, also does so while a field is typed in. */
export function withoutHeartbeats(deeds: readonly Deed[]): Deed[] {
  const isIdle = (deed: Deed): boolean =>
    isOf(deed, 'arrival') || isOf(deed, 'mark') || (isOf(deed, 'press') && deed.act.effect === 'harmless');
  const unasked = new Set(deeds.filter(isIdle).flatMap(({ requests }) => requests.map(({ url }) => url)));
  for (const deed of deeds) {
    const isCommand = isOf(deed, 'enter') || (isOf(deed, 'press') && deed.act.isControl);
    if (!isCommand) deed.requests = deed.requests.filter(({ url, isDocument }) => isDocument || !unasked.has(url));
  }
  return [...deeds];
}

/** Where a write led. After one by GET, opening that address could be the write again. */
export function landingOf(write: Deed): string | undefined {
  const [arrival] = write.arrivals.slice(-1);
  if (arrival === undefined) return write.address;
  return postsOf(write).length > 0 ? arrival : undefined;
}

export function isSearching(deed: Deed): boolean {
  if (isOf(deed, 'enter')) return deed.act.isSearch || deed.act.effect === 'search';
  return isOf(deed, 'press') && (deed.act.effect === 'search' || SAYS_SEARCH.test(deed.act.aim.label));
}

function writesByItself(deed: Deed, onlyReads: boolean): boolean {
  if (!isOf(deed, 'press') && !isOf(deed, 'enter')) return false;
  if (deed.act.isHeld) return true;
  if (deed.dialog === 'dismiss' || isSearching(deed) || (onlyReads && !saysSave(deed))) return false;
  const posts = postsOf(deed);
  // A plain link loads a page, whose scripts may post what they like.
  if (deed.act.effect === 'harmless' && deed.arrivals.length > 0) return posts.some(({ isDocument }) => isDocument);
  // The browser sends nothing if it refuses the form, and that was an attempt all the same.
  return posts.length > 0 || deed.act.effect === 'post';
}

/** A script can save through a socket, to another host or by GET, and then only the person's deeds tell. */
function seemsToWrite(deed: Deed, earlier: readonly Deed[], later: readonly Deed[], sure: ReadonlySet<Deed>): boolean {
  if ((!isOf(deed, 'press') && !isOf(deed, 'enter')) || deed.dialog === 'dismiss' || isSearching(deed)) return false;
  const [next] = later;
  if (isOf(next, 'mark') && next.act.purpose === 'proof' && sure.size === 0) return true;
  const leadsOn = later.some((other) => other.shownBy === deed && !isOf(other, 'mark'));
  const hasValues = isOf(earlier.at(-1), 'touch') && deed.act.effect !== 'harmless';
  const isLast = !later.some((other) => sure.has(other) || isOf(other, 'touch') || saysSave(other));
  if (isOf(deed, 'enter')) return later.length === 0 && sure.size === 0;
  return deed.dialog === 'accept' || (saysSave(deed) && !leadsOn && (hasValues || isLast));
}

/** `onlyReads` is the person's word that the chore saves nothing, so that a posted form is a query. */
export function writesAmong(all: readonly Deed[], onlyReads: boolean): Set<Deed> {
  const deeds = all.filter((deed) => !isOf(deed, 'press') || !deed.act.dismissal);
  const sure = new Set(deeds.filter((deed) => writesByItself(deed, onlyReads)));
  const writes = new Set(sure);
  for (const [index, deed] of onlyReads ? [] : deeds.entries()) {
    const later = deeds.slice(index + 1);
    if (seemsToWrite(deed, deeds.slice(0, index), later, sure)) writes.add(deed);
    const isSentLater = later.some((other) => sure.has(other) && other.address === deed.address);
    if (isOf(deed, 'touch') && !deed.act.isSearch && postsOf(deed).length > 0 && !isSentLater) writes.add(deed);
  }
  return writes;
}
