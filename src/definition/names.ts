import { z } from 'zod';
import { quote } from '../base/text.js';

const NAME = /^[a-z][a-z0-9_]{0,39}$/;
const RESERVED = ['idempotency_key', 'item'];

/** The nearest valid name to any text: "Due date:" gives `due_date`. */
export function nameFrom(text: string): string {
  const plain = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const name = plain
    .replace(/[^a-z0-9]+/g, '_')
    .replace(/^[^a-z]+/, '')
    .slice(0, 34)
    .replace(/_$/, '');
  return RESERVED.includes(name) ? `${name}_name` : name;
}

/** `base`, or else the first of `base_2`, `base_3`… that is not taken. */
export function firstFreeName(base: string, isTaken: (name: string) => boolean): string {
  let name = base;
  for (let number = 2; isTaken(name); number += 1) name = `${base}_${number}`;
  return name;
}

export const nameSchema = z.string().regex(NAME, {
  error: ({ input = '' }) =>
    `${quote(input)} cannot be a name: use up to 40 small letters, digits and underscores, starting with a letter, as in "${nameFrom(input) || 'add_order'}".`,
});

export const valueNameSchema = nameSchema.refine((name) => !RESERVED.includes(name), {
  error: ({ input }) => `"${input}" is reserved. Choose another name.`,
});

export const wbtNameSchema = valueNameSchema.refine((name) => !name.startsWith('wbt_'), {
  error: 'Names that start with "wbt_" belong to the built-in tools. Choose another name.',
});
