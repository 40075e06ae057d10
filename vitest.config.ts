import { defineConfig } from 'vitest/config';

function project(name: string, include: string, { faults = 8, fileParallelism = true } = {}) {
  return {
    test: {
      name,
      include: [include],
      provide: { faults },
      fileParallelism,
      globalSetup: 'test/support/template-home.ts',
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
      project('product', 'test/{unit,product}/*.test.ts'),
      project('kits', 'test/kits/*.test.ts'),
      // These files start the same apps, and an app has one port and one data folder.
      project('chores', 'test/chores/*.test.ts', { fileParallelism: false }),
      project('apps', 'test/apps/*.test.ts'),
      project('faults', 'test/product/random-faults.test.ts', { faults: 200 }),
    ],
  },
});
