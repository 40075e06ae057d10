// Builds the secret form as one file, whose policy allows its own script and style and nothing else.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { root } from './checkout.js';

async function bundled(entry) {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    bundle: true,
    write: false,
    format: 'iife',
    target: ['chrome100', 'safari15', 'firefox100'],
    external: ['crypto'],
    minify: true,
  });
  return outputFiles[0].text;
}

const hashOf = (text) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
const [script, style] = await Promise.all([
  bundled('src/ui/sealing-form/page.ts'),
  bundled('src/ui/sealing-form/page.css'),
]);
const policy = `default-src 'none'; script-src ${hashOf(script)}; style-src ${hashOf(style)}; form-action 'none'; base-uri 'none'`;
const licence = readFileSync(join(root, 'node_modules/@hpke/core/LICENSE'), 'utf8');

mkdirSync(join(root, 'dist/sealing'), { recursive: true });
writeFileSync(
  join(root, 'dist/sealing/form.html'),
  `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Seal a password for WBT</title>
<style>${style}</style>
<header><h1>Seal a password for WBT</h1></header>
<main>This form needs JavaScript, which a file preview does not run. Open it in a browser.</main>
<footer>This page encrypts on your device. It sends nothing and keeps nothing.</footer>
<script>${script}</script>
<!-- The script includes @hpke/core.
${licence}-->
</html>
`,
);
