import { clip } from '../../base/text.js';
import { WAITS } from '../../base/time-limits.js';
import { type Value, valueAsText } from '../../definition/inputs.js';
import type { StepOf } from '../../definition/steps.js';
import type { Execution, Preparation } from '../execution.js';
import { StepFailure } from '../failure.js';
import { collectList } from '../lists/collect-list.js';
import { type Located, search, theOnly } from '../locate.js';
import { locateFor } from '../locate-step.js';
import { masked } from '../secrets.js';
import { orderShownBy, typedCells, unreadable } from '../typed-values.js';
import { waitFor } from '../waiting.js';

function typed(execution: Execution, step: StepOf<'collect'>, { value, link, language, summary }: Located): Value {
  const { as, date_order: dateOrder } = step;
  if (as === 'link' && link === undefined) throw new StepFailure('broken', `The ${summary} is not a link.`);
  if (as !== 'number' && as !== 'date') return as === 'link' ? (link ?? '') : value;
  const text = valueAsText(value);
  if (as === 'date') execution.notes.dateOrder ??= orderShownBy([text])[0];
  const [reading] = typedCells([{ text }], as, { language, dateOrder }, 'The page');
  if (reading === undefined || reading === null) throw unreadable(text, as, [], 'The page');
  return reading;
}

export const collect: Preparation<'collect'> = async (execution, step) => async () => {
  if (step.as === 'list' || step.as === 'table') return collectList(execution, step);
  const links = step.as === 'link' ? await search(execution, step.target, 'click') : undefined;
  const isLink = links?.matches.some((match) => match.link !== undefined);
  const look = (): Promise<Located> => locateFor(execution, step, step.target, 'value');
  const element =
    links && isLink ? theOnly(links) : await waitFor(execution, look, ({ value }) => value !== '', WAITS.emptyValue);
  const real = typed(execution, step, element);
  const value = await masked(execution, real);
  execution.values[step.name] = real;
  execution.collected[step.name] = value;
  return `${step.name} is ${clip(JSON.stringify(value), 300)}.`;
};
