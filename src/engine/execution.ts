import type { Ending } from '../decide/list-end.js';
import type { Gate } from '../decide/request-kind.js';
import { type Definition, stepsOf } from '../definition/definition.js';
import type { Values } from '../definition/inputs.js';
import { type Step, type StepOf, unnested } from '../definition/steps.js';
import type { RowMark, RowTest } from './lists/row-identity.js';
import type { Memory } from './memory.js';
import type { LoopPosition, PageContext } from './page-context.js';

/** One pass through a list of steps: a run, a testing point, a read-back or a sign-in. */
export interface Execution extends PageContext {
  /** Parameters, and what has been collected so far. */
  values: Values;
  collected: Values;
  lists: Map<string, CollectedList>;
  loop: LoopPosition;
  route: Route;
  memory?: Memory;
  options: ExecutionOptions;
}

/** Set by whoever runs the steps. No step changes them. */
export interface ExecutionOptions {
  /** What becomes of a request that no step declares. Left out, the steps only read. */
  readonly gate?: Gate;
  /** Which of the values the caller gives. */
  readonly inputNames?: string[];
  /** Those of them that are dates. */
  readonly dateNames?: string[];
  /** All the steps, in their order. A `fill` leaves its box unless the one after it needs the focus there. */
  readonly steps?: readonly Step[];
  /** Whether a call that does not say that it writes may turn out to. */
  readonly mayCallWriters?: boolean;
  /** Teaching looks for a field even when it has no value to put in, and reads only the start of a long list. */
  readonly isTeaching?: boolean;
  /** The steps are being repeated to get back to a list, so their rows are known to have no twins. */
  readonly isReturning?: boolean;
  /** A one-off field workflow, whose words nobody has tried on this page. */
  readonly isLoose?: boolean;
  /** Whether the page's only box to type in may be taken for a field that nothing names. */
  readonly mayFallBack?: boolean;
}

/** How the page was reached, so that a list on it can be opened again. */
export interface Route {
  /** From the last address that was opened. None of them writes. */
  readonly steps: readonly Step[];
  /** When the last of them began. */
  readonly arrivedAt: number;
  /** A list has been paged through, so the page is no longer the one that the steps lead to. */
  readonly isLeft: boolean;
}

/** What is known of a collected list besides its rows. */
export interface CollectedList {
  step: StepOf<'collect'>;
  rows: number;
  ending: Ending;
  /** For `only_new`: the digest of each row's key. */
  keys: string[];
  /** The rows that an `each` could not do. */
  failures: { index: number; message: string }[];
  /** Finds the row at an index again on the page. */
  testOf(index: number): RowTest | undefined;
  /** The same for a write, and in another session. */
  markOf(index: number): RowMark | undefined;
  /** The steps that lead to the list's first page. */
  route: readonly Step[];
}

export function newExecution(
  page: Pick<PageContext, 'session' | 'host' | 'watch' | 'patienceMs'>,
  values: Values,
): Execution {
  return {
    ...page,
    filled: [],
    notes: { asides: [] },
    values: { ...values },
    collected: {},
    lists: new Map(),
    loop: {},
    route: { steps: [], arrivedAt: 0, isLeft: false },
    options: {},
  };
}

export function optionsFor(definition: Definition): ExecutionOptions {
  const { inputs, wbt_type } = definition;
  const parts = inputs.flatMap(({ inputs: own = [] }) => own.map((part) => ({ ...part, name: `item.${part.name}` })));
  return {
    inputNames: inputs.map(({ name }) => name),
    dateNames: [...inputs, ...parts].filter(({ type }) => type === 'date').map(({ name }) => name),
    steps: unnested(stepsOf(definition)),
    mayCallWriters: wbt_type === 'submitting_form',
  };
}

/** The values that are one short text or number, by name. */
export function textsOf(values: Values): [name: string, text: string][] {
  const isShort = (value: unknown): boolean =>
    typeof value === 'number' || (typeof value === 'string' && value.length <= 200);
  return Object.entries(values).flatMap(([name, value]) => (isShort(value) ? [[name, String(value)]] : []));
}

export function markRouteLeft(execution: Execution, isLeft: boolean): void {
  execution.route = { ...execution.route, isLeft };
}

/** Does what a step was prepared for, and says what was seen. */
export type Action = () => Promise<string>;

/** Finds all that a step needs without changing anything, so that a write can still be held back. */
export type Preparation<Kind extends Step['do']> = (execution: Execution, step: StepOf<Kind>) => Promise<Action>;

export type RunStep = (execution: Execution, step: Step) => Promise<{ isSkipped?: boolean }>;
