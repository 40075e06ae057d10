// The names that `npm test` and `npm run bench` take. This is read before any dependency is installed.

/** What `npm test` has time for: writing once, judging outcomes, secrets, rights, and a path through each way in. */
const CORE = [
  'approvals,faults,once,outcomes,resend',
  'limits,permissions,secrets,server',
  'clients,collecting,command-line,console,creator,fields,format-1',
].join();

const product = (names) => `test/product/{${names}}.test.ts`;

/** Further cases of what CI tests already, for which it has no time. */
const MORE = 'hand-made,healing,lists-in-the-wild,long-dropdowns,show-field,telegram-teaching';
const MONTH = 'test/product/month.test.ts';

/** Each is a Vitest project. `provide` holds what its tests read with `inject`. */
export const CI_SUITES = {
  core: { include: ['test/unit/*.test.ts', product(CORE)] },
  features: { include: ['test/product/*.test.ts'], exclude: [product(CORE), product(MORE), MONTH] },
  postgres: { include: ['test/postgres/*.test.ts', 'test/product/once.test.ts'], isOnPostgres: true },
  kits: { include: ['test/kits/*.test.ts'], needsKits: true },
  apps: { include: ['test/apps/*.test.ts'] },
};

/** `isInFull` is for the files that CI runs only a sample of. */
export const SLOW_SUITES = {
  more: { include: [product(MORE)] },
  'on-full-browser': { include: ['test/product/*.test.ts'], exclude: [MONTH], provide: { needsFullBrowser: true } },
  'on-postgres': { include: [product('approvals,batches,catalog,faults,once,outcomes,schedules')], isOnPostgres: true },
  'on-workers': {
    include: [product('downloads,live-view,outcomes,parts,sign-in,takeover')],
    isOnPostgres: true,
    provide: { hasWorker: true },
  },
  'every-kit': { ...CI_SUITES.kits, provide: { needsFullBrowser: true, isInFull: true } },
  // These files start the same apps, and an app has one port and one data folder.
  'every-app': {
    include: ['test/chores/*.test.ts', 'test/apps/django.test.ts'],
    isSerial: true,
    provide: { needsFullBrowser: true, isInFull: true },
  },
  '200-faults': {
    include: ['test/product/random-faults.test.ts'],
    provide: { needsFullBrowser: true, isInFull: true },
  },
  '100-part-faults': { include: ['test/product/random-parts.test.ts'], provide: { isInFull: true } },
  '500-faults': { include: ['test/product/write-faults.test.ts'], provide: { isInFull: true } },
  '400-lists': { include: ['test/product/random-lists.test.ts'], provide: { isInFull: true } },
  '100-stories': { include: ['test/product/random-consent.test.ts'], provide: { isInFull: true } },
  month: { include: [MONTH] },
  soak: { include: ['test/postgres/many-workers.test.ts'], isOnPostgres: true, provide: { isInFull: true } },
};

export const SUITE_GROUPS = {
  rest: Object.keys(CI_SUITES).filter((name) => name !== 'core'),
  slow: Object.keys(SLOW_SUITES),
};

/** These start first, so that no run ends with one of them alone on a core. The other files follow by size. */
export const LONGEST_FILES = `
  apps/package apps/django postgres/workers postgres/many-workers postgres/database postgres/moving
  product/own-window product/sign-in product/parts product/extension product/full-disk product/lock-out
  product/random-faults product/upgrade product/service product/faults product/secrets product/format-1 product/server`
  .trim()
  .split(/\s+/);

const benchmark = (file, rest) => ({ include: [`bench/${file}.bench.ts`], provide: { isBenchmark: true }, ...rest });

/** One with a `program` runs by itself, and the others are Vitest projects. */
export const BENCHMARKS = {
  speed: benchmark('speed/speed'),
  start: benchmark('start'),
  history: benchmark('history'),
  steady: benchmark('steady'),
  workers: benchmark('workers', { isOnPostgres: true }),
  catalog: { program: 'bench/catalog.js' },
  lists: { program: 'bench/lists.js' },
  drift: { program: 'bench/drift/run.js' },
};
