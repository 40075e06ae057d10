import { resolve } from 'node:path';
import { InvalidArgumentError } from 'commander';
import type { Commands } from '../context.js';
import { columns, remark, show, showError } from '../output.js';

function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

export const workerCommands: Commands = (program, { home, api }) => {
  const worker = program
    .command('worker')
    .description('take runs from the server whose PostgreSQL database is in WBT_DATABASE_URL')
    .option('--key-file <file>', 'the server\'s key, from "wbt worker key"; not needed in the server\'s own home')
    .option('--parallel <number>', 'how many runs at once; the setting parallel_runs if left out', wholeNumber(1, 32))
    .option('--lease <seconds>', 'how long it may be silent before its runs are taken away', wholeNumber(5, 600), 30)
    .action(async ({ keyFile, parallel, lease }: { keyFile?: string; parallel?: number; lease: number }) => {
      const abort = new AbortController();
      for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => abort.abort());
      let isFirst = true;
      const { work } = await import('../../../workers/worker.js');
      await work(home, {
        keyFile: keyFile === undefined ? home.keyFile : resolve(keyFile),
        parallelRuns: parallel,
        leaseSeconds: lease,
        signal: abort.signal,
        remark,
        onReady({ id, database }) {
          const words = `${id} takes runs from ${database} (process ${process.pid}). Ctrl-C stops it.`;
          if (isFirst) show({ id, pid: process.pid }, words);
          else remark(words);
          isFirst = false;
        },
      }).catch(showError);
      // A connection to a database that is out of reach would keep the process alive.
      process.exit();
    });

  worker
    .command('list')
    .description('list the workers')
    .action(async () => {
      const { workers } = await api.call('workers', {});
      const rows = workers.map(({ id, host, pid, run_ids }) => [
        id,
        host,
        `process ${pid}`,
        run_ids.join(' ') || 'idle',
      ]);
      show(workers, columns(rows) || 'There are no workers. The server does the runs itself.');
    });

  worker
    .command('key <file>')
    .description("write the vault's key to a file, for a worker on another machine")
    .action(async (file: string) => {
      const { path } = await api.call('worker_key', { path: resolve(file) });
      show({ path }, [
        `Wrote ${path}. With the database, it opens every stored password: copy it by ssh, and delete it here.`,
        'On the other machine: wbt worker --key-file FILE',
      ]);
    });
};
