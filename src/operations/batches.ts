import { setImmediate as letOthersWork } from 'node:timers/promises';
import { z } from 'zod';
import { WbtError } from '../base/errors.js';
import { closed } from '../base/schema.js';
import { MASK } from '../base/secret.js';
import { DATE_ORDERS } from '../definition/columns.js';
import { DECIMAL_MARKS } from '../definition/notation.js';
import { mapSecrets } from '../definition/secret-inputs.js';
import { checkFile } from '../runs/batches/check.js';
import { planRows } from '../runs/batches/plan.js';
import { questionsFor, SEND_OR_SKIP, SHOWN_OR_STORED } from '../runs/batches/questions.js';
import { type RowResult, resultsAsCsv, rowResultOf } from '../runs/batches/results.js';
import { inputsOf } from '../runs/secret-parameters.js';
import { latestBatches, rowsWithRuns } from '../store/batches.js';
import { revisionNumber } from './catalog.js';
import { ownerOperation } from './operation.js';
import { deadlineFor, waitSeconds } from './runs.js';

const MOST_ROWS = 2000;
const SAMPLE_ROWS = 5;
const FAULTS_SHOWN = 200;

const batchId = z.string();

const fileOptions = {
  wbt: z.string().describe('Its name or id.'),
  path: z.string().describe('The full path of a CSV, TSV, JSON, JSON Lines, xlsx or ods file.'),
  folder: z.string().optional().describe('Where relative paths in its cells start.'),
  piped: z.boolean().optional().describe('The rows came from a pipe, so their file has no name of its own.'),
  sheet: z.string().optional(),
  encoding: z.string().optional().describe('Of a text that is not Unicode, such as windows-1250.'),
  columns: z.record(z.string(), z.string()).optional().describe('By heading, its input; "" leaves the column out.'),
  parameters: z
    .record(z.string(), z.unknown())
    .optional()
    .describe('Values for every row. A text may name columns, as {{heading}}.'),
  dates: z.enum(DATE_ORDERS).optional(),
  decimal: z.enum(DECIMAL_MARKS).optional(),
  rounded: z.enum(SHOWN_OR_STORED).optional().describe('For numbers that a workbook shows rounded.'),
  hidden: z.enum(SEND_OR_SKIP).optional().describe('For hidden rows.'),
  totals: z.enum(SEND_OR_SKIP).optional().describe('For rows that look like totals.'),
  changed: z.enum(SEND_OR_SKIP).optional().describe('For rows that may be corrections of written ones.'),
  repeats: z.enum(SEND_OR_SKIP).optional().describe("For a new file's rows that were written before."),
  send_rows: z.array(z.int().min(1)).optional().describe('Rows to send although `changed` or `repeats` says skip.'),
  again: z.boolean().optional().describe('Send the rows that were sent before, too.'),
};

/** Read a file of rows for a WBT, and say what is wrong with it and what would be sent. It sends nothing. */
const check = ownerOperation({
  name: 'batch_check',
  input: closed(fileOptions),
  effect: 'reads',
  command: 'run',
  async run({ services }, options) {
    const wbt = services.catalog.get(options.wbt);
    const { rows, leftOut, faults: misfits, columns, notes, choices } = await checkFile(services, wbt, options);
    const plan = await planRows(services, wbt, { rows: misfits.length > 0 ? [] : rows, leftOut }, options);
    const inputs = await inputsOf(services, wbt);
    const faults = [...misfits, ...plan.faults];
    const { repeated, inDoubt: in_doubt, resent } = plan;
    return {
      body: {
        columns,
        notes: [...notes, ...plan.notes],
        questions: questionsFor(choices, options, faults),
        doubts: plan.doubts.slice(0, FAULTS_SHOWN),
        revision: wbt.revision,
        faults: faults.slice(0, FAULTS_SHOWN),
        fault_count: faults.length,
        sample: rows
          .slice(0, SAMPLE_ROWS)
          .map(({ number, values }) => ({ row: number, parameters: mapSecrets(inputs, values, () => MASK) })),
        counts: { to_send: plan.toSend, resent, repeated, in_doubt },
      },
    };
  },
});

