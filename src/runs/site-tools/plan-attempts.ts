import { newId } from '../../base/ids.js';
import type { Db } from '../../store/database.js';
import type { PlanStep } from '../../store/records.js';
import { changePlanSteps, type Run, runsOfPlans } from '../../store/runs.js';
import { REPEAT_WINDOW_MS } from '../repeats.js';
import { callOf } from './call.js';

/** Reads from the runs what a client's recent plans on a site have called, so that a repair writes nothing again. */

export interface Attempt extends Pick<PlanStep, 'attempt' | 'plan' | 'at' | 'hasWorked'> {
  runs: Run[];
}

/** A call that is not to be made again, with the writing tool for whose sake that is. */
interface SpentCall {
  run: Run;
  writer: string;
}

const KEPT_MS = 24 * 60 * 60 * 1000;
const MOST_ATTEMPTS = 50;

/** The oldest first, each with its runs in the plan's order. */
function attemptsIn(runs: readonly Run[], client: string): Attempt[] {
  const steps = runs.flatMap((run) => (run.plan_steps ?? []).map((step) => ({ ...step, run })));
  steps.sort((first, second) => first.at - second.at || first.position - second.position);
  const attempts = new Map<string, Attempt>();
  for (const step of steps.filter((each) => each.client === client))
    attempts.set(step.attempt, { ...step, runs: [...(attempts.get(step.attempt)?.runs ?? []), step.run] });
  return [...attempts.values()];
}

/** The reads before a write are spent with it: a new answer could turn it into another write. */
export function spentCallsOf({ runs, at }: Attempt, now: number): SpentCall[] {
  if (now - at >= KEPT_MS) return [];
  const isBinding = ({ finished_at, written, status }: Run): boolean =>
    !finished_at || written !== 'no' || (status === 'denied' && now - finished_at.getTime() < REPEAT_WINDOW_MS);
  return runs.flatMap((run, index) => {
    const write = runs.slice(index).find(isBinding);
    return write ? [{ run, writer: callOf(write).tool }] : [];
  });
}

/** A plan that has failed binds every later one. One that has worked binds only itself: sent again at once, or to be saved. */
export function binds(earlier: Attempt, plan: string, isSaving: boolean, now: number): boolean {
  return !earlier.hasWorked || (earlier.plan === plan && (isSaving || now - earlier.at < REPEAT_WINDOW_MS));
}

async function forget(db: Db, attempts: readonly Attempt[]): Promise<void> {
  for (const { attempt, runs } of attempts)
    await changePlanSteps(db, runs, (steps) => steps.filter((step) => step.attempt !== attempt));
}

/** One attempt at a plan, which knows the calls that earlier ones have spent. */
export class PlanAttempt {
  private readonly runs: Run[] = [];

  private constructor(
    private readonly own: Omit<PlanStep, 'position'>,
    private readonly earlier: readonly Attempt[],
  ) {}

  /** Call this, `add` and `finish` inside a transaction. */
  static async begin(db: Db, client: string, site: string, plan: string, isSaving: boolean): Promise<PlanAttempt> {
    const at = Date.now();
    const all = attemptsIn(await runsOfPlans(db, site), client);
    const live = all.filter((attempt) => spentCallsOf(attempt, at).length > 0).slice(-MOST_ATTEMPTS);
    const outdated = all.filter((attempt) => !live.includes(attempt));
    await forget(db, outdated);
    const binding = live.filter((attempt) => binds(attempt, plan, isSaving, at));
    return new PlanAttempt({ attempt: newId('try'), client, plan, at }, binding);
  }

  get problemId(): string | undefined {
    return this.unused()[0]?.run.problem_id;
  }

  /** The earlier run that stands for this call. `toCome` are the tools of this step and the later ones. */
  standIn(hash: string, toCome: readonly string[]): Run | undefined {
    return this.unused().find(({ run, writer }) => run.submitted_hash === hash && toCome.includes(writer))?.run;
  }

  /** The run in which this tool wrote with other input. */
  otherWrite(tool: string): Run | undefined {
    return this.unused().find(({ run }) => run.written !== 'no' && callOf(run).tool === tool)?.run;
  }

  add(db: Db, run: Run): Promise<void> {
    const position = this.runs.push(run);
    return changePlanSteps(db, [run], (steps) => [...steps, { ...this.own, position }]);
  }

  /** The failed attempts that this plan has repaired bind no later one. */
  async finish(db: Db, tools: readonly string[]): Promise<void> {
    const { attempt, at } = this.own;
    await changePlanSteps(db, this.runs, (steps) =>
      steps.map((step) => (step.attempt === attempt ? { ...step, hasWorked: true } : step)),
    );
    const repaired = this.earlier.filter((other) =>
      spentCallsOf(other, at).every(({ writer }) => tools.includes(writer)),
    );
    await forget(db, repaired);
  }

  private unused(): SpentCall[] {
    const spent = this.earlier.flatMap((attempt) => spentCallsOf(attempt, this.own.at));
    return spent.filter(({ run }) => !this.runs.some(({ id }) => id === run.id));
  }
}
