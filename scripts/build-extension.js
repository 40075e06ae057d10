import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { root } from './checkout.js';

const read = (path) => JSON.parse(readFileSync(join(root, path), 'utf8'));

await build({
  absWorkingDir: root,
  entryPoints: ['worker.ts', 'counter.ts', 'popup.tsx', 'popup.css', 'popup.html'].map(
    (name) => `src/ui/extension/${name}`,
  ),
  loader: { '.html': 'copy' },
  outdir: 'dist/extension',
  bundle: true,
  target: 'chrome135',
});
const manifest = { ...read('src/ui/extension/manifest.json'), version: read('package.json').version };
writeFileSync(join(root, 'dist/extension/manifest.json'), JSON.stringify(manifest, null, 2));
