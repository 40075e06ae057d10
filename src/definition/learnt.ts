import { z } from 'zod';
import { closed } from '../base/schema.js';

const words = z.string().max(300);

const descriptionSchema = closed({
  /** A field type, a role, `place` for a field that only a click shows to be one, or `value` for a text beside a label. */
  kind: words,
  tag: words,
  label: words,
  hint: words.optional(),
  /** Attributes that no other element of its page had, as `name=value`. An address is there as a digest. */
  marks: z.array(words).max(20),
  classes: words,
  form: words.optional(),
  section: words.optional(),
  /** A digest of the label of the field that it stands by, or of the first cell of its row. */
  beside: words.optional(),
  before: words.optional(),
  after: words.optional(),
  /** Neither neighbour stood in its section. */
  alone: z.boolean().optional(),
  path: words,
  box: z.array(z.number()).length(4),
  /** A digest of the page's address. */
  page: words,
  /** Of a list of cards: the part that each example in `columns` stood in. */
  parts: z.array(z.tuple([words, words])).optional(),
  /** Of a list: the rows before its pager, the columns that every row fills, the form of the line with its total, and the signs of controls that are no pagers. */
  ending: closed({
    page: z.int().optional(),
    filled: z.array(words).max(200).readonly().optional(),
    total_line: words.optional(),
    not_pagers: z.array(words).max(20).optional(),
  }).optional(),
  /** How many elements answered to the target, if several did. */
  twins: z.int().optional(),
  /** Of a button that writes: digests of the words of its page's headings and fields, and of all its page's words. */
  topic: z.string().max(5000).optional(),
  words: z.string().max(5000).optional(),
  /** Of a click that only moves about: digests of what it asked of the server. */
  asks: z.array(words).max(20).optional(),
  /** Of a link to a part of the site: its address, without the origin. `by_address` is set once the link has gone. */
  leads_to: words.regex(/^\/(?![/\\])/).optional(),
  by_address: z.boolean().optional(),
  /** Of an icon: its `hint` shows only while the pointer rests on it. */
  by_tooltip: z.boolean().optional(),
  /** Of a box: what made it keep a text, and whether that had to be typed key by key. */
  rung: z.enum(['plain', 'suggestion', 'enter']).optional(),
  by_keys: z.boolean().optional(),
  /** Digests of the labels and marks of the page's other elements, which this one must never be taken for. */
  others: z.string().max(5000),
});

/** By step id. `target` is a digest of the target that it was learnt for, and it lapses when that changes. */
export const learntSchema = z.record(z.string(), descriptionSchema.extend({ target: words }));

/** One element from many sides, to know it again on a page that has changed. */
export type Description = z.output<typeof descriptionSchema>;
export type Rung = Pick<Description, 'rung' | 'by_keys'>;
export type Learnt = z.output<typeof learntSchema>;
