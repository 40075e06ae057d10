import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { defaultExclude, defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';
import { BENCHMARKS, CI_SUITES, LONGEST_FILES, SLOW_SUITES } from './test/suites.js';

function project([name, { include, exclude = [], provide = {}, isOnPostgres, needsKits, isSerial }]) {
  return {
    test: {
      name,
      include,
      exclude: [...defaultExclude, ...exclude],
      provide,
      globalSetup: [isOnPostgres && 'test/support/shared-postgres.ts', needsKits && 'test/kits/build.js'].filter(
        Boolean,
      ),
      // A worker keeps its modules, and with them its shared server, from one file to the next.
      isolate: Boolean(isSerial),
      fileParallelism: !isSerial,
      execArgv: provide.isBenchmark
        ? []
        : ['--require', resolve('test/support/short-lived.cjs'), '--max-semi-space-size=32'],
      // The build needs no transforming.
      server: { deps: { external: [/\/dist\//] } },
      testTimeout: 300_000,
      hookTimeout: 600_000,
    },
  };
}

class LongestFirst extends BaseSequencer {
  async sort(files) {
    const rankOf = ({ moduleId }) =>
      LONGEST_FILES.toReversed().findIndex((name) => moduleId.endsWith(`/${name}.test.ts`));
    const sizeOf = ({ moduleId }) => statSync(moduleId).size;
    // A worker is used again only within a project, and "features" has the shortest files to end on.
    const placeOf = (file) => this.ctx.projects.indexOf(file.project);
    return files.toSorted((a, b) => rankOf(b) - rankOf(a) || placeOf(b) - placeOf(a) || sizeOf(b) - sizeOf(a));
  }
}

const benchmarks = Object.entries(BENCHMARKS)
  .filter(([, { program }]) => !program)
  .map(([name, benchmark]) => [`bench-${name}`, benchmark]);

export default defineConfig({
  test: {
    // Two files would leave a core idle whenever one of them waits for a page.
    maxWorkers: 4,
    sequence: { sequencer: LongestFirst },
    globalSetup: ['test/support/template-home.ts'],
    projects: [...Object.entries({ ...CI_SUITES, ...SLOW_SUITES }), ...benchmarks].map(project),
  },
});
