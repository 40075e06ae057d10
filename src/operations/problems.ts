import { z } from 'zod';
import { WbtError } from '../base/errors.js';
import { closed } from '../base/schema.js';
import type { Values } from '../definition/inputs.js';
import { entryOf, type HistoryEntry } from '../runs/history.js';
import { openProblem, requireProblem, resolveProblem } from '../runs/problems.js';
import { isHiddenFrom } from '../runs/site-tools/shares.js';
import type { Db } from '../store/database.js';
import { addEvent, eventsOf, type Problem, pageOfProblems } from '../store/problems.js';
import { type Run, runsOfProblem } from '../store/runs.js';
import { operation, ownerOperation, type Reply } from './operation.js';

const LISTED = 50;

interface Summary extends Pick<Problem, 'text' | 'status' | 'opened_by'> {
  problem_id: string;
  solution_summary?: string;
  created_at: string;
}

interface ProblemRecord extends Summary {
  data?: Values;
  runs: (Pick<Run, 'wbt' | 'status' | 'written'> & { run_id: string })[];
  events: HistoryEntry[];
}

type Answer = Summary | ProblemRecord | { problems: Summary[] };

function summaryOf({ id, text, status, opened_by, solution_summary, created_at }: Problem): Summary {
  return {
    problem_id: id,
    text,
    status,
    opened_by,
    solution_summary: solution_summary ?? undefined,
    created_at: created_at.toISOString(),
  };
}

async function recordOf(db: Db, id: string): Promise<ProblemRecord> {
  const problem = await requireProblem(db, id);
  const runs = (await runsOfProblem(db, id))
    .reverse()
    .map(({ id: run_id, wbt, status, written }) => ({ run_id, wbt, status, written }));
  const events = (await eventsOf(db, id)).map(entryOf);
  return { ...summaryOf(problem), data: problem.data ?? undefined, runs, events };
}

function required(name: string, value: string | undefined): string {
  if (value === undefined) throw new WbtError('invalid_arguments', `This action needs ${name}.`);
  return value;
}

export const problem = operation({
  name: 'wbt_problem',
  description:
    'Keep the record of a need that is being solved: open (text), note (text), resolve (text: the solution), get (its history, runs and data) or list. Pass problem_id to wbt_executor to file runs under it; a run that succeeds resolves it.',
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
      return { body: { problems: problems.filter((_problem, index) => !hidden[index]).map(summaryOf) } };
    }
    if (problem_id !== undefined && (await isHiddenFrom(db, caller, problem_id)))
      throw new WbtError('forbidden', `Problem ${problem_id} is about a site that is not shared with you.`);
    if (action === 'get') return { body: await recordOf(db, required('problem_id', problem_id)) };
    const words = required('text', text);
    const id = await db.transaction(async (transaction) => {
      if (action === 'open') return openProblem(transaction, words, caller.name);
      const known = (await requireProblem(transaction, required('problem_id', problem_id))).id;
      if (action === 'resolve') await resolveProblem(transaction, known, words, caller.name);
      else
        await addEvent(transaction, { problem_id: known, actor: caller.name, kind: 'note', detail: { text: words } });
      return known;
    });
    dispatcher.changed.emit();
    return { body: summaryOf(await requireProblem(db, id)) };
  },
});

export const listProblems = ownerOperation({
  name: 'problems',
  input: closed({
    status: z.enum(['open', 'resolved']).optional(),
    q: z.string().max(200).optional().describe('Text in the problem or its solution.'),
    limit: z.int().min(1).max(10_000).optional(),
    offset: z.int().min(0).optional(),
  }),
  effect: 'reads',
  command: 'problems',
  async run({ services }, { status, q, limit = 20, offset = 0 }) {
    const { problems, ...total } = await pageOfProblems(services.db, { status, text: q }, limit, offset);
    return { body: { problems: problems.map(summaryOf), ...total } };
  },
});
