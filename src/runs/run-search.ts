import { z } from 'zod';
import { withoutSealed } from '../base/masking.js';
import { InvalidField } from '../base/schema.js';
import { clip, squeeze } from '../base/text.js';
import { type Finder, finderOf } from '../base/text-search.js';
import type { Run, RunFilter } from '../store/runs.js';

/** Finding runs by a value and by date, in the same words for the owner and for agents. */

const ISO = z.union([z.iso.date(), z.iso.datetime({ offset: true, local: true })]);

const dayOrMoment = z.string().refine((given) => ISO.safeParse(given).success, {
  error: 'This must be a day, as in 2031-03-25, or a moment, as in 2031-03-25T14:30:00Z.',
});

export const RUN_SEARCH = {
  q: z.string().max(200).optional(),
  from: dayOrMoment.optional(),
  to: dayOrMoment.optional(),
};

type Asked = { [Name in keyof typeof RUN_SEARCH]?: string };

/** A day is one of this computer's time zone. */
function momentOf(given: string | undefined, timeOfDay: string): Date | undefined {
  return given === undefined ? undefined : new Date(given.includes('T') ? given : `${given}T${timeOfDay}`);
}

export function filterOf({ q, from, to }: Asked): Pick<RunFilter, 'find' | 'since' | 'until'> {
  const [since, until] = [momentOf(from, '00:00'), momentOf(to, '23:59:59.999')];
  if (since && until && since > until) throw new InvalidField('to', 'The last day must not be before the first.');
  return { find: finderOf(q), since, until };
}

/** The collected or given value by which a run was found, since a list shows neither in full. */
export function foundIn(run: Run, find: Finder | undefined): { name: string; value: string } | undefined {
  const hit = find?.([run.result?.data, run.parameters]);
  return hit && { name: hit.name, value: clip(squeeze(withoutSealed(String(hit.value))), 200) };
}
