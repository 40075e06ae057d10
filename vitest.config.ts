import { defaultExclude, defineConfig } from 'vitest/config';

const ON_POSTGRES = ['test/support/shared-postgres.ts'];

/** What "npm test" has time for: writing once, judging outcomes, secrets, rights, and a path through each way in. */
const CORE = [
  'approvals,faults,once,outcomes,resend',
  'limits,permissions,secrets,server',
  'clients,collecting,command-line,console,creator,fields,format-1',
].join();

function project(
  name: string,
  include: string,
  { setup = [] as string[], exclude = [] as string[], fileParallelism = true, ...provide } = {},
) {
  return {
    test: {
      name,
      include: [include],
      exclude: [...defaultExclude, ...exclude],
      provide: { faults: 8, crewRuns: 50, ...provide },
      fileParallelism,
      globalSetup: ['test/support/template-home.ts', ...setup],
      testTimeout: 300_000,
      hookTimeout: 600_000,
    },
  };
}

export default defineConfig({
  test: {
    // Each file has a server and a browser of its own.
    maxWorkers: 2,
    projects: [
      project('core', `test/{unit/*,product/{${CORE}}}.test.ts`),
      project('features', 'test/product/*.test.ts', { exclude: [`test/product/{${CORE}}.test.ts`] }),
      project(
        'postgres',
        'test/{product/{approvals,batches,catalog,faults,once,outcomes,schedules},postgres/*}.test.ts',
        {
          setup: ON_POSTGRES,
        },
      ),
      project('workers', 'test/product/{downloads,live-view,outcomes,sign-in,takeover}.test.ts', {
        setup: ON_POSTGRES,
        hasWorker: true,
      }),
      project('crew', 'test/postgres/crew.test.ts', { setup: ON_POSTGRES, crewRuns: 300 }),
      project('bench', 'bench/speed/speed.bench.ts'),
      project('bench-workers', 'bench/workers.bench.ts', { setup: ON_POSTGRES }),
      project('bench-start', 'bench/start.bench.ts'),
      project('bench-history', 'bench/history.bench.ts'),
      project('bench-steady', 'bench/steady.bench.ts'),
      project('kits', 'test/kits/*.test.ts'),
      // These files start the same apps, and an app has one port and one data folder.
      project('chores', 'test/chores/*.test.ts', { fileParallelism: false }),
      project('apps', 'test/apps/*.test.ts'),
      project('faults', 'test/product/random-faults.test.ts', { faults: 200 }),
    ],
  },
});
