import { closestFirst, likeness, quote, unique } from '../base/text.js';
import type { Frame } from '../browser/frame.js';
import { isWorded } from '../decide/same-value.js';
import type { Values } from '../definition/inputs.js';
import { longForm, type Target, targetInWords } from '../definition/target.js';
import { referencesIn, render, renderSelector, wholeReference } from '../definition/template.js';
import type { Purpose } from '../injected/candidates.js';
import type { Finding, Match, Query } from '../injected/query.js';
import type { Execution } from './execution.js';
import { StepFailure } from './failure.js';
import { foreignFrames, survey, whereabouts } from './frames.js';
import type { Handle } from './page-context.js';
import { waitFor } from './waiting.js';

export type Located = Match & Handle;

export interface Search {
  query: Query;
  matches: Located[];
  rows: string[];
  place?: Finding['place'];
  impostors: string[];
  missing: Finding['missing'];
}

const CSS = 'css=';
const MOST_NEAREST = 8;
const MOST_CANDIDATES = 10;
const NOUNS: Record<Purpose, string> = {
  field: 'field',
  click: 'link or button',
  submit: 'button',
  value: 'value labelled',
  presence: 'element',
};

export function queryOf(target: Target, purpose: Purpose, values: Values): Query {
  const { find, within, role, nth, row, column } = longForm(target);
  const rendered = (text: string | undefined): string | undefined => (text === undefined ? text : render(text, values));
  // Decided before values are put in, so that a parameter can never become a selector.
  const isSelector = find?.startsWith(CSS);
  return {
    purpose,
    find: isSelector ? undefined : rendered(find),
    css: find && isSelector ? renderSelector(find.slice(CSS.length), values) : undefined,
    within: rendered(within),
    row: rendered(row),
    column,
    // A name can be looked up in any column, but a number is in all of them.
    rowKey: {
      input: isWorded(rendered(row) ?? '') ? undefined : wholeReference(row ?? '')?.name.replace(/^item\./, ''),
    },
    role,
    nth,
    isRecord: !isSelector && referencesIn(find).length > 0 && purpose !== 'field' && purpose !== 'value',
  };
}

export function queryInWords({ find, css, within, role, nth, row }: Query): string {
  return targetInWords({ find: css === undefined ? find : CSS + css, within, role, nth, row });
}

/** Looks once, in every frame. */
export async function search(
  execution: Execution,
  target: Target,
  purpose: Purpose,
  extra: Partial<Query> = {},
): Promise<Search> {
  const { values, options } = execution;
  const { line, isInRow } = execution.loop;
  const mayFallBack = purpose === 'field' && options.mayFallBack;
  const query = { ...queryOf(target, purpose, values), isLoose: options.isLoose, mayFallBack, isInRow, ...extra };
  if (!line || query.row !== undefined) return ask(execution, query);
  const inLine = await ask(execution, { ...query, line });
  const isOfLine = line.fields.some(({ find, css }) => find === query.find && css === query.css);
  // A line's button can open a dialog. Its own fields are never looked for elsewhere: the form may have their like.
  return inLine.missing && !(isOfLine && purpose === 'field') ? ask(execution, query) : inLine;
}

async function findIn(frame: Frame, query: Query): Promise<Finding> {
  const finding = await frame.call('find', query);
  if (!finding.mayBeShutIn) return finding;
  await frame.enterClosedRoots();
  return frame.call('find', query);
}

async function ask(execution: Execution, query: Query): Promise<Search> {
  const answers = await survey(execution, (frame) => findIn(frame, query));
  const all = answers.flatMap(({ frame, answer }) => answer.matches.map((match) => ({ ...match, frame })));
  const rank = Math.min(...all.map((match) => match.rank));
  const reasons = answers.map(({ answer }) => answer.missing);
  const furthest = (['selector', 'element', 'row', 'column', 'section'] as const).find((reason) =>
    reasons.includes(reason),
  );
  return {
    query,
    matches: all.filter((match) => match.rank === rank),
    rows: answers.flatMap(({ answer }) => answer.rows),
    place: answers.find(({ answer }) => answer.place)?.answer.place,
    impostors: answers.flatMap(({ answer }) => answer.impostors ?? []),
    missing: all.length > 0 ? undefined : furthest,
  };
}

