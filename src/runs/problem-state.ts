import { unique } from '../base/text.js';
import { valueNamed } from '../definition/inputs.js';
import type { Problem, ProblemRun } from '../store/problems.js';

/** How a problem stands, by what its runs did. Previews do not count. */

/** `collected`: its reads went well, and whoever stated the need has not said that this was all. */
export type RunsState = 'new' | 'under_way' | 'waiting' | 'in_doubt' | 'went_wrong' | 'stopped' | 'collected' | 'done';

/** `unfinished`: its runs went well, but the plan or the conversation that made them did not come to its end. */
export type ProblemState = Exclude<RunsState, 'done'> | 'unfinished' | 'resolved';

function isStopped({ status }: ProblemRun): boolean {
  return status === 'denied' || status === 'cancelled';
}

function isWrite({ is_of_form, written }: ProblemRun): boolean {
  return is_of_form === true || written !== 'no';
}

/** The same tool again, with no more values changed than were at fault. With more, it is about another record. */
function isRetry(failed: ProblemRun, later: ProblemRun): boolean {
  const names = unique([failed, later].flatMap(({ parameters }) => Object.keys(parameters)));
  const spelled = ({ parameters }: ProblemRun, name: string): string => JSON.stringify(valueNamed(parameters, name));
  const changed = names.filter((name) => spelled(failed, name) !== spelled(later, name));
  return later.wbt_id === failed.wbt_id && changed.length <= Math.max(1, failed.faults ?? 0);
}

/** A search that finds nothing is a step on the way, and so is a proposal that the owner turns down for another. */
function isMadeUpFor(failed: ProblemRun, later: ProblemRun): boolean {
  if (later.status !== 'succeeded') return false;
  if (!isWrite(failed)) return true;
  return isStopped(failed) && failed.written === 'no' ? isWrite(later) : isRetry(failed, later);
}

/** `runs` has the oldest first. */
export function stateOfRuns(kind: Problem['kind'], runs: readonly ProblemRun[]): RunsState {
  if (runs.length === 0) return 'new';
  const [unfinished, ended] = [runs.filter((run) => !run.finished_at), runs.filter((run) => run.finished_at)];
  if (ended.some(({ status, written }) => status === 'unknown' || written === 'maybe')) return 'in_doubt';
  if (unfinished.some(({ status }) => status === 'waiting')) return 'waiting';
  if (unfinished.length > 0) return 'under_way';
  const unmet = runs.filter(
    (run, index) => run.status !== 'succeeded' && !runs.slice(index + 1).some((later) => isMadeUpFor(run, later)),
  );
  if (unmet.length > 0) return unmet.every(isStopped) ? 'stopped' : 'went_wrong';
  return kind === 'need' && !runs.some(isWrite) ? 'collected' : 'done';
}

export function stateOfProblem({ status, kind }: Problem, runs: readonly ProblemRun[]): ProblemState {
  if (status === 'resolved') return status;
  const state = stateOfRuns(kind, runs);
  return state === 'done' ? 'unfinished' : state;
}
