import { waitInWords } from '../accounts/site-wait.js';
import type { Written } from '../decide/verdict.js';
import type { Values } from '../definition/inputs.js';
import { howToPassOn } from '../requests/advice.js';
import type { RequestView } from '../requests/requests.js';
import type { FinalStatus, Outcome, Receipt, RunStatus, WriteRecord } from '../store/records.js';
import type { Run } from '../store/runs.js';
import { doubtfulParts, withheld } from './ledger.js';

export interface RunResult extends Omit<Outcome, 'status'> {
  run_id: string;
  problem_id: string;
  wbt: string;
  /** Where it is not the WBT's own. */
  account?: string;
  status: RunStatus;
  written: Written;
  writes?: WriteRecord[];
  /** Of its last write. Where it has made several itself, each of `writes` has its own. */
  receipt?: Receipt;
  /** The run that it is a part of. */
  part_of?: string;
  cursor?: string;
  request?: RequestView;
  /** While it waits because its site has asked for that. */
  resumes_at?: string;
  repeated?: true;
  /** All the parameters that the run went by, where the owner has changed some. */
  edited?: Values;
}

export const REPEAT_ADVICE =
  'This is the earlier run; nothing was sent now. To send the same again on purpose, use a new idempotency_key.';

const EDITED = 'The owner changed the parameters first: "edited" has those that were used.';

export function isFailure(status: RunStatus): boolean {
  return !['queued', 'running', 'waiting', 'succeeded', 'previewed'].includes(status);
}

export function repairAdvice(wbt: string, stepId: string | undefined): string {
  return `repair it: wbt_creator with action "edit" and wbt "${wbt}", then "add_steps" with step_id "${stepId}"`;
}

function adviceFor(run: Run, { status, step_id }: Outcome): string | undefined {
  const repair = repairAdvice(run.wbt, step_id);
  const parts = doubtfulParts(run);
  if (parts.length > 0) {
    return `What is in doubt may have been saved, and is not sent again. Ask the owner to look at the site and run "wbt settle RUN --written yes" or "--written no" for ${parts.join(', ')}. The run then goes on.`;
  }
  if (run.written === 'maybe') {
    return `Do not send it again: it may have been saved. The same call is held back until that is settled. Ask the owner to look at the site and run "wbt settle ${run.id} --written yes" or "--written no".`;
  }
  if (status !== 'succeeded' && run.written === 'yes') {
    const first = status === 'broken' ? `First ${repair}.` : 'Correct any values that "errors" names.';
    const key =
      run.idempotency_key === null ? 'within 12 hours, with no idempotency_key' : 'under the same idempotency_key';
    return `"writes" shows what was saved. ${first} Then call again ${key}: that goes on with what is missing, or says why it cannot. A new key would write everything again.`;
  }
  const advice: Partial<Record<FinalStatus, string>> = {
    previewed: 'Nothing was sent. Call again without dry_run to send it.',
    invalid_input: 'Nothing was sent. Correct the parameters and call again.',
    validation_error: 'Nothing was saved. Correct the values that "errors" names and call again.',
    submit_error: 'Nothing was saved. Tell the person what the site said.',
    not_found: 'Nothing was written. Check the value with the person and call again.',
    ambiguous:
      'Nothing was written. Show the person the candidates: it needs a value that only one of them has, or the twins told apart on the site.',
    broken: `Nothing was written. The page no longer fits the WBT; ${repair}.`,
    denied: 'Do not call again with the same parameters unless the owner asks for it.',
    failed: 'Nothing was written, so it is safe to call again later.',
  };
  return advice[status];
}

function progressOf(
  run: Run,
  view: RequestView | undefined,
): Pick<RunResult, 'message' | 'request' | 'resumes_at' | 'next'> {
  const follow = `wbt_run_status with run_id "${run.id}" and wait_seconds 40`;
  if (run.status !== 'waiting' || !view) {
    const resumes_at = run.resumes_at && run.resumes_at > new Date() ? run.resumes_at : undefined;
    const state = run.status === 'queued' ? 'It waits for its turn.' : 'It is running.';
    return {
      message: resumes_at ? `${waitInWords(resumes_at)} The run then goes on by itself.` : state,
      resumes_at: resumes_at?.toISOString(),
      next: `Do not call it again. Follow it with ${follow}.`,
    };
  }
  const next = `${howToPassOn(view)} Then call ${follow}.`;
  return { message: 'It waits for the owner.', request: { ...view, rows: undefined }, next };
}

function writesOf({ writes }: Run): Pick<RunResult, 'writes' | 'receipt'> {
  const made = writes.filter(({ written }) => written !== 'no');
  const shown = writes.map((write) =>
    made.length > 1 && made.includes(write) && !write.run_id ? write : { ...write, receipt: undefined },
  );
  return { writes: writes.length > 0 ? shown : undefined, receipt: made.at(-1)?.receipt };
}

/** For lists of runs, and for whoever is not to learn what was sent. */
export function withoutReceipts({ receipt: _receipt, writes, ...result }: RunResult): RunResult {
  return { ...result, writes: writes?.map((write) => ({ ...write, receipt: undefined })) };
}

export function resultOf(run: Run, request?: RequestView): RunResult {
  const { id: run_id, problem_id, wbt, status, written, result } = run;
  const head = {
    run_id,
    problem_id,
    wbt,
    account: run.account ?? undefined,
    status,
    message: '',
    written,
    part_of: run.parent_id ?? undefined,
  };
  const body =
    result && run.finished_at
      ? { ...(run.is_unapproved ? withheld(result) : result), status, next: result.next ?? adviceFor(run, result) }
      : progressOf(run, request);
  const edited = run.parameters_hash === run.submitted_hash ? undefined : run.parameters;
  const message = edited ? `${body.message} ${EDITED}` : body.message;
  return { ...head, ...body, message, edited, ...writesOf(run) };
}
