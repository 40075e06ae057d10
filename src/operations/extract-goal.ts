import type { Deadline } from '../base/deadline.js';
import { WbtError } from '../base/errors.js';
import { fingerprint } from '../base/json.js';
import type { Plan } from '../runs/site-tools/plan.js';
import { MOST_REPAIRS } from '../runs/site-tools/planner.js';
import type { Share } from '../store/shared-sites.js';
import { type ExtractionResult, STILL_RUNNING, toolsOf } from './extract-report.js';
import type { Call } from './operation.js';

interface Pursuit {
  share: Share;
  /** All the arguments of the call. */
  args: { goal?: string; output_schema: object; inputs?: object[] };
  deadline: Deadline;
  tryPlan(plan: Plan): Promise<ExtractionResult>;
}

function unusable(message: string): ExtractionResult {
  return { status: 'invalid_input', message, steps: [], tools: [] };
}

/** Has the model plan the calls for a goal, and repair the plan twice at most. */
export async function pursueGoal(call: Call, { share, args, deadline, tryPlan }: Pursuit): Promise<ExtractionResult> {
  const { planner, model } = call.services;
  model.require();
  const { goal, output_schema, inputs } = args;
  const digest = fingerprint([call.caller.name, args]);
  const task = async (): Promise<object> => ({
    goal,
    output_schema,
    inputs,
    tools: await toolsOf(call, share, deadline),
  });
  const planning = planner.planningOf(digest);
  const refuse = (error: unknown): ExtractionResult | Promise<never> =>
    error instanceof WbtError && error.code === 'invalid_arguments' ? unusable(error.message) : Promise.reject(error);
  for (;;) {
    const { repairs } = planning;
    const plan = await deadline.attempt(planning.plan(task));
    if (plan === undefined) return STILL_RUNNING;
    const tried = typeof plan === 'string' ? unusable(plan) : { ...(await tryPlan(plan).catch(refuse)), plan };
    // The same call, made twice at once, has turned this plan down already.
    if (planning.repairs !== repairs) continue;
    const { tools, message, errors } = tried;
    // With no tools, the model is not to try again: the plan worked, waits, was refused by the owner, or is in doubt.
    if (!tools) return { ...tried, repairs };
    if (repairs === MOST_REPAIRS) {
      planner.forget(digest);
      const next = 'The model found no plan that works. Give one as "plan"; a step that wrote is not run again.';
      return { ...tried, repairs, tools: tools.length > 0 ? tools : undefined, next };
    }
    planning.turnDown({ message, errors });
  }
}
