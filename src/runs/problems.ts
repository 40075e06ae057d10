import { OWNER } from '../access/caller.js';
import { WbtError } from '../base/errors.js';
import { newId } from '../base/ids.js';
import type { Db } from '../store/database.js';
import {
  addEvent,
  insertProblem,
  lastResolver,
  type Problem,
  type ProblemRun,
  problemById,
  runsOfProblems,
  updateProblem,
} from '../store/problems.js';
import { type Run, runById } from '../store/runs.js';
import { type RunsState, stateOfRuns } from './problem-state.js';

export async function openProblem(db: Db, text: string, actor: string, kind: Problem['kind'] = 'run'): Promise<string> {
  const id = newId('prb');
  await insertProblem(db, { id, text, kind, status: 'open', opened_by: actor });
  await addEvent(db, { problem_id: id, actor, kind: 'opened', detail: { text } });
  return id;
}

export async function requireProblem(db: Db, id: string): Promise<Problem> {
  const problem = await problemById(db, id);
  if (problem) return problem;
  throw new WbtError('not_found', `There is no problem ${id}.`, 'Leave problem_id out, or open one with wbt_problem.');
}

export async function stateOf(db: Db, { id, kind }: Pick<Problem, 'id' | 'kind'>): Promise<RunsState> {
  return stateOfRuns(kind, await runsOfProblems(db, [id]));
}

/** The summary that no longer holds stays in its history. */
export function reopenProblem(db: Db, id: string): Promise<void> {
  return updateProblem(db, id, { status: 'open', solution_summary: null, resolved_at: null });
}

/** From now on it has more to tell than its one run. */
async function widen(db: Db, id: string): Promise<void> {
  if ((await requireProblem(db, id)).kind === 'run') await updateProblem(db, id, { kind: 'runs' });
}

/** Readies a problem for one more run. A preview changes nothing. */
export async function continueProblem(db: Db, id: string, isPreview = false): Promise<string> {
  if (isPreview) return (await requireProblem(db, id)).id;
  await widen(db, id);
  await reopenProblem(db, id);
  return id;
}

export async function addNote(db: Db, id: string, text: string, actor: string): Promise<void> {
  await widen(db, id);
  await addEvent(db, { problem_id: id, actor, kind: 'note', detail: { text } });
}

async function markResolved(db: Db, id: string, summary: string, actor: string): Promise<void> {
  await updateProblem(db, id, { status: 'resolved', solution_summary: summary, resolved_at: new Date() });
  await addEvent(db, { problem_id: id, actor, kind: 'resolved', detail: { solution_summary: summary } });
}

/** On somebody's word, whatever its runs did. */
export async function resolveProblem(db: Db, id: string, summary: string, actor: string): Promise<void> {
  await widen(db, id);
  await markResolved(db, id, summary, actor);
}

function solutionOf({ wbt, written, result }: Run): string {
  if (written === 'yes' || !result?.data) return `${wbt}: ${result?.message}`;
  return `${wbt} collected ${Object.keys(result.data).join(', ')}; the values are saved in the data column.`;
}

/** Where a read came after a write, the write is what met the need. */
async function solutionAfter(db: Db, ended: Run, runs: readonly ProblemRun[]): Promise<string> {
  const write = runs.findLast(({ status, written }) => status === 'succeeded' && written === 'yes');
  return solutionOf((write && (await runById(db, write.id))) ?? ended);
}

/** Brings a problem up to date with a run that has ended. Only the owner's word outlasts a run that then fails. */
export async function followRun(db: Db, run: Run, actor: string): Promise<void> {
  const { id, kind, status, data } = await requireProblem(db, run.problem_id);
  if (run.status !== 'succeeded') {
    if (status === 'resolved' && (await lastResolver(db, id)) !== OWNER.name) await reopenProblem(db, id);
    return;
  }
  if (run.result?.data) await updateProblem(db, id, { data: { ...data, ...run.result.data } });
  if (kind === 'run') return markResolved(db, id, solutionOf(run), actor);
  const runs = await runsOfProblems(db, [id]);
  if (stateOfRuns(kind, runs) === 'done') await markResolved(db, id, await solutionAfter(db, run, runs), actor);
}
