// Node takes longer to find and link a thousand modules than to run them, so the program is joined into a few files.
import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { root } from './checkout.js';

/** The libraries of many files that every start loads. The others stay where npm puts them. */
const JOINED =
  /^(zod|drizzle-orm|hono|@hono\/node-server|@modelcontextprotocol\/server|@exodus\/bytes|diff|mime)(\/|$)/;

const otherPackages = {
  name: 'other-packages',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^./]/ }, ({ path, importer, kind }) => {
      const isOfJoined = importer.includes('node_modules') && !/^(node:|pg$|ws$|@electric-sql)/.test(path);
      const isOwnImport = importer.startsWith(join(root, 'src'));
      const isJoined = kind === 'entry-point' || (isOwnImport ? JOINED.test(path) : isOfJoined);
      return isJoined ? undefined : { external: true };
    });
  },
};

function licencesOf(inputs) {
  const folders = inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  return [...new Set(folders)].sort().map((folder) => {
    const read = (name) => readFileSync(join(root, folder, name), 'utf8');
    const { name, version, license } = JSON.parse(read('package.json'));
    const texts = readdirSync(join(root, folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    return [`${name} ${version} (${license})`, ...texts.map(read)].join('\n\n');
  });
}

const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: ['src/wbt.ts'],
  outdir: 'dist',
  // As deep as base/installation.js, which finds the package from its own place.
  chunkNames: 'program/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  metafile: true,
  plugins: [otherPackages],
});
chmodSync(join(root, 'dist/wbt.js'), 0o755);
writeFileSync(join(root, 'dist/program/LICENSES.txt'), licencesOf(Object.keys(metafile.inputs)).join('\n\n'));

const { BUILT_IN } = await import('../dist/operations/tools.js');
writeFileSync(join(root, 'dist/built-in-tools.json'), JSON.stringify(BUILT_IN));
