import { writeFileSync } from 'node:fs';
import { Option } from 'commander';
import { WbtError } from '../../../base/errors.js';
import { clip, squeeze } from '../../../base/text.js';
import type { ServerClient } from '../../../client/server-client.js';
import { DATE_ORDERS } from '../../../definition/columns.js';
import { DECIMAL_MARKS } from '../../../definition/notation.js';
import type { BodyOf } from '../../../operations/list.js';
import { isFailure } from '../../../runs/result.js';
import { cancelBatch, type EachOptions, runEach, showBatch } from '../batches/each.js';
import { eachFlags } from '../batches/flags.js';
import { countsInWords } from '../batches/words.js';
import type { Commands } from '../context.js';
import { columns, EXIT, remark, show } from '../output.js';
import { applyNotation, collectOption, parametersFrom } from '../parameters.js';
import { agrees, hasTerminal } from '../prompts.js';
import { followToEnd, receiptInWords, resultInWords, showResult } from '../results.js';

interface RunOptions extends Partial<EachOptions> {
  set?: string[];
  input?: string;
  key?: string;
  account?: string;
  screenshot?: string;
  receipt?: string;
  csv?: string | true;
}

type SettleOptions = { written?: 'yes' | 'no'; always?: boolean; stop?: boolean; goOn?: boolean };

type RunsOptions = { wbt?: string; limit?: number; find?: string; from?: string; to?: string };

const SCREENSHOT_OPTION = ['--screenshot <file>', 'save the picture of a preview or a failure, as JPEG'] as const;

const RECEIPT_OPTION = ['--receipt <file>', 'save the receipt of its last write, as PDF'] as const;

const CSV_OPTION = ['--csv [list]', 'print the collected list as CSV; name it if there are several'] as const;

const EACH_GROUP = 'For each row of a file:';

function refuseStrayFlags(options: RunOptions): void {
  const stray = eachFlags().find((flag) => flag.attributeName() in options);
  if (stray && options.each === undefined) throw new WbtError('invalid_arguments', `${stray.long} needs --each FILE.`);
}

async function saveScreenshot(api: ServerClient, run_id: string, path: string | undefined): Promise<void> {
  if (path === undefined) return;
  const { image } = await api.ask('run_record', { run_id });
  if (image) writeFileSync(path, image, { encoding: 'base64', mode: 0o600 });
  else remark('This run has no screenshot.');
}

async function saveReceipt(api: ServerClient, run_id: string, path: string | undefined): Promise<void> {
  if (path === undefined) return;
  const { pdf = '' } = await api.call('receipt', { run_id, pdf: true });
  writeFileSync(path, pdf, { encoding: 'base64', mode: 0o600 });
}

function prospectInWords({ run_id, half_done }: BodyOf<'run_record'>): string | undefined {
  if (!half_done) return undefined;
  if (!half_done.can_go_on) return `It is half done, and cannot go on. ${half_done.why}`;
  return `It is half done. "wbt settle ${run_id} --go-on" makes the writes that are missing.`;
}

async function wantsToGoOn(api: ServerClient, run_id: string): Promise<boolean> {
  if (!hasTerminal) return true;
  const { may_go_on, written } = await api.call('run_record', { run_id });
  return (
    !may_go_on ||
    written !== 'maybe' ||
    agrees('If that leaves the chore half done, shall WBT go on with what is missing?')
  );
}

async function settle(
  api: ServerClient,
  run_id: string,
  { written, always, stop, goOn }: SettleOptions,
): Promise<void> {
  if (goOn) {
    await api.call('run_go_on', { run_id });
    return showResult(await followToEnd(api, await api.call('wbt_run_status', { run_id })));
  }
  if (stop && !written) throw new WbtError('invalid_arguments', '--stop needs --written yes or no.');
  const go_on = written && !stop && (await wantsToGoOn(api, run_id));
  const result = await api.call('settle', { run_id, written, always, go_on });
  show(result, resultInWords(result));
  if (result.written === 'maybe' || result.status === 'unknown') process.exitCode = EXIT.waitsForOwner;
}

async function listRuns(api: ServerClient, { wbt, limit, find, from, to }: RunsOptions): Promise<void> {
  const { runs, total, total_is_partial } = await api.call('runs', { wbt, limit, q: find, from, to });
  const rows = runs.map(({ run_id, created_at, wbt: name, status, found, message }) => [
    run_id,
    new Date(created_at).toLocaleString(),
    name,
    status,
    clip(squeeze(found ? `${found.name}: ${found.value}` : message), 70),
  ]);
  const isSearch = Boolean(find || from || to);
  show(runs, columns(rows) || (isSearch ? 'No run matches.' : 'There are no runs yet.'));
  if (isSearch && total > runs.length)
    remark(`These are the latest ${runs.length} of ${total_is_partial ? 'over ' : ''}${total}; --limit shows more.`);
}

