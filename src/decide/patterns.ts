import { caseless, digest, unique } from '../base/text.js';
import { MOST_PATTERNS, type Pattern } from '../definition/patterns.js';
import type { Expectation } from '../definition/steps.js';
import type { Evidence } from './evidence.js';
import { withoutValues } from './message-words.js';
import { shapeOfPath } from './operation.js';
import { isSentence, meetsExpectation, pageErrors, showsValues } from './page-signs.js';
import { mainRequests, type SentRequest } from './transport.js';

/** The shape of a write's outcome, without its values and ids, and whether another outcome has the same. */

/** A page with no more new lines than this says nothing but how the write went. */
const SMALL_PAGE = 8;
const MOST_LINES = 20;

function valuesOf({ values, parameters = [] }: Evidence): string[] {
  return [...values, ...parameters];
}

/** Of the query only the keys count. A single-page app can have its path after the `#`. */
export function shapeOfAddress(url: string, values: readonly string[]): string {
  if (!URL.canParse(url)) return digest(url);
  const { pathname, searchParams, hash } = new URL(url);
  const route = /^#!?(\/[^?]*)/.exec(hash)?.[1] ?? '';
  return digest(`${shapeOfPath(pathname + route, values)}?${unique(searchParams.keys()).sort()}`);
}

