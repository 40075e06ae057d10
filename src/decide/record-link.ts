import { unique } from '../base/text.js';
import { carriesToken, operationOf } from './operation.js';
import { says } from './request-kind.js';
import { decoded } from './request-parts.js';
import { isWorded, lettersAndDigits } from './same-value.js';

/** Which of the links that a write has brought leads to its record. In doubt, none does. */

export interface ShownLink {
  url: string;
  text: string;
  /** The text of the block that it stands in. */
  around: string;
}

export interface Sent {
  /** The page that it was sent from. */
  from: string;
  /** The site's confirmation. */
  said?: string;
  /** The title and heading of the page that followed, if they are new. */
  headline: string;
  typed: readonly string[];
  /** What was picked from the site's offers names another record, such as the customer of an order. */
  chosen: readonly string[];
}

const SHORTEST_NAME = 3;

function idsIn(url: string): string[] {
  return url.slice(new URL(url).origin.length).match(/[a-z\d-]*\d[a-z\d-]*/gi) ?? [];
}

function holds(text: string, part: string): boolean {
  return lettersAndDigits(part) !== '' && lettersAndDigits(text).includes(lettersAndDigits(part));
}

function isCommand(url: string): boolean {
  const operation = operationOf({ channel: 'document', method: 'GET', url, body: '' });
  // The page of a record is often its form.
  const words = operation.words.filter((word) => word !== 'edit');
  return carriesToken(url) || says({ ...operation, words }, 'writes');
}

function onlyOf(links: readonly ShownLink[]): string | undefined {
  const [url, other] = unique(links.map((link) => link.url));
  return other === undefined ? url : undefined;
}

export function recordLink(
  links: readonly ShownLink[],
  { from, said, headline, typed, chosen }: Sent,
): string | undefined {
  const names = typed.filter((value) => isWorded(value) && value.length >= SHORTEST_NAME);
  const isCalled = ({ text }: ShownLink, values: readonly string[]): boolean =>
    values.some((value) => lettersAndDigits(value) === lettersAndDigits(text));
  const hasNewId = (url: string): boolean => idsIn(url).some((id) => !idsIn(from).includes(id));
  const ofRecords = links.filter(
    (link) =>
      !isCommand(link.url) &&
      !isCalled(link, chosen) &&
      (hasNewId(link.url) || names.some((name) => holds(decoded(link.url), name))),
  );
  const confirming = ofRecords.filter(({ text, around }) => said && holds(said, text) && holds(around, said));
  const isTelling = (link: ShownLink): boolean => /\d/.test(link.text) || names.some((name) => holds(link.text, name));
  if (confirming.length > 0) return onlyOf(confirming) ?? onlyOf(confirming.filter(isTelling));
  // On the record's own page, a link with one of its values leads away from it.
  if (names.some((name) => holds(headline, name))) return undefined;
  // An address with the value in its query is a search for it.
  const isSearch = ({ url }: ShownLink): boolean => !hasNewId(url) && new URL(url).search !== '';
  return onlyOf(ofRecords.filter((link) => isCalled(link, names) && !isSearch(link)));
}
