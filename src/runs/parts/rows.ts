import { fingerprint, isRecord } from '../../base/json.js';
import { withoutSealed } from '../../base/masking.js';
import { clip, unique } from '../../base/text.js';
import { type Definition, stepsOf } from '../../definition/definition.js';
import { isPlain, type Parameter, type Values, valueAsText, valueNamed } from '../../definition/inputs.js';
import { verifiedLoop } from '../../definition/order.js';
import { referencesOfStep } from '../../definition/rules.js';
import { isGathering, runsParts, type Step, type StepOf, unforked, unnested } from '../../definition/steps.js';
import { dataAt, referencesIn, render, wholeReference } from '../../definition/template.js';
import { StepFailure } from '../../engine/failure.js';
import { requireParts, startsFromAddress } from '../../engine/lists/each-row.js';
import { valuesWith } from '../../engine/loop-values.js';
import type { KeptList, Part } from '../../store/records.js';
import type { Run } from '../../store/runs.js';
import { routeOf, scopeOf, valuesOf } from '../position.js';

/** Makes a call of each row of a loop that writes. It reads no database. */

type Loop = StepOf<'each'>;
export type Looping = Pick<Run, 'id' | 'wbt_id' | 'parameters' | 'checkpoint' | 'lists' | 'part'>;

export interface Row {
  number: number;
  item: Parameter;
  label: string;
  /** The values that its steps name. */
  parameters: Values;
  /** Equal for the same work on the same record, in whichever run. */
  hash: string;
  key: string;
  part: Part;
  /** Why it cannot be done safely. */
  fault?: StepFailure;
}

/** Such a key belongs to its row for ever, and not to one run. */
export const ONCE = 'once:';
const LABEL_LENGTH = 100;

export function listNameOf({ of }: Loop): string {
  const { name, part } = wholeReference(of) ?? {};
  return [name, part].filter(Boolean).join('.');
}

/** Whether the run has found the rows, and was not given them. */
export function isOverCollected(definition: Definition, loop: Loop): boolean {
  const name = wholeReference(loop.of)?.name;
  return unforked(stepsOf(definition)).some((step) => isGathering(step) && step.name === name);
}

export function labelOf(item: Parameter): string {
  const cells = isRecord(item) ? Object.values(withoutSealed(item as Values)) : [withoutSealed(item)];
  const texts = cells.filter(isPlain).map(valueAsText).filter(Boolean);
  const words = texts.filter((text) => !/^https?:\/\//.test(text));
  return clip((words.length > 0 ? words : texts).join(', '), LABEL_LENGTH);
}

function itemsOf(loop: Loop, values: Values): Parameter[] {
  const reference = wholeReference(loop.of);
  const found = (reference && dataAt(reference, values)) as Parameter | undefined;
  if (Array.isArray(found)) return found;
  if (found === undefined && reference?.part === undefined) return [];
  throw new StepFailure('broken', `${loop.of} is not a list.`);
}

/** Steps that type and press on their way to a target with the row's own value in it find the row themselves. */
function findsItsRow(steps: readonly Step[], values: Values): boolean {
  const own = unforked(steps).filter((step) => step.do !== 'use' && step.do !== 'stop');
  const first = own.find((step) => step.do !== 'fill' && step.do !== 'press' && step.do !== 'wait');
  const names = first && 'target' in first ? referencesIn(first.target) : [];
  return own.length === 0 || startsFromAddress(own, values) || names.some(({ name }) => /^item(\.|$)/.test(name));
}

function placeOf(
  run: Looping,
  loop: Loop,
  list: KeptList | undefined,
  index: number,
  values: Values,
): Pick<NonNullable<Part['row']>, 'route' | 'mark'> & { fault?: StepFailure } {
  const [first] = loop.steps;
  if (first?.do === 'navigate' && !first.when && !first.unless) return { route: [] };
  const route = list?.marks && list.route.length > 0 ? [...list.route] : routeOf(run);
  if (!list?.marks || findsItsRow(loop.steps, values)) return { route };
  const mark = list.marks[index];
  if (mark) return { route: route && [...route, list.step], mark };
  return {
    fault: new StepFailure('ambiguous', 'Another row shows the very same, so this one cannot be told from it.'),
  };
}

/** Tells the loops over one list apart by their order, which outlasts a change of the steps' ids. */
function loopNameOf(definition: Definition, loop: Loop): string {
  const alike = unnested(stepsOf(definition)).filter(
    (step) => step.do === 'each' && runsParts(step) && step.of === loop.of,
  );
  return `${listNameOf(loop)}:${alike.findIndex(({ id }) => id === loop.id)}`;
}

/** The key of a row that is done once, ever. `newKey` is its key on an `only_new` list. */
export function onceKeyOf(definition: Definition, loop: Loop, values: Values, newKey?: string): string | undefined {
  const once = loop.once_by === undefined ? newKey : render(loop.once_by, values);
  return once === undefined ? undefined : `${ONCE}${loopNameOf(definition, loop)}:${fingerprint(once)}`;
}

export function rowsOf(definition: Definition, run: Looping, loop: Loop): Row[] {
  const outer = valuesOf(run);
  const name = listNameOf(loop);
  const list = run.lists?.find(({ step }) => step.name === name);
  const loopName = loopNameOf(definition, loop);
  const verify = verifiedLoop(definition)?.id === loop.id ? definition.verify : [];
  const { wbt_id, prefix } = scopeOf(run);
  const seen = new Map<string, number>();
  return itemsOf(loop, outer).map((item, index) => {
    const values = valuesWith(outer, item);
    if (isOverCollected(definition, loop)) requireParts(loop, values, item);
    const { fault, ...place } = placeOf(run, loop, list, index, values);
    const { route = [] } = place;
    const names = unique([...route, ...loop.steps, ...verify].flatMap(referencesOfStep).map((one) => one.name));
    const entries = names.map((one) => [one, valueNamed(values, one)]).filter(([, value]) => value !== undefined);
    const parameters: Values = Object.fromEntries(entries);
    const hash = fingerprint([loopName, parameters, place.mark?.own?.digest ?? place.mark?.texts ?? null]);
    seen.set(hash, (seen.get(hash) ?? 0) + 1);
    const newKey = list?.keys[index] || undefined;
    const isUnmarked = referencesIn(loop.once_by).some((part) => (dataAt(part, values) ?? '') === '');
    const delivery = newKey === undefined ? undefined : { wbt_id, list: prefix + name, key: newKey };
    const failure = list?.failures.find((one) => one.index === index);
    return {
      number: index + 1,
      item,
      label: labelOf(item),
      parameters,
      hash,
      key: onceKeyOf(definition, loop, values, newKey) ?? `row:${run.id}:${hash}:${seen.get(hash)}`,
      part: { step_id: loop.id, row: { number: index + 1, ...place, delivery } },
      fault: [
        failure && new StepFailure('failed', `It could not be read. ${failure.message}`),
        isUnmarked &&
          new StepFailure('invalid_input', `It has no ${loop.once_by}, by which it would be done only once.`),
        fault,
      ].find((one) => one instanceof StepFailure),
    };
  });
}
