import { WbtError } from '../../base/errors.js';
import { quote, quoteAll, suggestion } from '../../base/text.js';
import { type Input, valueAsText } from '../../definition/inputs.js';
import { referencesIn, render, wholeReference } from '../../definition/template.js';
import { Formatted } from './files/table.js';
import { type Column, plainHeading } from './headings.js';

/** A value for all rows that names columns, as `From {{sender}}` does. */

export interface Template {
  input: string;
  text: string;
  /** By the name between the braces. */
  places: Map<string, number>;
}

/** A secret is never one: a password may hold braces. */
export function isTemplate(inputs: readonly Input[], name: string, value: unknown): boolean {
  return inputs.some((input) => input.name === name && !input.secret) && JSON.stringify(value ?? '').includes('{{');
}

function refusal(input: string, message: string): WbtError {
  return new WbtError('invalid_arguments', `${input}: ${message}`, 'Nothing was sent. For plain braces, write \\{{.');
}

/** A name is a column's heading, or the input that it gives. */
export function templateOf(input: string, text: unknown, columns: readonly Column[]): Template {
  if (typeof text !== 'string') throw refusal(input, 'Only a text can name a column, and not a list.');
  const places = referencesIn(text).map(({ name, part }): [string, number] => {
    const byHeading = columns.findIndex(({ heading }) => heading && plainHeading(heading) === plainHeading(name));
    const place = byHeading >= 0 ? byHeading : columns.findIndex((column) => column.input === name);
    if (place >= 0 && part === undefined) return [name, place];
    const headings = columns.map(({ heading }) => heading).filter(Boolean);
    const wanted = part === undefined ? name : `${name}.${part}`;
    const help = suggestion(wanted, headings) || ` The columns are ${quoteAll(headings.slice(0, 20))}.`;
    throw refusal(input, `There is no column ${quote(wanted)}.${help}`);
  });
  return { input, text, places: new Map(places) };
}

/** The cell that it makes of a row's cells. A name that stands alone is that very cell, with its date or number. */
export function filledIn({ text, places }: Template, cells: readonly unknown[]): unknown {
  const named = [...places].map(([name, place]) => [name, cells[place]] as const);
  if (wholeReference(text)) return named[0]?.[1];
  const shown = (cell: unknown): string =>
    cell instanceof Formatted ? cell.shown : valueAsText((cell ?? '') as string);
  const error = named.find(([, cell]) => cell instanceof Error)?.[1];
  return error ?? render(text, Object.fromEntries(named.map(([name, cell]) => [name, shown(cell).trim()])));
}
