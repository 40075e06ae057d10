import { z } from 'zod';
import { withoutSealed } from '../base/masking.js';
import { closed } from '../base/schema.js';
import { ownWordsOf } from '../catalog/outline.js';
import { stepsOf } from '../definition/definition.js';
import { asCsv } from '../runs/csv.js';
import { mayGoOnOnceSettled, prospectOf } from '../runs/half-done.js';
import { entryOf, loggedStepOf } from '../runs/history.js';
import { requireProblem } from '../runs/problems.js';
import { canBeSettled } from '../runs/read-back.js';
import { receiptAsPdf } from '../runs/receipts/pdf.js';
import { pictureOf } from '../runs/receipts/pictures.js';
import { type FullReceipt, receiptOf } from '../runs/receipts/receipts.js';
import { type RunResult, resultOf, withoutReceipts } from '../runs/result.js';
import { filterOf, foundIn, RUN_SEARCH } from '../runs/run-search.js';
import { partsOf } from '../store/parts.js';
import { eventsOfRun } from '../store/problems.js';
import { pageOfRuns, RUN_GROUPS, type Run, screenshotOf } from '../store/runs.js';
import { ownerOperation, type Reply } from './operation.js';
import { replyFor, runId } from './runs.js';

interface Particulars extends Pick<Run, 'client' | 'parameters' | 'revision' | 'dry_run'> {
  created_at: string;
  finished_at?: string;
}

function particularsOf({ client, parameters, revision, dry_run, created_at, finished_at }: Run): Particulars {
  const times = { created_at: created_at.toISOString(), finished_at: finished_at?.toISOString() };
  return { client, parameters, revision, dry_run, ...times };
}

interface PartInShort extends Pick<RunResult, 'run_id' | 'wbt' | 'status' | 'written'> {
  row?: number;
  message?: string;
}

/** Of the tries at one step or row, the latest. */
function partsInShort(parts: readonly Run[]): PartInShort[] {
  const placeOf = ({ part }: Run): string => `${part?.step_id} ${part?.row?.number}`;
  const latest = new Map(parts.map((run) => [placeOf(run), run]));
  return parts
    .filter((run) => run.written !== 'no' || latest.get(placeOf(run)) === run)
    .map(({ id, wbt, status, written, part, result }) => ({
      run_id: id,
      wbt,
      status,
      written,
      row: part?.row?.number,
      message: result?.message,
    }));
}

export const listRuns = ownerOperation({
  name: 'runs',
  input: closed({
    wbt: z.string().optional(),
    only: z.enum(RUN_GROUPS).optional(),
    ...RUN_SEARCH,
    limit: z.int().min(1).max(10_000).optional(),
    offset: z.int().min(0).optional(),
  }),
  effect: 'reads',
  command: 'runs',
  async run({ services, signal }, { wbt, only, limit = 20, offset = 0, ...search }) {
    const wbtId = wbt === undefined ? undefined : services.catalog.get(wbt).id;
    const filter = { ...filterOf(search), wbtId, group: only, signal };
    const { runs, ...total } = await pageOfRuns(services.db, filter, limit, offset);
    const listed = runs.map((run) => {
      const { data: _data, next: _next, ...result } = withoutReceipts(resultOf(run));
      const found = foundIn(run, filter.find);
      return { ...result, ...particularsOf(run), ...(found && { found }) };
    });
    return { body: { runs: listed, ...total } };
  },
});

const runRecord = ownerOperation({
  name: 'run_record',
  input: closed({ run_id: runId }),
  effect: 'reads',
  command: 'runs',
  async run(call, { run_id }) {
    const { db, dispatcher, catalog } = call.services;
    const run = await dispatcher.get(run_id);
    const events = await eventsOfRun(db, run);
    const definition = await dispatcher.definitionOf(run);
    const { body, image } = await replyFor(call, run);
    const steps = events.filter(({ kind }) => kind === 'step').map(loggedStepOf);
    const planned = definition ? stepsOf(definition) : [];
    const ahead = planned.slice(planned.findIndex(({ id }) => id === steps.at(-1)?.step_id) + 1);
    const wbt = catalog.find(run.wbt_id);
    const problem = await requireProblem(db, run.problem_id);
    return {
      body: {
        ...body,
        ...particularsOf(run),
        site: run.site,
        is_of_rows: run.is_of_rows,
        wbt_type: definition?.wbt_type,
        /** The WBT as it is now, unless it has been removed. */
        current: wbt && { id: wbt.id, name: wbt.name },
        /** The text of its problem, where that is more than this run. */
        need: problem.kind === 'run' ? undefined : problem.text,
        can_read_back: definition !== undefined && canBeSettled(definition, run),
        /** Settling its doubt can set the writes off that are missing. */
        may_go_on: mayGoOnOnceSettled(run, definition),
        half_done: await prospectOf(call.services, run),
        /** Of a part: its row. */
        row: run.part?.row?.number,
        parts: run.finished_at ? partsInShort(await partsOf(db, run.id)) : [],
        steps,
        steps_ahead: ahead.map((step) => ({ step_id: step.id, words: ownWordsOf(step) })),
        history: events.filter(({ kind }) => kind !== 'step').map(entryOf),
      },
      image: image ?? (await screenshotOf(db, run.id)),
    };
  },
});

const runCsv = ownerOperation({
  name: 'run_csv',
  input: closed({ run_id: runId, list: z.string().optional().describe('Its name, if there are several.') }),
  effect: 'reads',
  command: 'runs',
  async run({ services }, { run_id, list }) {
    const { result } = await services.dispatcher.get(run_id);
    return { body: { csv: asCsv(result?.data ?? {}, list) } };
  },
});

/** The receipt of a write with its picture, or with `pdf` as a document, in base64. */
const receipt = ownerOperation({
  name: 'receipt',
  input: closed({
    run_id: runId,
    step_id: z.string().optional().describe('Of the write, if not the last.'),
    pdf: z.boolean().optional(),
  }),
  effect: 'reads',
  command: 'runs',
  async run({ services }, { run_id, step_id, pdf }): Promise<Reply<FullReceipt & { pdf?: string }>> {
    const { db, dispatcher, logins } = services;
    const found = withoutSealed(await receiptOf(dispatcher, await dispatcher.get(run_id), step_id));
    const image = await pictureOf(db, found.run_id, found.step_id);
    return pdf
      ? { body: { ...found, pdf: await receiptAsPdf(logins.browsers, found, image) } }
      : { body: found, image };
  },
});

export const RECORD_OPERATIONS = [listRuns, runRecord, runCsv, receipt] as const;
