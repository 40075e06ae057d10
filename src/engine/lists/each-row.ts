import { isRecord } from '../../base/json.js';
import { quote } from '../../base/text.js';
import { WAITS } from '../../base/time-limits.js';
import { isWhole } from '../../decide/list-end.js';
import { type Parameter, type Values, valueNamed } from '../../definition/inputs.js';
import { referencesOfStep } from '../../definition/rules.js';
import { type Step, type StepOf, unforked } from '../../definition/steps.js';
import { referencesIn, render, wholeReference } from '../../definition/template.js';
import { branchOf } from '../conditions.js';
import { type CollectedList, type Execution, markRouteLeft, type RunStep } from '../execution.js';
import { isPageFailure, StepFailure } from '../failure.js';
import { pageText } from '../frames.js';
import { valuesWith } from '../loop-values.js';
import { waitFor } from '../waiting.js';
import { ListReturner } from './return-to-list.js';

/** `each` over a collected list: opens every row, adds what it collects there to the row, and comes back. */

const ROWS_WHILE_TEACHING = 2;

export function startsFromAddress([first]: readonly Step[], values: Values): boolean {
  const target = first && 'target' in first ? first.target : undefined;
  const isLink = typeof target === 'string' && wholeReference(target) && /^https?:\/\//.test(render(target, values));
  return first?.do === 'navigate' || Boolean(isLink);
}

export function requireParts(step: StepOf<'each'>, values: Values, row: Parameter): void {
  const steps = unforked(step.steps).filter((inner) => inner.do !== 'each');
  const own = [...steps.flatMap(referencesOfStep), ...referencesIn(step.once_by)];
  const lacking = own.find(({ name }) => name.startsWith('item.') && valueNamed(values, name) === undefined);
  if (!lacking) return;
  const nearest = isRecord(row) ? Object.keys(row).map((key) => `{{item.${key}}}`) : ['{{item}}'];
  throw new StepFailure('broken', `The rows have no ${quote(`{{${lacking.name}}}`)}.`, { nearest });
}

/** A panel beside the list still shows the last row's details until the click has had its effect. */
async function openRow(there: Execution, step: Step, runStep: RunStep): Promise<void> {
  const before = await pageText(there);
  await runStep(there, step);
  const hasChanged = async (): Promise<boolean> => (await pageText(there)) !== before;
  await waitFor(there, hasChanged, Boolean, Math.min(WAITS.row, there.patienceMs));
}

async function runSteps(there: Execution, steps: readonly Step[], runStep: RunStep): Promise<void> {
  for (const step of steps) {
    try {
      if (there.loop.isInRow && step.do === 'click') await openRow(there, step, runStep);
      else await runSteps(there, branchOf(step, (await runStep(there, step)).isSkipped), runStep);
    } catch (error) {
      if (isPageFailure(error)) error.details.stepId ??= step.id;
      throw error;
    }
    if (step.do === 'click' || step.do === 'navigate') there.loop = { ...there.loop, isInRow: false };
  }
}

export async function eachRow(
  execution: Execution,
  step: StepOf<'each'>,
  list: CollectedList,
  runStep: RunStep,
): Promise<string> {
  const { name } = list.step;
  const rows: Parameter[] = [valueNamed(execution.values, name) ?? []].flat();
  const returner = new ListReturner(execution, list, runStep);

  async function doRow(index: number, values: Values, isAfresh: boolean): Promise<Values> {
    const needsList = !startsFromAddress(step.steps, values);
    const isInRow = needsList && step.steps[0]?.do !== 'fill';
    const isIt = isInRow ? list.testOf(index) : undefined;
    if (isInRow && !isIt)
      throw new StepFailure('ambiguous', 'Another row shows the very same, so this one cannot be opened for sure.');
    await returner.closePopUps();
    if (needsList) await returner.toRow(isIt, isAfresh);
    const there: Execution = {
      ...execution,
      filled: [],
      values: { ...values },
      collected: {},
      lists: new Map(),
      loop: { ...execution.loop, item: `${name}[${index}]`, isInRow },
      route: { ...execution.route, steps: [], isLeft: false },
    };
    await runSteps(there, step.steps, runStep);
    const short = [...there.lists.values()].find(({ ending }) => !isWhole(ending))?.ending;
    if (short && isWhole(list.ending))
      list.ending = { ...list.ending, end: short.end, message: `In ${there.loop.item}: ${short.message}` };
    return there.collected;
  }

  const gathers = unforked(step.steps).some((inner) => 'name' in inner);
  const joined = rows.map((row) => (gathers && !isRecord(row) ? { item: row } : row));
  const tried = execution.options.isTeaching ? rows.slice(0, ROWS_WHILE_TEACHING) : rows;
  const failures: StepFailure[] = [];
  for (const [index, row] of tried.entries()) {
    const values = valuesWith(execution.values, row);
    requireParts(step, values, row);
    const startedAt = performance.now();
    const mayHaveSaved = (): boolean =>
      execution.watch.requests.some(({ fate, request }) => fate === 'recorded' && request.startedAt >= startedAt);
    const gathered = await doRow(index, values, false)
      // What an earlier row opened may still be open, beside this one's.
      .catch((error) =>
        isPageFailure(error) && error.details.candidates && index > 0
          ? doRow(index, values, true)
          : Promise.reject(error),
      )
      .catch(async (error) =>
        isPageFailure(error) && (await execution.host.isWorthAnotherTry?.()) && !mayHaveSaved()
          ? doRow(index, values, true)
          : Promise.reject(error),
      )
      .catch((error): Values => {
        execution.session.rules.signal?.throwIfAborted();
        if (!isPageFailure(error) || !execution.session.isAlive) throw error;
        failures.push(new StepFailure(error.status, `For ${name}[${index}]: ${error.seen}`, error.details));
        list.failures.push({ index, message: error.message });
        return { error: error.message };
      });
    const own = joined[index];
    if (isRecord(own)) joined[index] = { ...own, ...gathered };
  }
  await returner.closePopUps();
  const [failure] = failures;
  // One row can be odd. When all are, it is the page that has changed.
  if (failure && failures.length === tried.length && (execution.options.isTeaching || tried.length > 1)) throw failure;
  markRouteLeft(execution, tried.length > 0);
  execution.values[name] = joined as Parameter;
  execution.collected[name] = execution.session.redactor.clean(joined as Parameter);
  const sample =
    tried.length > 0
      ? ` The first is now ${JSON.stringify(execution.session.redactor.clean(joined[0])).slice(0, 500)}.`
      : '';
  const rest = tried.length < rows.length ? ' A run does them all.' : '';
  return `Done for ${tried.length - failures.length} of ${rows.length} rows.${rest}${sample}${failure ? ` ${failure.message}` : ''}`;
}
