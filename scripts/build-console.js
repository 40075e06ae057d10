import { build } from 'esbuild';
import { root } from './checkout.js';

await build({
  absWorkingDir: root,
  entryPoints: [
    { in: 'src/ui/console/main.tsx', out: 'console' },
    { in: 'src/ui/console/styles/console.css', out: 'console' },
    { in: 'src/ui/console/index.html', out: 'index' },
    { in: 'src/ui/console/icon.svg', out: 'icon' },
  ],
  loader: { '.html': 'copy', '.svg': 'copy' },
  outdir: 'dist/console',
  bundle: true,
  format: 'esm',
  target: ['chrome123', 'firefox120', 'safari17.5'],
  minify: true,
});
