import { fingerprint } from '../base/json.js';
import { caseless, quote } from '../base/text.js';
import type { Values } from '../definition/inputs.js';
import type { Description, Learnt } from '../definition/learnt.js';
import type { Patterns } from '../definition/patterns.js';
import type { Step, StepOf } from '../definition/steps.js';
import { longForm } from '../definition/target.js';
import { referencesIn } from '../definition/template.js';
import type { Shape } from '../injected/lists/find-list.js';
import type { Match } from '../injected/query.js';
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

export function memoryOf(learnt: Learnt, patterns: Patterns = {}): Memory {
  return { learnt: structuredClone(learnt), patterns, healed: [] };
}

/** Undefined for a target that a parameter names: that is another element in each run. */
function keyOf(step: Step): string | undefined {
  if (!('target' in step) || step.target === undefined) return undefined;
  const { find, within, role, nth, row } = longForm(step.target);
  if (referencesIn([find, within]).length > 0) return undefined;
  return fingerprint([step.do, find, within, role, nth, row]).slice(0, 8);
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

function withAddButton(step: Step): Step[] {
  const add = step.do === 'each' ? addStepOf(step) : undefined;
  return add ? [step, add] : [step];
}

/** Keeps the learnt descriptions whose steps still exist and have the same target. */
export function learntFor(steps: readonly Step[], learnt: Learnt): Learnt {
  const memory = { learnt, patterns: {}, healed: [] };
  const known = steps.flatMap(withAddButton).filter((step) => recall({ memory }, step));
  return Object.fromEntries(Object.entries(learnt).filter(([id]) => known.some((step) => step.id === id)));
}

export function note(
  execution: PageContext & WithMemory & { values: Values },
  step: Step,
  { description, healed }: Match,
): void {
  const { memory, values, session } = execution;
  const target = keyOf(step);
  if (!memory || target === undefined) return;
  if (healed && !memory.healed.some(({ step_id }) => step_id === step.id))
    memory.healed.push({ step_id: step.id, ...session.redactor.clean(healed) });
  if (!description) return;
  // A text that holds a parameter is about this run's record, and would lead a later run back to it.
  const given = Object.values(values).flatMap((value) =>
    typeof value === 'string' && value.length > 2 ? [value] : [],
  );
  const general = (text: string | undefined): string | undefined =>
    given.some((value) => caseless(text ?? '').includes(caseless(value))) ? undefined : text;
  const { section, before, after } = description;
  // An empty section is one whose name is not known, as opposed to none.
  const kept = {
    ...description,
    section: section && (general(section) ?? ''),
    before: general(before),
    after: general(after),
    target,
  };
  if (step.id !== '__proto__') memory.learnt[step.id] = session.redactor.clean(kept);
  if (healed) execution.notes.asides.push(`What was ${quote(healed.was)} is now ${quote(healed.now)}.`);
}

/** How a run of cards, and the parts that were named by an example, are known once that example has gone. */
export interface ListMemory {
  shape?: Shape;
  keys: [find: string, key: string][];
}

export function recallList(execution: WithMemory, step: Step): ListMemory | undefined {
  const { kind, classes = '', path = '', parts = [] } = recall(execution, step) ?? {};
  return kind === 'list' ? { shape: classes ? { signature: classes, path } : undefined, keys: parts } : undefined;
}

export function noteList({ memory }: WithMemory, step: Step, { shape, keys }: ListMemory): void {
  const target = keyOf(step);
  if (!memory || target === undefined || step.id === '__proto__') return;
  const parts = keys.filter(([find, key]) => find !== key && key.length <= 300);
  const blank = { tag: '', label: '', marks: [], box: [0, 0, 0, 0], page: '', others: '' };
  memory.learnt[step.id] = {
    ...blank,
    kind: 'list',
    classes: shape?.signature.slice(0, 300) ?? '',
    path: shape?.path ?? '',
    parts,
    target,
  };
}
