import { Deadline } from '../base/deadline.js';
import { mapStrings } from '../base/json.js';
import { withoutSealed } from '../base/masking.js';
import { MASK } from '../base/secret.js';
import { clip, harmless, unique } from '../base/text.js';
import { unlessClosed } from '../browser/cdp.js';
import type { Evidence } from '../decide/evidence.js';
import { recordLink, type Sent } from '../decide/record-link.js';
import { withoutTokens } from '../decide/tokens.js';
import type { Verdict } from '../decide/verdict.js';
import { valueAsText } from '../definition/inputs.js';
import type { Step } from '../definition/steps.js';
import { longForm } from '../definition/target.js';
import { render, renderValue } from '../definition/template.js';
import type { Execution } from './execution.js';
import { survey } from './frames.js';
import type { FieldToSend } from './host.js';

/** What a write's receipt says. All of it is masked here, since it is stored at once. */

export interface ReceiptFacts {
  values: FieldToSend[];
  /** The site's own words. */
  said?: string;
  /** The page that it led to. */
  url?: string;
  /** The record's own page, where the site has linked it. */
  link?: string;
}

const LONGEST_TEXT = 2000;
/** A page that does not answer must not hold the verdict back. */
const READING_MS = 2000;

function storable<T>({ session }: Execution, told: T): T {
  return mapStrings(withoutSealed(session.redactor.clean(told)), (text) => clip(harmless(text), LONGEST_TEXT));
}

/** A field that saves by itself is not among those that were filled before. */
export function valuesSent(execution: Execution, step: Step, fields: readonly FieldToSend[]): FieldToSend[] {
  const { values } = execution;
  if (step.do !== 'fill') return storable(execution, [...fields]);
  const field = render(longForm(step.target).find ?? 'Value', values);
  return storable(execution, [...fields, { field, value: valueAsText(renderValue(step.value, values)) }]);
}

export async function linksOnPage(execution: Execution): Promise<string[]> {
  const answers = await unlessClosed(survey(execution, (frame) => frame.call('linkAddresses')));
  return answers?.flatMap(({ answer }) => answer) ?? [];
}

function wordsOf({ readings }: Verdict, { newMessages, call, headline }: Evidence): string | undefined {
  const messages = unique(newMessages.filter(({ tone }) => tone !== 'plain').map(({ text }) => text));
  return readings?.page.said ?? (messages.join(' ') || call?.words || headline || undefined);
}

async function linkOf(
  execution: Execution,
  known: string[],
  sent: Omit<Sent, 'typed' | 'chosen'>,
): Promise<string | undefined> {
  const answers = await survey(execution, (frame) => frame.call('linksBesides', known));
  if (answers.some(({ answer }) => !answer)) return undefined;
  const held = execution.filled.flatMap((filled) => filled.held ?? []);
  const textsOf = (isTyped: boolean): string[] =>
    held
      .filter(({ takesKeys, isSearch }) => (takesKeys && !isSearch) === isTyped)
      .flatMap(({ value }) => (typeof value === 'boolean' ? [] : value));
  const links = answers.flatMap(({ answer }) => answer ?? []);
  return recordLink(links, { ...sent, typed: textsOf(true), chosen: textsOf(false) });
}

/** `known` are the links that the page had before. Nothing is told of a page that does not say which tokens it has. */
export async function seenAfter(
  execution: Execution,
  { verdict, evidence }: { verdict?: Verdict; evidence?: Evidence },
  known: string[],
): Promise<Omit<ReceiptFacts, 'values'>> {
  if (!verdict || !evidence || verdict.written === 'no') return {};
  const said = wordsOf(verdict, evidence);
  const sent = { from: evidence.urlBefore, said, headline: evidence.headline };
  const reading = Promise.all([
    verdict.written === 'yes' ? unlessClosed(linkOf(execution, known, sent)) : undefined,
    execution.host.learnTokens(),
  ]);
  const read = await new Deadline(READING_MS).attempt(unlessClosed(reading));
  if (!read) return {};
  const [link] = read;
  const url = evidence.url.startsWith('http') ? withoutTokens(evidence.url) : undefined;
  const seen = storable(execution, { said, url, link: link && withoutTokens(link) });
  return seen.link?.includes(MASK) ? { ...seen, link: undefined } : seen;
}