function shapeOfLine(line: string, values: readonly string[]): string {
  const general = withoutValues(line, values).replace(/["“„«「].*?["”“»」]|\S*\d\S*/g, (part) =>
    // A script without spaces has its figures inside the sentence.
    /\p{Lo}/u.test(part) && /^[^"“„«「]/.test(part) ? part.replace(/[\w-]/g, '') : '',
  );
  return caseless(general)
    .replace(/[^\p{L}]+/gu, ' ')
    .trim();
}

function shapesOf(lines: readonly string[], evidence: Evidence): string[] {
  const shapes = lines.map((line) => shapeOfLine(line, valuesOf(evidence))).filter(Boolean);
  return unique(shapes.map(digest)).slice(0, MOST_LINES);
}

function shapeOfRequest({ operation, answer, bringsPage }: SentRequest): string {
  return `${digest(operation)} ${bringsPage ? 'page ' : ''}${answer}`;
}

/** The new lines that tell this outcome from another: on a small page all, and on a large one its messages. */
function tellingLines(evidence: Evidence): string[] {
  const { newLines, newProse, newMessages } = evidence;
  const messages = newMessages.filter(({ isBanner, field }) => isBanner || field).map(({ text }) => text);
  return newLines.length <= SMALL_PAGE ? [...messages, ...newProse] : messages;
}

function sentences(evidence: Evidence): string[] {
  return evidence.newProse.filter((line) => isSentence(line, valuesOf(evidence)));
}

export function patternOf(evidence: Evidence, expected: Expectation | undefined, saved: Pattern['saved']): Pattern {
  return {
    saved,
    requests: unique(mainRequests(evidence.requests).map(shapeOfRequest)).sort().slice(0, MOST_LINES),
    address: shapeOfAddress(evidence.url, valuesOf(evidence)),
    form: evidence.form,
    shows_record: showsValues(evidence),
    meets_expect: meetsExpectation(evidence, expected),
    says: shapesOf(tellingLines(evidence), evidence),
    may_say: shapesOf(sentences(evidence), evidence),
    offers: evidence.furtherSubmit && shapesOf([evidence.furtherSubmit.button], evidence),
  };
}

/** Whether all but their words are alike. */
function isSameWay(one: Pattern, other: Pattern): boolean {
  const keys = ['address', 'form', 'shows_record', 'meets_expect'] as const;
  return String(one.requests) === String(other.requests) && keys.every((key) => one[key] === other[key]);
}

function covers(known: Pattern, seen: Pattern): boolean {
  const { says = [], may_say = [], varies } = known;
  const lines = [...(seen.says ?? []), ...(seen.may_say ?? [])];
  // A list that happens to show the record this time is no less a success.
  const shows_record = known.saved === 'yes' ? seen.shows_record && known.shows_record : seen.shows_record;
  if (!isSameWay(known, { ...seen, shows_record })) return false;
  if (!says.every((line) => lines.includes(line))) return false;
  return varies === true || lines.every((line) => says.includes(line) || may_say.includes(line));
}

/** What is known of writes that ended as this one did. */
export function knownAs(
  patterns: readonly Pattern[],
  evidence: Evidence,
  expected: Expectation | undefined,
): Pattern['saved'] | undefined {
  const seen = patternOf(evidence, expected, 'either');
  const isWarned = pageErrors(evidence).length > 0 || evidence.newMessages.some(({ field }) => field);
  const fitting = patterns.filter((known) => covers(isWarned ? { ...known, varies: false } : known, seen));
  const [only, other] = unique(fitting.map(({ saved }) => saved));
  return other ? 'either' : only;
}

/** Whether the write has led to an address of which no more is known than that it followed a success. */
export function isKnownAddress(patterns: readonly Pattern[], evidence: Evidence): boolean {
  const address = shapeOfAddress(evidence.url, valuesOf(evidence));
  return patterns.some((known) => known.saved === 'yes' && !known.requests && known.address === address);
}

/** Whether the page offers to send something that no known success has offered, which may be what finishes the write. */
export function offersMore(patterns: readonly Pattern[], evidence: Evidence): boolean {
  const { furtherSubmit } = evidence;
  const [offer = ''] = shapesOf(furtherSubmit ? [furtherSubmit.button] : [], evidence);
  return Boolean(furtherSubmit) && !patterns.some(({ saved, offers }) => saved === 'yes' && offers?.includes(offer));
}

/** The requests of the known successes, each as its operation's digest and its answer. */
export function knownRequests(patterns: readonly Pattern[]): string[] {
  return patterns.flatMap(({ saved, requests = [] }) => (saved === 'yes' ? requests : []));
}

/** Whether every request of some known success has gone out. Until then the rest may still be coming. */
export function hasSentAll(patterns: readonly Pattern[], requests: readonly SentRequest[]): boolean {
  const sent = requests.map(({ operation }) => digest(operation));
  const isSent = (request: string): boolean => sent.some((operation) => request.startsWith(operation));
  return patterns.some((known) => known.saved === 'yes' && known.requests?.every(isSent));
}

/** Whether a script's request got another kind of answer than it does in a success, which its page may not notice. */
export function isAnsweredOtherwise(patterns: readonly Pattern[], requests: readonly SentRequest[]): boolean {
  const known = knownRequests(patterns);
  return mainRequests(requests).some((request) => {
    const ofOperation = known.filter((shape) => shape.startsWith(digest(request.operation)));
    return !request.isDocument && ofOperation.length > 0 && !ofOperation.includes(shapeOfRequest(request));
  });
}

/** The known patterns with one more. Two successes that differ in some lines show that those lines are the record's. */
export function withPattern(patterns: readonly Pattern[], seen: Pattern): Pattern[] {
  const fitting = patterns.filter((known) => covers(known, seen));
  if (fitting.some(({ saved }) => saved !== seen.saved))
    return patterns.map((known) => (fitting.includes(known) ? { ...known, saved: 'either' } : known));
  if (fitting.length > 0) return [...patterns];
  const alike = patterns.find((known) => known.saved === 'yes' && seen.saved === 'yes' && isSameWay(known, seen));
  const says = alike?.says?.filter((line) => seen.says?.includes(line)) ?? [];
  // A page that answers at the form's own address is known by its words alone.
  const isKnownWithout = seen.shows_record || seen.requests?.some((request) => request.endsWith('redirected'));
  const isMerged = alike && (says.length > 0 || isKnownWithout);
  const others = patterns.filter((known) => (known.requests || seen.saved !== 'yes') && !(isMerged && known === alike));
  return [...others, isMerged ? { ...seen, says, varies: true } : seen].slice(-MOST_PATTERNS);
}
