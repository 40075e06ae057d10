import { writeFileSync } from 'node:fs';
import { Option } from 'commander';
import { WbtError } from '../../../base/errors.js';
import { clip, squeeze } from '../../../base/text.js';
import type { Link } from '../../../link/link.js';
import { collectOption, parametersFrom } from '../assignments.js';
import type { Commands } from '../context.js';
import { columns, EXIT, remark, show } from '../output.js';
import { resultInWords, showResult, toItsEnd } from '../results.js';

interface RunOptions {
  set?: string[];
  input?: string;
  key?: string;
  dryRun?: boolean;
  screenshot?: string;
  csv?: string | true;
}

const SCREENSHOT_OPTION = ['--screenshot <file>', 'save the picture of a preview or a failure, as JPEG'] as const;

const CSV_OPTION = ['--csv [list]', 'print the collected list as CSV; name it if there are several'] as const;

async function saveScreenshot(link: Link, run_id: string, path: string | undefined): Promise<void> {
  if (path === undefined) return;
  const { image } = await link.ask('run_record', { run_id });
  if (image) writeFileSync(path, image, { encoding: 'base64', mode: 0o600 });
  else remark('This run has no screenshot.');
}

export const runCommands: Commands = (program, { link }) => {
  program
    .command('run <name>')
    .description('run a WBT now; it needs no approval')
    .option('--set <key=value>', 'a parameter; repeat it for each', collectOption)
    .option('--input <json>', 'the parameters as a JSON object')
    .option('--key <key>', 'an idempotency key: the same key never writes twice')
    .option('--dry-run', 'fill in the form, and send nothing')
    .option(...CSV_OPTION)
    .option(...SCREENSHOT_OPTION)
    .action(async (name: string, options: RunOptions) => {
      const { id, inputs } = await link.call('wbt_get', { wbt: name });
      const parameters = parametersFrom(inputs, options.set, options.input);
      const begun = await link.call('wbt_executor', {
        wbt: id,
        parameters,
        idempotency_key: options.key,
        dry_run: options.dryRun,
      });
      const result = await toItsEnd(link, begun);
      showResult(result, options.csv);
      await saveScreenshot(link, result.run_id, options.screenshot);
    });

  program
    .command('runs [run_id]')
    .description('list the latest runs, or show one with its steps')
    .option('--wbt <name>', 'only those of this WBT')
    .option('--limit <number>', 'how many', Number)
    .option(...CSV_OPTION)
    .option(...SCREENSHOT_OPTION)
    .action(
      async (
        run_id: string | undefined,
        { wbt, limit, screenshot, csv }: RunOptions & { wbt?: string; limit?: number },
      ) => {
        if (run_id === undefined) {
          if (screenshot || csv)
            throw new WbtError('invalid_arguments', `--${csv ? 'csv' : 'screenshot'} needs a run id.`);
          const { runs } = await link.call('runs', { wbt, limit });
          const rows = runs.map((run) => [
            run.run_id,
            new Date(run.created_at).toLocaleString(),
            run.wbt,
            run.status,
            clip(squeeze(run.message), 70),
          ]);
          return show(runs, runs.length > 0 ? columns(rows) : 'There are no runs yet.');
        }
        const record = await link.call('run_record', { run_id });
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
          ...resultInWords(record),
        ]);
        return saveScreenshot(link, run_id, screenshot);
      },
    );

  program
    .command('problems')
    .description('list the latest problems')
    .option('--open', 'only those that are not resolved')
    .option('--limit <number>', 'how many', Number)
    .action(async ({ open, limit }: { open?: boolean; limit?: number }) => {
      const { problems } = await link.call('problems', { status: open ? 'open' : undefined, limit });
      const rows = problems.map(({ problem_id, status, text }) => [problem_id, status, clip(squeeze(text), 80)]);
      show(problems, problems.length > 0 ? columns(rows) : 'There are no such problems.');
    });

  program
    .command('cancel <run_id>')
    .description('cancel a run that has not ended')
    .action(async (run_id: string) => {
      const result = await link.call('wbt_run_cancel', { run_id });
      show(result, resultInWords(result));
      if (result.status !== 'cancelled') process.exitCode = EXIT.failure;
    });

  program
    .command('settle <run_id>')
    .description('decide a run that is in doubt: read it back again, or say what you saw on the site')
    .addOption(new Option('--written <answer>', 'whether the site has the write').choices(['yes', 'no']))
    .action(async (run_id: string, { written }: { written?: 'yes' | 'no' }) => {
      const result = await link.call('settle', { run_id, written });
      show(result, resultInWords(result));
      if (result.written === 'maybe' || result.status === 'unknown') process.exitCode = EXIT.waitsForOwner;
    });
};
