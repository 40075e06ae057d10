import type { Deadline } from '../base/deadline.js';
import { fitting } from '../catalog/listing.js';
import { errorsInWords } from '../definition/parameters.js';
import { answerInWords, SITE_DATA } from '../engine/site-tools.js';
import { howToPassOn } from '../requests/advice.js';
import { writtenOf } from '../runs/ledger.js';
import { reopenProblem } from '../runs/problems.js';
import { isFailure, type RunResult } from '../runs/result.js';
import type { Progress } from '../runs/site-tools/extraction.js';
import { detailsOf, readTools, type ToolDetails } from '../runs/site-tools/listing.js';
import type { Plan } from '../runs/site-tools/plan.js';
import type { Share } from '../store/shared-sites.js';
import type { ActionResult } from '../teaching/guided/action.js';
import type { Call } from './operation.js';
import { replyFor } from './runs.js';

/** The run that it names is that of the last step which was called. */
export interface ExtractionResult extends Partial<Omit<RunResult, 'wbt' | 'writes' | 'repeated'>> {
  status: RunResult['status'];
  steps: (Pick<RunResult, 'run_id' | 'status' | 'written' | 'repeated'> & { tool: string })[];
  tools?: ToolDetails[];
  saved?: ActionResult;
  /** For a goal: the model's last plan, and how often it was repaired. */
  plan?: Plan;
  repairs?: number;
}

const ROOM_FOR_TOOLS = { limit: 50, characters: 11_000 };

export const STILL_RUNNING: ExtractionResult = {
  status: 'running',
  message: 'The plan is still running.',
  steps: [],
  next: 'Repeat this same call: it waits for the result, and runs nothing again.',
};

export async function toolsOf({ services, caller }: Call, share: Share, deadline: Deadline): Promise<ToolDetails[]> {
  const tools = await readTools(services.siteCalls.tabs, share, caller, deadline);
  return fitting(tools, ROOM_FOR_TOOLS, (tool) => detailsOf(share, tool, 300));
}

function faultOf({ made, failure, mismatches }: Progress): Partial<ExtractionResult> | undefined {
  if (failure)
    return { status: failure.status, message: `plan[${made.length}]: ${failure.message}`, errors: undefined };
  if (!mismatches) return undefined;
  const answer = answerInWords(made.at(-1)?.run.result?.data?.result ?? null);
  const message = `The last answer does not fit output_schema. ${errorsInWords(mismatches.slice(0, 3))} It begins: ${answer}`;
  return { status: 'validation_error', message, errors: mismatches };
}

export async function reportOn(
  call: Call,
  share: Share,
  progress: Progress,
  deadline: Deadline,
): Promise<ExtractionResult> {
  const { made } = progress;
  const steps = made.map(({ run, isRepeat }) => ({
    tool: run.wbt,
    run_id: run.id,
    status: run.status,
    written: run.written,
    repeated: isRepeat || undefined,
  }));
  const run = made.at(-1)?.run;
  const { wbt: _wbt, writes: _writes, ...last }: Partial<RunResult> = run ? (await replyFor(call, run)).body : {};
  const whole = { status: 'failed' as const, ...last, written: writtenOf(steps), steps, notice: SITE_DATA };
  if (last.request)
    return {
      ...whole,
      next: `${howToPassOn(last.request)} Once it is answered, repeat this same call; it goes on from this step.`,
    };
  const fault = faultOf(progress);
  const again = steps.filter(({ repeated, written }) => repeated && written === 'yes').map(({ tool }) => tool);
  const remark = again.length > 0 ? ` ${again.join(', ')} had run already, and was not run again.` : '';
  if (!fault && !isFailure(whole.status)) return { ...whole, message: `The last answer fits the schema.${remark}` };

  if (run) await reopenProblem(call.services.db, run.problem_id);
  const failed = {
    ...whole,
    message: `plan[${made.length - 1}]: ${last.message}`,
    ...fault,
    data: undefined,
    cursor: undefined,
    verified: undefined,
  };
  if (whole.written === 'maybe' || whole.status === 'denied') return failed;
  const next =
    'Repair the plan with "tools", and call again. Keep the steps that wrote as they are: they are not run again.';
  const [reading] = await Promise.allSettled([toolsOf(call, share, deadline)]);
  return { ...failed, tools: reading.status === 'fulfilled' ? reading.value : undefined, next };
}
