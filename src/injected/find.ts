import { clip, quote } from '../base/text.js';
import { isKeyColumn } from '../decide/key-column.js';
import { typeInWords } from '../definition/field-types.js';
import { asCandidate, asFieldIfOne, type Candidate, candidatesNamed, namedPlaces, type Purpose } from './candidates.js';
import { type Chosen, chooseAmong, onlyBox, onlyMarked } from './choose-match.js';
import { isSameCommand } from './click-effect.js';
import { publicReading, stateOf } from './field-state.js';
import { fieldsAmong, withoutMembers } from './fields.js';
import { elementsOfLine } from './form-lines.js';
import { iconsCalled } from './icons.js';
import { blankLabels } from './labelled-values.js';
import { dialogOver, foremost, openDialog } from './layers.js';
import { bestName, namesOfPressable } from './names.js';
import { staleRecordAt } from './open-record.js';
import { outsideRows, pinnedRow } from './pinned-row.js';
import { asPlace } from './places.js';
import type { Finding, Match, Query } from './query.js';
import { heldBy, hold } from './references.js';
import { formOf, LINKS, PRESSABLE, roleOf } from './roles.js';
import { headingAbove, sectionNamed } from './sections.js';
import { cellsUnder, lacksColumn, partsOfRow, placeOfPart, type RowMatch, rowsWith, TABLE_ROWS } from './tables.js';
import { elementsSaying, linesOf, textOf } from './text.js';
import {
  closest,
  contains,
  descendants,
  focusedElement,
  innermost,
  isDisabled,
  isVisible,
  possibleHosts,
} from './tree.js';

const MOST_MATCHES = 50;

