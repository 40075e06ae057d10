import { cpSync, mkdirSync, mkdtempSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, expect, inject, test } from 'vitest';
import { packageFile } from '../../dist/base/installation.js';
import { runProgram } from '../support/wbt.js';

const folder = mkdtempSync(join(inject('scratch'), 'package-'));
const source = join(folder, 'source');
const slow = { timeout: 600_000 };
// What npm tells a script about the surrounding project must not reach these installs.
const outside = Object.entries(process.env).filter(
  ([name]) => !/^(npm_(package|lifecycle|config_local_prefix)|INIT_CWD)/.test(name),
);
const env = {
  ...Object.fromEntries(outside),
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  WBT_HOME: join(folder, 'home'),
  WBT_PORT: '0',
  WBT_WINDOW: 'never',
  WBT_NOTIFICATIONS: 'off',
};

async function run(cwd, command, ...args) {
  const { code, stdout, stderr } = await runProgram(command, args, { cwd, env });
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

async function expectDemo(prefix) {
  const { run: result, orders } = JSON.parse(await run(folder, join(prefix, 'bin', 'wbt'), 'demo', '--json'));
  expect(result).toMatchObject({ status: 'succeeded', verified: 'read_back' });
  expect(orders.map(({ reference }) => reference)).toEqual(['ORD-1001', 'ORD-1002']);
}

/** A repository of the working tree as it is now, with nothing installed or built. */
beforeAll(async () => {
  const files = await run(
    packageFile(''),
    'git',
    'ls-files',
    '--cached',
    '--others',
    '--exclude-standard',
    '--deduplicate',
  );
  const deleted = await run(packageFile(''), 'git', 'ls-files', '--deleted');
  for (const file of files.split('\n').filter((name) => name && !deleted.split('\n').includes(name))) {
    mkdirSync(dirname(join(source, file)), { recursive: true });
    cpSync(packageFile(file), join(source, file));
  }
  await run(source, 'git', 'init', '--quiet');
  await run(source, 'git', 'add', '.');
  await run(
    source,
    'git',
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.test',
    'commit',
    '--quiet',
    '-m',
    'Test',
  );
});

test('"npm start" in a fresh clone installs, leaves the server running and says how to connect', slow, async () => {
  try {
    expect(await run(source, 'npm', 'start')).toMatch(
      /WBT is running at http:\/\/127\.0\.0\.1:\d+.*Claude Code.*\/#\/\?login=/s,
    );
  } finally {
    expect(await run(source, 'npm', 'start', '--', 'stop')).toContain('The server has stopped.');
  }
});

test('the demo runs from a packed package', slow, async () => {
  const tarball = (await run(source, 'npm', 'pack', '--pack-destination', folder)).trim().split('\n').at(-1);
  await run(folder, 'npm', 'install', '--global', '--prefix', 'packed', `./${tarball}`);
  await expectDemo(join(folder, 'packed'));
});

test('the demo runs when installed from a git URL', slow, async () => {
  await run(folder, 'npm', 'install', '--global', '--prefix', 'cloned', '--install-links', `git+file://${source}`);
  await expectDemo(join(folder, 'cloned'));
});
