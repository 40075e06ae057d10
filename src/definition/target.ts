import { z } from 'zod';
import { closed } from '../base/schema.js';
import { quote } from '../base/text.js';

const words = z.string().trim().min(1).max(1000);

const longTargetSchema = closed({
  find: words.optional(),
  within: words.optional(),
  role: words.optional(),
  nth: z.int().min(1).optional(),
  row: words.optional(),
  column: words.optional(),
})
  .refine(({ find, row, nth }) => find ?? row ?? nth, 'A target needs "find", "row" or "nth".')
  .refine((target) => !target.column || target.row, '"column" says where the text of "row" stands, and needs it.');

export const targetSchema = z.union([words, longTargetSchema], {
  error: ({ input }) =>
    input === undefined
      ? undefined
      : 'A target is a label as text, or an object with "find", "within", "role", "nth", "row" or "column".',
});

export type LongTarget = z.output<typeof longTargetSchema>;
export type Target = z.output<typeof targetSchema>;

export function longForm(target: Target): LongTarget {
  return typeof target === 'string' ? { find: target } : target;
}

/** A target with only `find` is written as that text. */
export function shortForm(target: LongTarget): Target {
  const long: LongTarget = Object.fromEntries(Object.entries(target).filter(([, value]) => value !== undefined));
  return long.find && Object.keys(long).length === 1 ? long.find : long;
}

export function targetInWords(target: Target): string {
  const { find, within, role, nth, row, column } = longForm(target);
  const parts = [
    role && `the ${role}`,
    find && quote(find),
    nth && `(number ${nth})`,
    row && `${find || role ? 'in ' : ''}the row ${column ? `whose ${quote(column)} is ` : ''}${quote(row)}`,
    within && `under ${quote(within)}`,
  ];
  return parts.filter(Boolean).join(' ');
}
