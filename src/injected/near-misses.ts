import { clip, likeness, quote, unique } from '../base/text.js';
import { asCandidate, type Candidate } from './candidates.js';
import { fieldsAmong, withoutMembers } from './fields.js';
import { poolOf, rowInWords, summaryOf } from './find.js';
import { pairsAmong } from './labelled-values.js';
import { bestName, namesOfPressable } from './names.js';
import type { Finding, Query } from './query.js';
import { PRESSABLE } from './roles.js';
import { headingsOf, partsOfRow, recordsAmong, TABLES } from './tables.js';
import { textOf } from './text.js';
import { descendants, isVisible } from './tree.js';

export interface Near {
  name: string;
  summary: string;
}

/** The things on the page that a query which found nothing could have meant. */
export function nearMisses(query: Query, missing: Finding['missing']): Near[] {
  const pool = missing === 'section' ? descendants() : poolOf(query);
  const named = (kind: string, names: string[]): Near[] =>
    unique(names.filter(Boolean)).map((name) => ({ name, summary: `${kind} ${quote(clip(name, 80))}` }));
  if (missing === 'section')
    return named(
      'heading',
      unique(pool.filter((element) => element.matches('h1, h2, h3, h4, legend, caption')).map(textOf)),
    );
  if (missing === 'row') {
    const closestPart = (row: Element): string =>
      partsOfRow(row).sort((a, b) => likeness(query.row ?? '', b) - likeness(query.row ?? '', a))[0] ?? '';
    return recordsAmong(pool)
      .slice(0, 500)
      .map((row) => ({ name: closestPart(row), summary: rowInWords(row) }));
  }
  const asNear = (candidate: Candidate, name: string): Near => ({ name, summary: summaryOf(candidate) });
  const fields = withoutMembers(fieldsAmong(pool)).map((field) => asNear(asCandidate(field), bestName(field.names)));
  if (query.purpose === 'field' && missing !== 'column') return fields.filter(({ name }) => name);
  const columns = named('column', pool.filter((element) => element.matches(TABLES)).flatMap(headingsOf));
  if (missing === 'column') return columns;
  if (query.purpose === 'value') {
    const labels = pairsAmong(pool).map(([label]) => label);
    return [...columns, ...(query.row ? [] : [...fields, ...named('value', labels)])].filter(({ name }) => name);
  }
  const pressables = pool
    .filter((element) => element.matches(PRESSABLE) && isVisible(element))
    .map((element) => asNear({ element, rank: 0 }, bestName(namesOfPressable(element))));
  return pressables.filter(({ name }) => name);
}