export function isSameAction(first: Element, second: Element): boolean {
  if (first instanceof HTMLAnchorElement && second instanceof HTMLAnchorElement) {
    const leadsSomewhere = /^(?!#?$|javascript:)/i.test(first.getAttribute('href') ?? '');
    return leadsSomewhere && first.href === second.href && !first.onclick && !first.hasAttribute('onclick');
  }
  if (isSameCommand(first, second)) return true;
  // Long forms repeat their submit button at the top and at the foot.
  const submits = (element: Element): boolean => 'type' in element && element.type === 'submit';
  const alike = ['name', 'value', 'formaction', 'onclick'].every(
    (name) => first.getAttribute(name) === second.getAttribute(name),
  );
  const inRow = closest(first, `${TABLE_ROWS}, li`) !== undefined;
  return (
    submits(first) &&
    submits(second) &&
    alike &&
    !inRow &&
    formOf(first) !== undefined &&
    formOf(first) === formOf(second)
  );
}

function narrowed(candidates: Candidate[], keep: (candidate: Candidate) => boolean): Candidate[] {
  const kept = candidates.filter(keep);
  return kept.length > 0 ? kept : candidates;
}

function surest(all: Candidate[], query: Query): Candidate[] {
  const dialog = openDialog();
  const hasRole = ({ element, field }: Candidate): boolean =>
    !query.role || [roleOf(field?.control ?? element), field?.type].includes(query.role.toLowerCase());
  const usable = narrowed(all.filter(hasRole), ({ element }) => dialog !== undefined && contains(dialog, element));
  const rank = Math.min(...usable.map((candidate) => candidate.rank));
  const ranked = usable.filter((candidate) => candidate.rank === rank);
  const inner = query.purpose === 'field' ? undefined : new Set(innermost(ranked.map(({ element }) => element)));
  let best = ranked.filter(({ element }, index) => {
    const isRepeat =
      ranked.findIndex((other) => other.element === element && other.text === ranked[index]?.text) < index;
    return !isRepeat && (inner?.has(element) ?? true);
  });
  if (query.nth) return best;
  if (best.length > 1 && best.length <= MOST_MATCHES) {
    const inFront = foremost(best.map(({ element }) => element));
    best = narrowed(best, ({ element }) => inFront.includes(element));
  }
  if (query.purpose !== 'click' && query.purpose !== 'submit') return best;
  const form = formOf(focusedElement() ?? document.body);
  if (form && query.purpose === 'submit') best = narrowed(best, ({ element }) => formOf(element) === form);
  const [first] = best;
  return first && best.slice(1).every(({ element }) => isSameAction(first.element, element)) ? [first] : best;
}

function usableAmong(pool: readonly Element[], purpose: Purpose): Candidate[] {
  const fields = fieldsAmong(pool);
  if (purpose === 'field') return withoutMembers(fields).map((field) => asCandidate(field));
  const pressables = pool.filter((element) => element.matches(PRESSABLE) && isVisible(element));
  return [...fields.map((field) => asCandidate(field)), ...pressables.map((element) => ({ element, rank: 0 }))];
}

/** What a query means by a cell or a row as a whole. */
function candidatesInside(box: Element, query: Query): Candidate[] {
  if (query.isPlace) return [asCandidate(asPlace(box, []))];
  const inside = descendants(box);
  const usable = usableAmong(inside, query.purpose);
  if (query.purpose === 'field' || query.role) return usable;
  if (query.purpose === 'value' && !box.matches(TABLE_ROWS)) return [asFieldIfOne({ element: box, rank: 0 }, inside)];
  return (query.purpose === 'click' || query.purpose === 'submit') && usable.length > 0
    ? usable
    : [{ element: box, rank: 0 }];
}

function placesIn(pool: readonly Element[], query: Query): Candidate[] {
  const { css, find } = query;
  if (css === undefined) return find === undefined ? [] : namedPlaces({ ...query, find }, pool);
  return pool
    .filter((element) => element.matches(css) && isVisible(element))
    .map((face) => asCandidate(asPlace(face, [])));
}

/** A box with no text has no size, so it is not among what is visible. */
function blanksIn(pool: readonly Element[], { css, find = '' }: Query): Candidate[] {
  const isBlank = (box: Element): boolean => box.checkVisibility() && box.textContent?.trim() === '';
  const blanks = css === undefined ? blankLabels(find, pool) : pool.filter((box) => box.matches(css) && isBlank(box));
  return blanks.map((element) => ({ element, text: '', rank: 0 }));
}

function candidatesIn(pool: readonly Element[], query: Query): Candidate[] {
  if (query.isBlank) return blanksIn(pool, query);
  if (query.isPlace) return placesIn(pool, query);
  const { css, find, purpose } = query;
  if (css === undefined && find === undefined) return usableAmong(pool, purpose);
  if (css === undefined) return candidatesNamed({ ...query, find: find ?? '' }, pool);
  const selected = pool.filter((element) => element.matches(css)).map((element) => ({ element, rank: 0 }));
  const asFields = selected.map((candidate) =>
    purpose === 'field' || candidate.element.childElementCount === 0 || candidate.element.matches('select')
      ? asFieldIfOne(candidate, pool)
      : (candidate as Candidate),
  );
  return asFields.filter(({ element, field }) => field !== undefined || (purpose !== 'field' && isVisible(element)));
}

/** A row's commands are often bare icons. */
function namedInRow(pool: readonly Element[], query: Query): Candidate[] {
  const named = candidatesIn(pool, query);
  const isPressed = query.purpose === 'click' || query.purpose === 'submit';
  if (named.length > 0 || !isPressed || query.find === undefined || query.isRecord) return named;
  return iconsCalled(query.find, pool).map((element) => ({ element, rank: 0 }));
}

function candidatesInRow({ row, part }: RowMatch, query: Query): Candidate[] {
  const cells = query.find === undefined ? [] : cellsUnder(query.find, row);
  if (cells.length > 0) return cells.flatMap((cell) => candidatesInside(cell, query));
  if (query.find !== undefined || query.css !== undefined) return namedInRow(descendants(row), query);
  if (query.purpose === 'click' && !query.role) return [{ element: closest(part, PRESSABLE) ?? part, rank: 0 }];
  return query.isPlace ? [] : candidatesInside(row, query);
}

export function summaryOf({ element, field }: Candidate): string {
  if (field) return `${field.isPlace ? 'field' : typeInWords(field.type)} ${quote(bestName(field.names))}`;
  const name = element.matches(PRESSABLE) ? bestName(namesOfPressable(element)) : textOf(element);
  return `${element.matches(PRESSABLE) ? roleOf(element) : 'text'} ${quote(clip(name, 80))}`;
}

export function rowInWords(row: Element): string {
  return clip(partsOfRow(row).join(' · '), 160);
}

export function placeOf(element: Element): string | undefined {
  const row = closest(element, TABLE_ROWS);
  const name = element.getAttribute('name');
  if (row) return rowInWords(row) || !name ? `in the row ${quote(rowInWords(row))}` : `named ${quote(name)}`;
  const heading = headingAbove(element);
  const destination = element instanceof HTMLAnchorElement && `leading to ${element.pathname}`;
  return [heading && `under ${quote(heading)}`, destination].filter(Boolean).join(', ');
}

function matchOf(candidate: Chosen, hasTwins: boolean): Match {
  const { element, field, text, rank, detection, healed, description, needsConsent } = candidate;
  const link = closest(element, LINKS) ?? element.querySelector(LINKS);
  return {
    ref: hold({ element, field }),
    rank,
    summary: summaryOf(candidate),
    place: hasTwins ? placeOf(element) : undefined,
    value: field ? publicReading(field) : (text ?? linesOf(element).join('\n')),
    link: link instanceof HTMLAnchorElement ? link.href : undefined,
    disabled: isDisabled(field?.control ?? element),
    language: document.documentElement.lang,
    detection,
    healed,
    description,
    needsConsent,
  };
}

function isValidSelector(css: string): boolean {
  try {
    document.documentElement.matches(css);
    return true;
  } catch {
    return false;
  }
}

export function poolOf({ within, line }: Query): Element[] {
  const all = line ? elementsOfLine(line) : descendants(document.body ?? document);
  return within === undefined ? all : sectionNamed(within, all);
}

function choose(pool: readonly Element[], all: Candidate[], query: Query): Chosen[] {
  const labelled = (label: string): Candidate[] => {
    const byLabel = { ...query, css: undefined, find: label };
    return surest(candidatesIn(pool, byLabel), byLabel);
  };
  return chooseAmong({ pool, all, named: surest(all, query), labelled }, query);
}

/** With its section's heading gone, an element is known only by its marks. */
function outsideSection(query: Query): Chosen[] {
  if (!query.mayHeal || !query.learnt || query.row !== undefined) return [];
  const anywhere = { ...query, within: undefined };
  const pool = poolOf(anywhere);
  return onlyMarked(choose(pool, candidatesIn(pool, anywhere), anywhere), query.learnt);
}

export function rowsMeant(pool: readonly Element[], { row = '', column, rowKey = {} }: Query): RowMatch[] {
  return rowsWith(row, pool, column, (heading, headings) => isKeyColumn(heading, headings, rowKey));
}

function findInRows(pool: readonly Element[], query: Query): Finding {
  const rows = rowsMeant(pool, query).slice(0, MOST_MATCHES);
  const [first, twin] = rows;
  if (!first) return { matches: [], rows: [], missing: lacksColumn(pool, query.column) ? 'column' : 'row' };
  // A cell is named by the record that it shows, which no other record's cell resembles.
  const isNamed = !twin && query.find !== undefined && cellsUnder(query.find, first.row).length === 0;
  const inRow = isNamed ? query : { ...query, learns: false, learnt: undefined };
  const found = rows.flatMap((match) => choose(descendants(match.row), candidatesInRow(match, inRow), inRow));
  return {
    ...findingOf(found),
    rows: rows.map(({ row }) => rowInWords(row)),
    place: placeOfPart(first),
  };
}

function findInPinnedRow(given: Query): Finding {
  const row = pinnedRow();
  if (!row) return findingOf([]);
  const query = { ...given, learns: false, learnt: undefined };
  const pool = [row, ...descendants(row)];
  const [part = row] = elementsSaying(pool, query.row ?? '', (text) => text === query.row);
  const byColumn = query.find !== undefined && cellsUnder(query.find, row).length > 0;
  const inRow =
    byColumn || (query.find === undefined && query.css === undefined)
      ? candidatesInRow({ row, part }, query)
      : namedInRow(pool, query);
  const found = choose(pool, inRow, query);
  if (found.length > 0 || query.row !== undefined) return findingOf(found);
  const outside = outsideRows();
  return findingOf(choose(outside, candidatesIn(outside, query), query));
}

function findingOf(found: readonly Chosen[]): Finding {
  const matches = found.slice(0, MOST_MATCHES).map((candidate) => matchOf(candidate, found.length > 1));
  return { matches, rows: [], missing: found.length === 0 ? 'element' : undefined };
}

/** Everything that a query can mean. Only what was learnt can choose among several. */
export function find(query: Query): Finding {
  const finding = lookFor(query);
  const [only, other] = finding.matches;
  if (!only) return { ...finding, mayBeShutIn: possibleHosts().length > 0 };
  if (other || !query.isForStep) return finding;
  const { element, field } = heldBy(only.ref);
  const isUsed = query.purpose !== 'value';
  const standing = {
    state: field && query.purpose === 'field' ? stateOf(field) : undefined,
    dialog: isUsed ? dialogOver(element) : undefined,
    // A plain click may well be meant to leave the record that is shown.
    staleRecord: query.purpose === 'click' && !query.isWrite ? undefined : staleRecordAt(element),
  };
  return { ...finding, matches: [{ ...only, ...standing }] };
}

function lookFor(query: Query): Finding {
  if (query.css !== undefined && !isValidSelector(query.css)) return { matches: [], rows: [], missing: 'selector' };
  if (query.isInRow) return findInPinnedRow(query);
  const pool = poolOf(query);
  if (pool.length === 0 && query.within !== undefined) {
    const moved = outsideSection(query);
    return moved.length > 0 ? findingOf(moved) : { matches: [], rows: [], missing: 'section' };
  }
  if (query.row !== undefined) return findInRows(pool, query);
  const all = candidatesIn(pool, query);
  const found = choose(pool, all, query);
  if (found.length > 0 || all.length === 0)
    return findingOf(found.length === 0 && query.mayFallBack ? onlyBox(pool, query) : found);
  const impostors =
    query.learnt && surest(all, query).map((other) => `${summaryOf(other)} ${placeOf(other.element)}`.trim());
  return { ...findingOf([]), impostors };
}
