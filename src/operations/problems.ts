import { z } from 'zod';
import { WbtError } from '../base/errors.js';
import { closed } from '../base/schema.js';
import { unique } from '../base/text.js';
import { finderOf } from '../base/text-search.js';
import type { Values } from '../definition/inputs.js';
import { entryOf, type HistoryEntry } from '../runs/history.js';
import { type ProblemState, stateOfProblem } from '../runs/problem-state.js';
import { addNote, openProblem, requireProblem, resolveProblem } from '../runs/problems.js';
import { isHiddenFrom } from '../runs/site-tools/shares.js';
import type { Db } from '../store/database.js';
import { eventsOf, type Problem, type ProblemRun, pageOfProblems, runsOfProblems } from '../store/problems.js';
import { type Run, runsOfProblem } from '../store/runs.js';
import { operation, ownerOperation, type Reply } from './operation.js';

const LISTED = 50;

interface Summary extends Pick<Problem, 'text' | 'status' | 'opened_by'> {
  problem_id: string;
  /** How it stands, in more detail than `status`. */
  state: ProblemState;
  /** How many runs it has, previews aside, and of which tools. */
  run_count: number;
  wbts: string[];
  /** It is no more than this run. */
  single_run_id?: string;
  solution_summary?: string;
  created_at: string;
}

interface ProblemRecord extends Summary {
  data?: Values;
  runs: (Pick<Run, 'wbt' | 'status' | 'written'> & { run_id: string })[];
  events: HistoryEntry[];
}

type Answer = Summary | ProblemRecord | { problems: Summary[] };

function summaryOf(problem: Problem, runs: readonly ProblemRun[]): Summary {
  const { id, text, status, kind, opened_by, solution_summary, created_at } = problem;
  return {
    problem_id: id,
    text,
    status,
    state: stateOfProblem(problem, runs),
    run_count: runs.length,
    wbts: unique(runs.map(({ wbt }) => wbt)),
    single_run_id: kind === 'run' ? runs[0]?.id : undefined,
    opened_by,
    solution_summary: solution_summary ?? undefined,
    created_at: created_at.toISOString(),
  };
}

async function summariesOf(db: Db, problems: readonly Problem[]): Promise<Summary[]> {
  const runs = new Map(problems.map(({ id }): [string, ProblemRun[]] => [id, []]));
  for (const run of await runsOfProblems(db, [...runs.keys()])) runs.get(run.problem_id)?.push(run);
  return problems.map((problem) => summaryOf(problem, runs.get(problem.id) ?? []));
}

async function summaryById(db: Db, id: string): Promise<Summary> {
  return summaryOf(await requireProblem(db, id), await runsOfProblems(db, [id]));
}

async function recordOf(db: Db, id: string): Promise<ProblemRecord> {
  const problem = await requireProblem(db, id);
  const runs = (await runsOfProblem(db, id))
    .reverse()
    .map(({ id: run_id, wbt, status, written }) => ({ run_id, wbt, status, written }));
  const events = (await eventsOf(db, id)).map(entryOf);
  return { ...summaryOf(problem, await runsOfProblems(db, [id])), data: problem.data ?? undefined, runs, events };
}

function required(name: string, value: string | undefined): string {
  if (value === undefined) throw new WbtError('invalid_arguments', `This action needs ${name}.`);
  return value;
}

export const problem = operation({
  name: 'wbt_problem',
  description:
    'Record a need: open, note, resolve (each with text), get or list. Pass problem_id to wbt_executor: a write that succeeds resolves it, a read does not.',
  input: closed({
    action: z.enum(['open', 'note', 'resolve', 'get', 'list']),
    problem_id: z.string().optional(),
    text: z.string().trim().min(1).max(10_000).optional(),
  }),
  effect: 'records',
  who: 'run',
  command: false,
  async run({ services: { db, dispatcher }, caller }, { action, problem_id, text }): Promise<Reply<Answer>> {
    if (action === 'list') {
      const { problems } = await pageOfProblems(db, {}, LISTED, 0);
      const hidden = await Promise.all(problems.map(({ id }) => isHiddenFrom(db, caller, id)));
      return {
        body: {
          problems: await summariesOf(
            db,
            problems.filter((_problem, index) => !hidden[index]),
          ),
        },
      };
    }
    if (problem_id !== undefined && (await isHiddenFrom(db, caller, problem_id)))
      throw new WbtError('forbidden', `Problem ${problem_id} is about a site that is not shared with you.`);
    if (action === 'get') return { body: await recordOf(db, required('problem_id', problem_id)) };
    const words = required('text', text);
    const id = await db.transaction(async (transaction) => {
      if (action === 'open') return openProblem(transaction, words, caller.name, 'need');
      const known = required('problem_id', problem_id);
      await (action === 'resolve' ? resolveProblem : addNote)(transaction, known, words, caller.name);
      return known;
    });
    dispatcher.changed.emit();
    return { body: await summaryById(db, id) };
  },
});

export const listProblems = ownerOperation({
  name: 'problems',
  input: closed({
    status: z.enum(['open', 'resolved']).optional(),
    stories: z.boolean().optional().describe('Leave out those that are no more than one run.'),
    q: z.string().max(200).optional().describe('Text in the problem or its solution.'),
    limit: z.int().min(1).max(10_000).optional(),
    offset: z.int().min(0).optional(),
  }),
  effect: 'reads',
  command: 'problems',
  async run({ services: { db }, signal }, { status, stories, q, limit = 20, offset = 0 }) {
    const filter = { status, isStory: stories, find: finderOf(q), signal };
    const { problems, ...total } = await pageOfProblems(db, filter, limit, offset);
    return { body: { problems: await summariesOf(db, problems), ...total } };
  },
});
