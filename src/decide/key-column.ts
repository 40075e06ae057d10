import { digest, fold } from '../base/text.js';
import { plainWords } from './meaning.js';

/** Which column of a table holds the text of a `row`, where the target does not say. Order 12 is not the order of 12 pieces. */

export interface RowKey {
  /** The heading that earlier runs found it under, and digests of that table's other headings. */
  learnt?: { heading: string; others: string };
  /** The input that it comes from. */
  input?: string;
}

export function headingSigns(headings: readonly string[]): string {
  return headings.map((heading) => digest(fold(heading))).join(' ');
}

function isNamedAfter(heading: string, input: string): boolean {
  const gist = (name: string): string =>
    plainWords(name)
      .join(' ')
      .replace(/ (no|nr|number|id)$/, '');
  return gist(heading) !== '' && gist(heading) === gist(input);
}

export function isKeyColumn(heading: string, headings: readonly string[], { learnt, input = '' }: RowKey): boolean {
  if (!learnt) return isNamedAfter(heading, input) || !headings.some((other) => isNamedAfter(other, input));
  const isLearnt = (other: string): boolean => fold(other) === fold(learnt.heading);
  // A heading can be reworded, and is then none of those that were known.
  return headings.some(isLearnt) ? isLearnt(heading) : !learnt.others.includes(headingSigns([heading]));
}
