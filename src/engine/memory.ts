import { fingerprint } from '../base/json.js';
import { caseless, quote } from '../base/text.js';
import { headingSigns, type RowKey } from '../decide/key-column.js';
import type { Values } from '../definition/inputs.js';
import type { Description, Learnt, Rung } from '../definition/learnt.js';
import type { Patterns } from '../definition/patterns.js';
import type { Gesture } from '../definition/recipe.js';
import type { Step, StepOf } from '../definition/steps.js';
import { longForm, type Target } from '../definition/target.js';
import { referencesIn } from '../definition/template.js';
import type { Shape } from '../injected/lists/find-list.js';
import type { Finding, Match } from '../injected/query.js';
import type { PageContext } from './page-context.js';

export interface Healed {
  step_id: string;
  was: string;
  now: string;
  confidence: number;
}

/** What is known of the elements of a list of steps. The engine adds to it; whoever runs them decides what to keep. */
export interface Memory {
  learnt: Learnt;
  /** What is known of their writes. The engine only reads it. */
  patterns: Patterns;
  healed: Healed[];
}

interface WithMemory {
  memory?: Memory;
}

const BLANK = { tag: '', label: '', marks: [], classes: '', path: '', box: [0, 0, 0, 0], page: '', others: '' };

export function memoryOf(learnt: Learnt, patterns: Patterns = {}): Memory {
  return { learnt: structuredClone(learnt), patterns, healed: [] };
}

/** Undefined for a target that a parameter names: that is another element in each run. */
function keyOf(step: Step): string | undefined {
  if (!('target' in step) || step.target === undefined) return undefined;
  const { find, within, role, nth, row } = longForm(step.target);
  if (referencesIn([find, within]).length > 0) return undefined;
  const kind = step.do === 'fill' && step.recipe ? 'recipe' : step.do;
  return fingerprint([kind, find, within, role, nth, row]).slice(0, 8);
}

/** Equal for steps that do the same, wherever they stand. */
export function keyOfStep(step: Step): string {
  return fingerprint([step.do, 'target' in step && step.target, 'key' in step && step.key]).slice(0, 8);
}

export function picksRecord(target: Target): boolean {
  const { row, nth } = longForm(target);
  return row !== undefined || nth !== undefined || referencesIn(target).length > 0;
}

/** Whether what a step does can differ from one run to the next. */
export function isSpecific(step: Step): boolean {
  return referencesIn(step).length > 0 || ('target' in step && step.target !== undefined && picksRecord(step.target));
}

export function canLearn({ memory }: WithMemory, step: Step): boolean {
  return memory !== undefined && keyOf(step) !== undefined;
}

export function recall({ memory }: WithMemory, step: Step): Description | undefined {
  const entry = memory && Object.hasOwn(memory.learnt, step.id) ? memory.learnt[step.id] : undefined;
  return entry?.target === keyOf(step) ? entry : undefined;
}

/** The click that makes a line is a step of its own, with a memory of its own. */
export function addStepOf({ id, add, writes }: StepOf<'each'>): Step | undefined {
  return add === undefined ? undefined : { do: 'click', id: `${id}.add`, target: add, writes };
}

/** So is each gesture of a recipe that has a target. */
export function gestureStepOf(
  { id, recipe = [] }: StepOf<'fill'>,
  gesture: Gesture,
): StepOf<'click' | 'check'> | undefined {
  const isAimed = gesture.do === 'click' || gesture.do === 'check';
  if (!isAimed || gesture.target === undefined) return undefined;
  return { do: gesture.do, id: `${id}.${recipe.indexOf(gesture) + 1}`, target: gesture.target };
}

function withInnerSteps(step: Step): Step[] {
  const gestures = step.do === 'fill' ? (step.recipe ?? []).map((gesture) => gestureStepOf(step, gesture)) : [];
  return [step, step.do === 'each' ? addStepOf(step) : undefined, ...gestures].filter((one) => one !== undefined);
}

