import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { root, run } from './checkout.js';

rmSync(join(root, 'dist'), { recursive: true, force: true });
// Checking the types takes five times as long as compiling, and is the job of "npm run typecheck".
run(process.execPath, ['node_modules/typescript/bin/tsc', '--noCheck']);
// TypeScript has checked these modules. Only their bundles are shipped.
rmSync(join(root, 'dist/ui'), { recursive: true });

await import('./build-form.js');

await import('./build-program.js');

await import('./build-console.js');

await import('./build-extension.js');

const forPages = {
  absWorkingDir: root,
  bundle: true,
  format: 'iife',
  globalName: 'injected',
  target: 'chrome120',
  minify: true,
};
await build({
  ...forPages,
  entryPoints: ['src/injected/recorder/recorder.ts'],
  outfile: 'dist/injected/recorder-bundle.js',
});
await build({
  ...forPages,
  globalName: undefined,
  entryPoints: ['page-world/timer-log', 'own-tab/own-tab'].map((path) => `src/injected/${path}.ts`),
  entryNames: '[name]-bundle',
  outdir: 'dist/injected',
  // A strict wrapper passes on a missing "this" as it is.
  banner: { js: '"use strict";' },
});
// This is written last, so that its presence means a whole build.
await build({ ...forPages, entryPoints: ['src/injected/api.ts'], outfile: 'dist/injected/bundle.js' });
