import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const FOLDER = fileURLToPath(new URL('.', import.meta.url));
const BUILT = join(FOLDER, 'node_modules', '.built');

const filesIn = (folder) => readdirSync(join(FOLDER, folder)).map((name) => join(folder, name));

/** Does the work unless it was last done with these very files. */
async function whenChanged(stamp, files, work) {
  const hash = createHash('sha256');
  for (const file of files) hash.update(file).update(readFileSync(join(FOLDER, file)));
  const digest = hash.digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  await work();
  writeFileSync(stamp, digest);
}

function install() {
  execSync('npm ci --include=dev --prefer-offline --ignore-scripts --no-audit --no-fund', {
    cwd: FOLDER,
    stdio: 'pipe',
  });
}

async function bundle() {
  rmSync(BUILT, { recursive: true, force: true });
  await build({
    absWorkingDir: FOLDER,
    entryPoints: filesIn('pages').filter((file) => /\.jsx?$/.test(file)),
    outdir: BUILT,
    bundle: true,
    minify: true,
    jsx: 'automatic',
    // The project's own settings would compile these pages for Preact.
    tsconfigRaw: '{}',
    loader: Object.fromEntries(['.png', '.svg', '.woff', '.woff2'].map((extension) => [extension, 'dataurl'])),
    define: {
      'process.env.NODE_ENV': '"production"',
      __VUE_OPTIONS_API__: 'true',
      __VUE_PROD_DEVTOOLS__: 'false',
      __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: 'false',
    },
    logLevel: 'error',
  });
}

/** Installs the libraries and bundles the pages, each only if it is out of date. */
export async function buildKits() {
  const manifests = ['package.json', 'package-lock.json'];
  await whenChanged(join(FOLDER, 'node_modules', '.installed'), manifests, install);
  await whenChanged(join(BUILT, 'stamp'), ['build.js', ...filesIn('pages'), ...filesIn('parts')], bundle);
}

/** For Vitest, which runs it once, before any file. */
export const setup = buildKits;

/** Serves `pages/NAME` under a new path of the site, and gives what `site.serve` gives. */
export function serveKit(site, name) {
  function asset(file, type) {
    const content = readFileSync(join(BUILT, file));
    site.routes[`GET /kits/${file}`] = ({ reply }) => reply(200, content, { 'content-type': `${type}; charset=utf-8` });
    return `/kits/${file}`;
  }
  const hasStyles = existsSync(join(BUILT, `${name}.css`));
  const styles = hasStyles ? `<link rel="stylesheet" href="${asset(`${name}.css`, 'text/css')}">` : '';
  const body = `${styles}
    <main style="max-width: 640px; margin: 24px auto; font-family: sans-serif">
      <div id="root"></div>
      <p role="status"></p>
    </main>
    <script src="${asset(`${name}.js`, 'text/javascript')}"></script>`;
  return site.serve(body);
}