/** Keeps the learnt descriptions whose steps still exist and have the same target. */
export function learntFor(steps: readonly Step[], learnt: Learnt): Learnt {
  const memory = { learnt, patterns: {}, healed: [] };
  const known = steps
    .flatMap(withInnerSteps)
    .flatMap((step) => [recall({ memory }, step) && step.id, recallRowKey({ memory }, step) && `${step.id}.row`]);
  return Object.fromEntries(Object.entries(learnt).filter(([id]) => known.includes(id)));
}

export function noteHealed(
  { memory, session, notes }: PageContext & WithMemory,
  step: Step,
  healed: Omit<Healed, 'step_id'>,
): void {
  if (!memory || memory.healed.some(({ step_id }) => step_id === step.id)) return;
  memory.healed.push({ step_id: step.id, ...session.redactor.clean(healed) });
  notes.asides.push(`What was ${quote(healed.was)} is now ${quote(healed.now)}.`);
}

export function note(
  execution: PageContext & WithMemory & { values: Values },
  step: Step,
  { description, healed }: Match,
): void {
  const { memory, values, session } = execution;
  const target = keyOf(step);
  if (!memory || target === undefined) return;
  if (healed) noteHealed(execution, step, healed);
  if (!description) return;
  // A text that holds a parameter is about this run's record, and would lead a later run back to it.
  const given = Object.values(values).flatMap((value) =>
    typeof value === 'string' && value.length > 2 ? [value] : [],
  );
  const general = (text: string | undefined): string | undefined =>
    given.some((value) => caseless(text ?? '').includes(caseless(value))) ? undefined : text;
  const { section, before, after } = description;
  // An empty section is one whose name is not known, as opposed to none.
  const { asks, leads_to, rung, by_keys } = recall(execution, step) ?? {};
  const kept = {
    ...description,
    asks,
    leads_to,
    rung,
    by_keys,
    section: section && (general(section) ?? ''),
    before: general(before),
    after: general(after),
    target,
  };
  if (step.id !== '__proto__') memory.learnt[step.id] = session.redactor.clean(kept);
}

export function noteRung(execution: WithMemory, step: Step, { rung, by_keys }: Rung): void {
  const learnt = recall(execution, step);
  if (learnt && rung) Object.assign(learnt, { rung, by_keys });
}

/** The column that the step's `row` was found in. A row that a parameter names is another each time, but its column is not. */
export function recallRowKey({ memory }: WithMemory, step: Step): RowKey['learnt'] {
  const entry = memory?.learnt[`${step.id}.row`];
  return entry?.target === keyOfStep(step) ? { heading: entry.label, others: entry.others } : undefined;
}

export function noteRowKey({ memory }: WithMemory, step: Step, place: Finding['place']): void {
  if (!memory || !place) return;
  const others = headingSigns(place.headings.filter((heading) => heading !== place.heading).slice(0, 200));
  const label = place.heading.slice(0, 300);
  memory.learnt[`${step.id}.row`] = { ...BLANK, kind: 'row', label, others, target: keyOfStep(step) };
}

/** How a list, and the parts that were named by an example, are known once that example has gone, and how it ends. */
export interface ListMemory {
  shape?: Shape;
  keys: [find: string, key: string][];
  ending?: Description['ending'];
}

export function recallList(execution: WithMemory, step: Step): ListMemory | undefined {
  const { kind, classes = '', path = '', parts = [], ending } = recall(execution, step) ?? {};
  const shape = classes ? { signature: classes, path } : undefined;
  return kind === 'list' ? { shape, keys: parts, ending } : undefined;
}

export function noteList({ memory }: WithMemory, step: Step, { shape, keys, ending }: ListMemory): void {
  const target = keyOf(step);
  if (!memory || target === undefined || step.id === '__proto__') return;
  const parts = keys.filter(([find, key]) => find !== key && key.length <= 300);
  memory.learnt[step.id] = {
    ...BLANK,
    kind: 'list',
    classes: shape?.signature.slice(0, 300) ?? '',
    path: shape?.path ?? '',
    parts,
    ending,
    target,
  };
}
