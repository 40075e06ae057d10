// npm test -- [NAME…] [flags of Vitest]. A name is that of a suite, or a word in the paths of test files.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { CI_SUITES, SLOW_SUITES, SUITE_GROUPS } from '../test/suites.js';
import { makeReady, root, run, runVitest } from './checkout.js';

const SUITES = [...Object.keys(CI_SUITES), ...Object.keys(SLOW_SUITES)];
const CI_FILES = ['unit', 'product', 'postgres', 'kits', 'apps'].flatMap((folder) =>
  readdirSync(join(root, 'test', folder))
    .filter((name) => name.endsWith('.test.ts'))
    .map((name) => `test/${folder}/${name}`),
);

function suitesNamed(name) {
  if (Object.hasOwn(SUITE_GROUPS, name)) return SUITE_GROUPS[name];
  return SUITES.includes(name) ? [name] : [];
}

function refuse(name) {
  console.error(`There is no suite "${name}", and no test file of CI has that in its path. The names are:
  core         the default
  rest         the rest of CI: ${SUITE_GROUPS.rest.join(', ')}
  slow         too slow for CI: ${SUITE_GROUPS.slow.join(', ')}
  conformance  the MCP conformance suite, by itself`);
  process.exit(2);
}

function projectsFor(suites, words) {
  if (suites.length > 0) return suites;
  return words.length > 0 ? [...Object.keys(CI_SUITES), 'more'] : ['core'];
}

const args = process.argv.slice(2);
const firstFlag = args.findIndex((arg) => arg.startsWith('-'));
const names = firstFlag === -1 ? args : args.slice(0, firstFlag);

if (String(names) === 'conformance') {
  run(process.execPath, ['scripts/conformance.js'], { isResult: true });
} else {
  const words = names.filter((name) => suitesNamed(name).length === 0);
  const unknown = words.find((word) => !CI_FILES.some((file) => file.includes(word)));
  if (unknown !== undefined) refuse(unknown);
  makeReady();
  runVitest(projectsFor(names.flatMap(suitesNamed), words), [...words, ...args.slice(names.length)]);
}