export const runCommands: Commands = (program, { api }) => {
  const run = program
    .command('run <name>')
    .description('run a WBT now; it needs no approval')
    .option('--set <key=value>', 'a parameter; repeat it for each', collectOption)
    .option('--input <json>', 'the parameters as a JSON object')
    .option('--key <key>', 'an idempotency key: the same key never writes twice')
    .option('--account <name>', 'run it as another account of the same site')
    .option('--dry-run', 'fill in the form, and send nothing')
    .option(...CSV_OPTION)
    .option(...SCREENSHOT_OPTION)
    .addOption(new Option('--dates <order>', 'how to read 03/04/2031').choices(DATE_ORDERS))
    .addOption(new Option('--decimal <mark>', 'how to read 1,234 and 1.234').choices(DECIMAL_MARKS))
    .optionsGroup(EACH_GROUP)
    .addOption(
      new Option('--each <file>', 'CSV, TSV, JSON, JSON Lines, xlsx or ods; - is standard input').conflicts([
        'key',
        'account',
        'csv',
        'screenshot',
      ]),
    )
    .action(async (name: string, options: RunOptions) => {
      refuseStrayFlags(options);
      const { id, inputs } = await api.call('wbt_get', { wbt: name });
      const parameters = applyNotation(inputs, parametersFrom(inputs, options.set, options.input), options);
      if (options.each !== undefined) return runEach(api, id, parameters, { ...options, each: options.each });
      const begun = await api.call('wbt_executor', {
        wbt: id,
        parameters,
        account: options.account,
        idempotency_key: options.key,
        dry_run: options.dryRun,
      });
      const result = await followToEnd(api, begun);
      showResult(result, options.csv);
      if (result.written === 'yes' && isFailure(result.status)) {
        const prospect = prospectInWords(await api.call('run_record', { run_id: result.run_id }));
        if (prospect) remark(prospect);
      }
      await saveScreenshot(api, result.run_id, options.screenshot);
    });
  for (const flag of eachFlags()) run.addOption(flag);

  program
    .command('runs [run_id]')
    .description('list or find runs, or show one with its steps')
    .option('--wbt <name>', 'only those of this WBT')
    .option('--find <text>', 'only those that collected it, were given it, or say it')
    .option('--from <day>', 'only those begun on this day or later, as in 2031-03-25')
    .option('--to <day>', 'only those begun on this day or earlier')
    .option('--limit <number>', 'how many', Number)
    .option(...CSV_OPTION)
    .option(...SCREENSHOT_OPTION)
    .option(...RECEIPT_OPTION)
    .action(async (run_id: string | undefined, { screenshot, receipt, csv, ...search }: RunOptions & RunsOptions) => {
      if (run_id === undefined) {
        const [stray] = Object.entries({ csv, screenshot, receipt }).find(([, value]) => value) ?? [];
        if (stray) throw new WbtError('invalid_arguments', `--${stray} needs a run id.`);
        return listRuns(api, search);
      }
      const record = await api.call('run_record', { run_id });
      await saveReceipt(api, run_id, receipt);
      if (csv) return showResult(record, csv);
      const steps = record.steps.map(({ ok, step_id, ms, seen }) => [
        ok ? '  ok' : '  FAILED',
        step_id,
        `${ms} ms`,
        seen,
      ]);
      show(record, [
        `${record.wbt}, for ${record.client}, with ${JSON.stringify(record.parameters)}`,
        steps.length > 0 && columns(steps),
        record.receipt && `The receipt of its last write:\n${receiptInWords(record.receipt)}`,
        ...resultInWords(record),
        prospectInWords(record),
      ]);
      return saveScreenshot(api, run_id, screenshot);
    });

  program
    .command('batches [batch_id]')
    .description('list the latest runs of "run --each", or follow one and show its rows')
    .option('--results <file>', "save that batch's results, as CSV")
    .action(async (batch_id: string | undefined, { results }: { results?: string }) => {
      if (batch_id !== undefined) return showBatch(api, batch_id, results);
      if (results !== undefined) throw new WbtError('invalid_arguments', '--results needs a batch id.');
      const { batches } = await api.call('batches', {});
      const rows = batches.map((batch) => [
        batch.batch_id,
        new Date(batch.created_at).toLocaleString(),
        batch.wbt,
        batch.file,
        batch.status,
        countsInWords(batch),
      ]);
      return show(batches, columns(rows) || 'There are no batches yet.');
    });

  program
    .command('problems')
    .description('list the latest problems')
    .option('--open', 'only those that are not resolved')
    .option('--limit <number>', 'how many', Number)
    .action(async ({ open, limit }: { open?: boolean; limit?: number }) => {
      const { problems } = await api.call('problems', { status: open ? 'open' : undefined, limit });
      const rows = problems.map(({ problem_id, state, text, single_run_id, wbts }) => [
        problem_id,
        state.replace('_', ' '),
        single_run_id ? `${wbts.join()}, ${single_run_id}` : clip(squeeze(text), 80),
      ]);
      show(problems, columns(rows) || 'There are no such problems.');
    });

  program
    .command('cancel <id>')
    .description('cancel a run that has not ended, or a batch')
    .action(async (run_id: string) => {
      if (run_id.startsWith('batch_')) return cancelBatch(api, run_id);
      const result = await api.call('wbt_run_cancel', { run_id });
      show(result, resultInWords(result));
      if (result.status !== 'cancelled') process.exitCode = EXIT.failure;
    });

  program
    .command('settle <run_id>')
    .description(
      'decide a run that is in doubt: read it back again, or say what you saw on the site; a half-done chore then goes on',
    )
    .addOption(new Option('--written <answer>', 'whether the site has the write').choices(['yes', 'no']))
    .option('--always', "after a restore: the same for its batch's later rows that are in the same doubt")
    .option('--stop', 'do not go on with the writes that are missing')
    .addOption(
      new Option('--go-on', 'finish a half-done run that is not in doubt').conflicts(['written', 'stop', 'always']),
    )
    .action((run_id: string, options: SettleOptions) => settle(api, run_id, options));
};