async function nearestTo(execution: Execution, { query, missing }: Search): Promise<string[]> {
  const answers = await survey(execution, (frame) => frame.call('nearMisses', query, missing));
  const sought = {
    section: query.within,
    row: query.row,
    element: query.find,
    selector: query.css,
    column: query.column,
  };
  const near = closestFirst(
    sought[missing ?? 'element'] ?? '',
    answers.flatMap(({ answer }) => answer),
    ({ name }) => name,
  );
  // Other records are worth naming only if they look like the one that was asked for.
  const isAboutRecord = missing === 'row' || query.isRecord;
  const telling = near.filter(
    ({ name }) => !isAboutRecord || likeness(sought[missing ?? 'element'] ?? '', name) >= 0.4,
  );
  return unique(telling.map(({ summary }) => summary)).slice(0, MOST_NEAREST);
}

function whereTaught({ rowKey }: Query): string {
  return rowKey?.learnt ? ` in the column ${quote(rowKey.learnt.heading)}` : '';
}

export async function notThere(execution: Execution, result: Search): Promise<StepFailure> {
  const { query, missing } = result;
  if (missing === 'selector')
    return new StepFailure('broken', `${quote(query.css ?? '')} is not a valid CSS selector.`);
  const nearest = await nearestTo(execution, result);
  if (missing === 'row')
    return new StepFailure('not_found', `No row has exactly ${quote(query.row ?? '')}${whereTaught(query)}.`, {
      nearest,
    });
  if (missing === 'column')
    return new StepFailure('broken', `No table has the column ${quote(query.column ?? '')}.`, { nearest });
  if (missing === 'section')
    return new StepFailure('broken', `There is no section ${quote(query.within ?? '')}.`, { nearest });
  if (query.isRecord)
    return new StepFailure('not_found', `The page does not show ${queryInWords(query)}.`, { nearest });
  if (result.impostors.length > 0) {
    const message = `${queryInWords(query)} is now the name of something else than what was taught: ${result.impostors.slice(0, 3).join('; ')}.`;
    return new StepFailure('broken', message, { nearest });
  }
  const frames = await foreignFrames(execution);
  const aside = frames.length > 0 ? ` Frames from ${frames.join(', ')} were not searched.` : '';
  const noun = query.role || query.find === undefined ? 'match for' : NOUNS[query.purpose];
  return new StepFailure(
    'broken',
    `There is no ${noun} ${queryInWords(query)} on ${await whereabouts(execution)}.${aside}`,
    { nearest, cause: aside ? 'foreign_frames' : undefined },
  );
}

function tooMany({ query, matches, rows }: Search): StepFailure {
  if (rows.length > 1) {
    const message = `${rows.length} rows have ${quote(query.row ?? '')}, and only one may.`;
    return new StepFailure('ambiguous', message, { candidates: rows.slice(0, MOST_CANDIDATES) });
  }
  const candidates = matches
    .slice(0, MOST_CANDIDATES)
    .map(({ summary, place }) => [summary, place].filter(Boolean).join(' '));
  const message = `${queryInWords(query)} matches ${matches.length} things on the page.`;
  if (query.isRecord) return new StepFailure('ambiguous', message, { candidates });
  return new StepFailure('broken', message, { cause: 'ambiguous_target', candidates });
}

export function theOnly(result: Search): Located {
  const [only] = result.matches;
  if (!only || result.matches.length > 1 || result.rows.length > 1) throw tooMany(result);
  return only;
}

export function awaitMatch(execution: Execution, look: () => Promise<Search>, patienceMs?: number): Promise<Search> {
  const isThere = ({ missing, matches: [first] }: Search): boolean =>
    missing === 'selector' || (missing === undefined && !first?.staleRecord && !first?.needsConsent);
  return waitFor(execution, look, isThere, patienceMs);
}

export async function outcomeOf(execution: Execution, result: Search): Promise<Located> {
  if (result.missing && result.rows.length < 2) throw await notThere(execution, result);
  const heading = result.place?.heading;
  // A column with no heading goes by its number, which no target can name.
  execution.notes.rowColumn = /^#\d+$/.test(heading ?? '') ? undefined : heading;
  return theOnly(result);
}

/** Waits for the one element that a target means. Doubt is an error that lists the matches. */
export async function locate(execution: Execution, target: Target, purpose: Purpose): Promise<Located> {
  return outcomeOf(execution, await awaitMatch(execution, () => search(execution, target, purpose)));
}
