// Makes a fresh checkout ready. It runs before any dependency is there, so it uses Node alone.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** Runs a program and ends this one if it fails. What preparation prints goes to standard error. */
export function run(command, args, { isResult = false, cwd = root } = {}) {
  const shell = process.platform === 'win32' && command === 'npm';
  const { status, error } = spawnSync(command, args, {
    cwd,
    shell,
    stdio: ['inherit', isResult ? 'inherit' : 2, 'inherit'],
  });
  if (error) console.error(`${command} could not be run: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

function changedAt(path) {
  return statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

function requireNode() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major > 20 || (major === 20 && minor >= 19)) return;
  console.error(`WBT needs Node 20.19 or later, and this is ${process.versions.node}.`);
  process.exit(1);
}

export function hasDependencies() {
  return existsSync(join(root, 'node_modules', 'typescript'));
}

export function installDependencies() {
  // The flags undo those of a surrounding "npm install --global" or "--omit=dev".
  run('npm', [
    'ci',
    '--global=false',
    '--prefix',
    '.',
    '--include=dev',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
  ]);
}

export function build() {
  run(process.execPath, ['scripts/build.js']);
}

export function buildIfStale() {
  const sources = readdirSync(join(root, 'src'), { recursive: true }).map((name) => join('src', name));
  const builtAt = changedAt('dist/injected/bundle.js');
  if (sources.some((path) => changedAt(path) > builtAt)) build();
}

export function makeReady() {
  requireNode();
  if (!hasDependencies() || changedAt('package-lock.json') > changedAt('node_modules/.package-lock.json') + 5000)
    installDependencies();
  buildIfStale();
  run(process.execPath, ['scripts/browser.js']);
}

export function runVitest(projects, args) {
  const chosen = projects.map((name) => `--project=${name}`);
  run(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...chosen, ...args], { isResult: true });
}
