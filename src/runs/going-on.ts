import { fingerprint } from '../base/json.js';
import { unique } from '../base/text.js';
import { type Definition, stepsOf } from '../definition/definition.js';
import { type Values, valueNamed } from '../definition/inputs.js';
import { stepsThrough, stepWithId } from '../definition/order.js';
import { referencesOfStep } from '../definition/rules.js';
import { mayWrite, type Step, type StepOf, unnested } from '../definition/steps.js';
import type { Db } from '../store/database.js';
import { partsOf } from '../store/parts.js';
import { type NewRun, type Run, updateRun } from '../store/runs.js';
import { writtenOf } from './ledger.js';
import { rowsAt } from './parts/given-rows.js';
import { isOverCollected, type Row } from './parts/rows.js';
import { parametersOfUse } from './parts/use-call.js';
import {
  definitionOfRun,
  needsPage,
  nextStep,
  ownWrites,
  routeOf,
  stepsLeft,
  stepUnderWay,
  valuesOf,
} from './position.js';
import type { RunServices } from './services.js';

/** Whether a run that has ended with only some of its writes made can go on with the rest, perhaps with other values. */

/** `other`: what was written had other values. `whole`: no write is left. `barred` says why it cannot go on. */
export interface Outlook {
  is: 'open' | 'other' | 'whole' | 'barred';
  why?: string;
  /** What was written holds a value of the call, so that another call with that value is surely about the same. */
  isTelling?: boolean;
}

/** The steps and the values that it would go on with. */
export interface Sequel {
  definition: Definition;
  parameters: Values;
}

function namesIn(steps: readonly Step[]): string[] {
  return unique(steps.flatMap(referencesOfStep).map(({ name }) => name));
}

function changedNames(before: Values, now: Values): string[] {
  const digestIn = (values: Values, name: string): string => fingerprint(valueNamed(values, name) ?? null);
  return Object.keys({ ...before, ...now }).filter((name) => digestIn(before, name) !== digestIn(now, name));
}

function barred(why: string): Outlook {
  return { is: 'barred', why };
}

/** By the run's own steps. The parts of a step that is under way are judged apart. */
export function ownOutlook(run: Run, { definition, parameters }: Sequel): Outlook {
  const steps = stepsOf(definition);
  const underWay = stepUnderWay(run);
  const made = run.writes.filter(({ written, step_id }) => written !== 'no' && step_id !== underWay);
  // Beside a write that is sure, other values for one in doubt are a correction, and not another chore.
  const sure = made.filter((write) => write.written === 'yes');
  const written = namesIn(
    (sure.length > 0 ? sure : made).flatMap(({ step_id }) => stepsThrough(steps, step_id.replace(/\.late$/, ''))),
  );
  const changed = changedNames(run.parameters, parameters);
  const other = changed.filter((name) => written.includes(name));
  if (other.length > 0) return { is: 'other', why: `It has written with another value of ${other.join(' and ')}.` };
  const isTelling = written.some((name) => Object.hasOwn(parameters, name));
  const at = run.checkpoint?.parts?.step_id ?? run.checkpoint?.after_step_id;
  const done = at === undefined ? [] : stepsThrough(steps, at).filter(({ id }) => id !== underWay);
  const left = stepsLeft(definition, run);
  const outlook = (): Outlook => {
    if (made.some((write) => write.written === 'maybe'))
      return barred(`One of its writes is in doubt. Settle that first: wbt settle ${run.id}`);
    if (at !== undefined && !stepWithId(definition, at)) return barred(`The WBT no longer has its step ${at}.`);
    const isDone = (id: string): boolean => unnested(done).some((step) => `${id}.`.startsWith(`${step.id}.`));
    const loose = ownWrites({ writes: made }).find(({ step_id }) => !isDone(step_id));
    if (loose) return barred(`Its step ${loose.step_id} has saved something, and would have to be done again.`);
    if (!left.some(mayWrite)) return { is: 'whole' };
    const used = changed.filter((name) => namesIn(done).includes(name));
    if (used.length > 0) return barred(`It has gone by another value of ${used.join(' and ')} since its last write.`);
    const values = valuesOf({ ...run, parameters });
    if (needsPage(nextStep(left, values), values) && !routeOf(run))
      return barred('Its next step needs the page that its last write led to, which cannot be opened again.');
    return { is: 'open' };
  };
  return { ...outlook(), isTelling };
}

/** Whether a half-written row, which is no longer among the rows, is this one with a correction. */
export function isCorrectedBy(definition: Definition, part: Run, row: Row): boolean {
  const outlook = ownOutlook(part, { definition: definitionOfRun(definition, part), parameters: row.parameters });
  return part.status !== 'succeeded' && outlook.is !== 'other' && outlook.isTelling === true;
}

function outlookOfRows(
  rows: Row[],
  { definition }: Sequel,
  loop: StepOf<'each'>,
  written: Run[],
  isExact: boolean,
): Outlook {
  const lost = written.filter(
    (part) => !rows.some((row) => row.key === part.idempotency_key || isCorrectedBy(definition, part, row)),
  );
  const why = `It has written row ${lost[0]?.part?.row?.number} with values that this call does not have.`;
  if (lost.length > 0 && (isExact || lost.length === written.length)) return { is: 'other', why };
  return { is: 'open', isTelling: !isOverCollected(definition, loop) };
}

/** With `isExact`, the call must have every row that was written, and not only some. */
export async function outlookOf(services: RunServices, run: Run, sequel: Sequel, isExact: boolean): Promise<Outlook> {
  const own = ownOutlook(run, sequel);
  const step = stepWithId(sequel.definition, stepUnderWay(run) ?? '');
  if (own.is !== 'open' || !step) return own;
  const parts = await partsOf(services.db, run.id);
  const written = parts.filter(({ part, written }) => part?.step_id === step.id && written !== 'no');
  const [part] = written;
  if (!part) return own;
  let inner: Outlook = barred(`Its step ${step.id} has been changed, or the WBT that it uses is gone.`);
  const wbt = services.catalog.find(part.wbt_id);
  if (step.do === 'each' && part.part?.row) {
    const rows = await rowsAt(services, sequel.definition, { ...run, parameters: sequel.parameters }, step);
    inner = outlookOfRows(rows, sequel, step, written, isExact);
  }
  if (step.do === 'use' && wbt?.name === step.wbt) {
    const parameters = await parametersOfUse(services, wbt, step, valuesOf({ ...run, parameters: sequel.parameters }));
    inner = await outlookOf(services, part, { definition: wbt.definition, parameters: parameters.kept }, isExact);
  }
  const isTelling = own.isTelling || inner.isTelling;
  if (inner.is === 'other' && own.isTelling) return { ...inner, is: 'barred', isTelling };
  return { ...inner, is: inner.is === 'whole' ? 'open' : inner.is, isTelling };
}

/** Queues an ended run again. Its refused writes are forgotten, so that they can be tried anew. */
export function reopenRun(db: Db, run: Run, change: Partial<NewRun> = {}): Promise<Run> {
  const writes = run.writes.filter(({ written }) => written !== 'no');
  const fresh = { status: 'queued', finished_at: null, result: null, request_id: null, holder: null } as const;
  return updateRun(db, run.id, { ...fresh, was_cancelled: false, writes, written: writtenOf(writes), ...change });
}
