import { clip, quote } from '../../base/text.js';
import { WAITS } from '../../base/time-limits.js';
import { type Value, valueAsText } from '../../definition/inputs.js';
import { type StepOf, WHOLE_PAGE } from '../../definition/steps.js';
import { cutsOf } from '../../definition/text-pattern.js';
import type { Execution, Preparation } from '../execution.js';
import { isPageFailure, StepFailure } from '../failure.js';
import { pageText } from '../frames.js';
import { collectList } from '../lists/collect-list.js';
import { type Located, search, theOnly } from '../locate.js';
import { locateFor } from '../locate-step.js';
import { markdownOf } from '../markdown.js';
import { masked } from '../secrets.js';
import { orderShownBy, typedCells, unreadable } from '../typed-values.js';
import { waitFor } from '../waiting.js';

type Found = Pick<Located, 'value' | 'link' | 'language' | 'summary'>;

/** In a read-back, a page with nothing in its places must not pass for the record. */
function mayBeBlank({ notes }: Execution): boolean {
  return notes.rowsPassing === undefined;
}

function typed(execution: Execution, step: StepOf<'collect'>, { value, link, language, summary }: Found): Value | null {
  const { as = 'text', date_order: dateOrder } = step;
  // A form is not sent on without the amount or the date that it was to get.
  const mayBeNull = as !== 'text' && mayBeBlank(execution) && execution.options.gate !== 'writing';
  if (mayBeNull && value === '' && link === undefined) return null;
  if (as === 'link' && link === undefined) throw new StepFailure('broken', `The ${summary} is not a link.`);
  if (as !== 'number' && as !== 'date') return as === 'link' ? (link ?? '') : value;
  const text = valueAsText(value);
  if (as === 'date') execution.notes.dateOrder ??= orderShownBy([text])[0];
  const [reading] = typedCells([{ text }], as, { language, dateOrder }, 'The page');
  if (reading === undefined || reading === null) throw unreadable(text, as, [], 'The page');
  return reading;
}

/** A record may leave a value out. That is believed only once the page has had its time, and where its place is seen. */
async function locateValue(execution: Execution, step: StepOf<'collect'>): Promise<Located> {
  const look = (): Promise<Located> => locateFor(execution, step, step.target, 'value');
  const patienceMs = (step.as ?? 'text') === 'text' ? WAITS.emptyValue : execution.patienceMs;
  try {
    return await waitFor(execution, look, ({ value }) => value !== '', patienceMs);
  } catch (error) {
    const isMissing = isPageFailure(error) && error.status === 'broken' && error.details.nearest !== undefined;
    if (!isMissing || step.optional || !mayBeBlank(execution)) throw error;
    const [blank, twin] = (await search(execution, step.target, 'value', { isBlank: true })).matches;
    if (!blank || twin) throw error;
    return blank;
  }
}

async function located(execution: Execution, step: StepOf<'collect'>): Promise<Found> {
  if (step.target === WHOLE_PAGE) {
    const { language } = await execution.session.tab.main.call('whereabouts');
    return { value: await pageText(execution), language, summary: 'page' };
  }
  const links = step.as === 'link' ? await search(execution, step.target, 'click') : undefined;
  const isLink = links?.matches.some((match) => match.link !== undefined);
  return links && isLink ? theOnly(links) : locateValue(execution, step);
}

async function cut(execution: Execution, step: StepOf<'collect'>, pattern: string): Promise<Value | null> {
  const look = async (): Promise<{ found: Found; text: string; cuts: string[] }> => {
    const found = await located(execution, step);
    const text = (step.as === 'link' ? found.link : undefined) ?? valueAsText(found.value);
    return { found, text, cuts: cutsOf(pattern, text) };
  };
  const { found, text, cuts } = await waitFor(execution, look, (seen) => seen.cuts.length > 0);
  const [value, other] = cuts;
  if (value === undefined)
    throw new StepFailure('broken', `The pattern matches nothing in ${quote(clip(text, 200))}.`, { nearest: [] });
  if (other !== undefined)
    throw new StepFailure('ambiguous', `The pattern matches ${cuts.length} texts.`, { candidates: cuts.slice(0, 10) });
  return step.as === 'link' ? value : typed(execution, step, { ...found, value });
}

async function readValue(execution: Execution, step: StepOf<'collect'>): Promise<Value | null> {
  if (step.as === 'markdown') return markdownOf(execution, step);
  if (step.pattern !== undefined) return cut(execution, step, step.pattern);
  return typed(execution, step, await located(execution, step));
}

export const collect: Preparation<'collect'> = async (execution, step) => async () => {
  if (step.as === 'list' || step.as === 'table') return collectList(execution, step);
  const real = await readValue(execution, step);
  const value = await masked(execution, real);
  execution.values[step.name] = real;
  execution.collected[step.name] = value;
  return `${step.name} is ${clip(JSON.stringify(value), 300)}.`;
};