/** Check every row of a file and, if none has a fault, begin to run the WBT for each. */
const start = ownerOperation({
  name: 'batch_start',
  input: closed({
    ...fileOptions,
    revision: revisionNumber.optional().describe('The one that the file was checked for.'),
    at_most: z.int().min(0).optional().describe('How many rows the owner has agreed to run.'),
    dry_run: z.boolean().optional(),
  }),
  effect: 'acts',
  command: 'run',
  async run({ services }, options) {
    const wbt = services.catalog.get(options.wbt);
    if (wbt.revision !== (options.revision ?? wbt.revision))
      throw new WbtError('conflict', `${wbt.name} has just been changed.`, 'Nothing was sent. Check the file again.');
    const file = await checkFile(services, wbt, options);
    const refused = { id: undefined, faults: file.faults, notes: [] };
    const { id, faults, notes } = file.faults.length > 0 ? refused : await services.batches.begin(wbt, file, options);
    const questions = questionsFor(file.choices, options, faults);
    return { body: { batch_id: id, faults, questions, notes: [...file.notes, ...notes] } };
  },
});

const status = ownerOperation({
  name: 'batch_status',
  input: closed({
    batch_id: batchId,
    wait_seconds: waitSeconds,
    remaining: z.int().optional().describe('As the caller last saw it.'),
    request_id: z.string().optional().describe('Of the request that the caller last saw.'),
  }),
  effect: 'reads',
  command: 'batches',
  async run(call, { batch_id, wait_seconds = 0, ...known }) {
    return { body: await call.services.batches.follow(batch_id, deadlineFor(call, wait_seconds), known) };
  },
});

const list = ownerOperation({
  name: 'batches',
  input: closed({ wbt: z.string().optional(), limit: z.int().min(1).max(200).optional() }),
  effect: 'reads',
  command: 'batches',
  async run({ services }, { wbt, limit = 20 }) {
    const latest = await latestBatches(services.db, limit, wbt && services.catalog.get(wbt).id);
    return { body: { batches: await Promise.all(latest.map(({ id }) => services.batches.view(id))) } };
  },
});

const results = ownerOperation({
  name: 'batch_results',
  input: closed({
    batch_id: batchId,
    after_row: z.int().min(0).optional(),
    limit: z.int().min(1).max(MOST_ROWS).optional(),
    only: z.literal('went_wrong').optional(),
  }),
  effect: 'reads',
  command: 'batches',
  async run({ services }, { batch_id, after_row = 0, limit = MOST_ROWS, only }) {
    const batch = await services.batches.get(batch_id);
    const rows = await rowsWithRuns(services.db, batch_id, { after: after_row, limit, onlyFailures: Boolean(only) });
    return { body: { rows: rows.map((row) => rowResultOf(batch, row)) } };
  },
});

const csv = ownerOperation({
  name: 'batch_csv',
  input: closed({ batch_id: batchId }),
  effect: 'reads',
  command: 'batches',
  async run(call, { batch_id }) {
    const all: RowResult[] = [];
    for (;;) {
      const { rows } = (await results.run(call, { batch_id, after_row: all.at(-1)?.row })).body;
      all.push(...rows);
      if (rows.length < MOST_ROWS) return { body: { csv: resultsAsCsv(all) } };
      await letOthersWork();
    }
  },
});

/** Begin no further row of a batch. The one that is at work goes to its end. */
const cancel = ownerOperation({
  name: 'batch_cancel',
  input: closed({ batch_id: batchId }),
  effect: 'records',
  command: 'cancel',
  async run({ services }, { batch_id }) {
    services.batches.stop(batch_id);
    return { body: await services.batches.view(batch_id) };
  },
});

/** Note that the owner has seen how a batch ended. Until then, "again" and the same piped rows go on with it. */
const acknowledge = ownerOperation({
  name: 'batch_acknowledge',
  input: closed({ batch_id: batchId }),
  effect: 'records',
  command: 'run',
  async run({ services }, { batch_id }) {
    await services.batches.acknowledge(batch_id);
    return { body: { batch_id } };
  },
});

export const BATCH_OPERATIONS = [check, start, status, list, results, csv, cancel, acknowledge] as const;
