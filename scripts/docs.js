// Writes the generated pages and checks the others against the product. With --check it writes nothing.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildIfStale, root } from './checkout.js';
import { formatted } from './docs/markdown.js';

buildIfStale();
// These read the build, so they are loaded only now.
const { referencePage } = await import('./docs/reference.js');
const { formatPage } = await import('./docs/format.js');
const { faultsOfPages } = await import('./docs/faults.js');

const GENERATED = { 'docs/reference.md': referencePage, 'docs/format.md': formatPage };

const faults = [];
for (const [name, page] of Object.entries(GENERATED)) {
  const path = join(root, name);
  const text = formatted(path, page());
  if (!process.argv.includes('--check')) writeFileSync(path, text);
  else if (readFileSync(path, 'utf8') !== text) faults.push(`${name} is out of date. Run "npm run docs".`);
}
faults.push(...faultsOfPages());
for (const fault of faults) console.error(fault);
process.exit(faults.length > 0 ? 1 : 0);
