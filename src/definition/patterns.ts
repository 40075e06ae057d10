import { z } from 'zod';
import { closed } from '../base/schema.js';

/** What is known of a revision's writes. Every text of a page or a request is there as a digest. */

const digest = z.string().max(60);
const digests = z.array(digest).max(40);

export const MOST_PATTERNS = 8;

const patternSchema = closed({
  /** `either` was settled both ways. It fits nothing, and is not learnt again. */
  saved: z.enum(['yes', 'no', 'either']),
  /** Each operation with its answer. Absent where no more is known than the address that the write led to. */
  requests: digests.optional(),
  address: digest,
  form: z.enum(['kept', 'cleared', 'gone', 'none']).optional(),
  shows_record: z.boolean().optional(),
  meets_expect: z.boolean().optional(),
  /** The new lines that must be there, and the further ones that may. */
  says: digests.optional(),
  may_say: digests.optional(),
  /** The button with which its page offers to send something more. */
  offers: digests.optional(),
  /** Its other lines have been seen to differ from one record to the next. */
  varies: z.boolean().optional(),
});

const encodingSchema = closed({
  /** The field's step, or the parameter. */
  value: digest,
  operation: digest,
  places: digests,
  as: z.enum(['text', 'number', 'cents']),
});

const localeSchema = closed({
  language: z.string().regex(/^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$/),
  time_zone: z.string().refine((timeZone) => {
    try {
      return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
    } catch {
      return false;
    }
  }, 'This is not a time zone.'),
});

export const patternsSchema = closed({
  /** Of the browser that they were seen in. A message in another language would fit nothing. */
  locale: localeSchema.optional(),
  /** By the id of the write step. */
  writes: z
    .record(
      z.string(),
      closed({ outcomes: z.array(patternSchema).max(MOST_PATTERNS), encodings: z.array(encodingSchema).optional() }),
    )
    .optional(),
  /** The operations whose kind has been learnt. */
  operations: z.record(digest, z.enum(['read', 'preparation', 'write'])).optional(),
  /** The steps that were seen to send nothing over the page's open socket. */
  quiet_steps: z.array(digest).optional(),
  /** The timers of steps that were seen to change nothing, and their socket frames that get no answer. */
  idle_work: z.array(digest).optional(),
});

export type Patterns = z.output<typeof patternsSchema>;
export type Pattern = z.output<typeof patternSchema>;
export type Encoding = z.output<typeof encodingSchema>;
export type Locale = z.output<typeof localeSchema>;
