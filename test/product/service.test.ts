import { existsSync, mkdtempSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { isAlive } from '../../dist/base/processes.js';
import { findProgram } from '../../dist/base/programs.js';
import { eventually, runProgram, startingQuickly, Wbt } from '../support/wbt.js';

/** Runs a unit as systemd would: by its own lines, with none of the caller's variables. */
const SYSTEMCTL = `#!${process.execPath}
const fs = require('node:fs');
const [verb, ...rest] = process.argv.slice(3);
const read = (name) => (fs.existsSync(__dirname + name) ? fs.readFileSync(__dirname + name, 'utf8') : '');
const pid = Number(read('/pid'));
const isActive = () => { try { return !/^State:\\s+Z/m.test(fs.readFileSync('/proc/' + pid + '/status', 'utf8')); } catch { return false; } };
const words = (line) => line.match(/"(\\\\.|[^"])*"|\\S+/g).map((word) => (word[0] === '"' ? JSON.parse(word) : word).replaceAll('%%', '%'));
if (read('/refusal')) { console.error(read('/refusal')); process.exit(1); }
if (verb === 'is-active') process.exit(isActive() ? 0 : 3);
if (verb === 'enable' || verb === 'disable') fs.writeFileSync(__dirname + '/enabled', verb === 'enable' ? rest.at(-1) : '');
if ((verb === 'stop' || rest.includes('--now')) && isActive()) for (process.kill(pid); isActive(); );
if (verb === 'start' && !isActive()) {
  const unit = read('/systemd/user/' + rest[0]);
  const [program, ...args] = words(/^ExecStart=(.*)/m.exec(unit)[1]);
  const env = Object.fromEntries([...unit.matchAll(/^Environment=(.*)/gm)].map(([, line]) => words(line)[0].split(/=(.*)/s, 2)));
  const child = require('node:child_process').spawn(program, args, { env, detached: true, stdio: 'ignore' });
  fs.writeFileSync(__dirname + '/pid', String(child.pid));
  child.unref();
}`;

const scratch = inject('scratch');
const manager = mkdtempSync(join(scratch, 'systemd-'));
writeFileSync(join(manager, 'systemctl'), SYSTEMCTL, { mode: 0o755 });
writeFileSync(join(manager, 'package.json'), '{}');
const note = (name: string): string => readFileSync(join(manager, name), 'utf8');
const refuse = (words: string): void => writeFileSync(join(manager, 'refusal'), words);

test('the service takes over from a server, keeps secrets out of its unit, is what clients start, and goes', async (context) => {
  const env = startingQuickly({ PATH: `${manager}:${process.env.PATH}`, XDG_CONFIG_HOME: manager });
  const wbt = new Wbt(mkdtempSync(join(scratch, 'a "b" 100%h $HOME-')), { template: join(scratch, 'database'), env });
  context.onTestFinished(() => wbt.close());
  const isService = (): boolean => wbt.server.pid === Number(note('pid'));
  const earlier = await wbt.json('serve', '--background');

  refuse('Failed to connect to bus: No medium found');
  expect((await wbt.cli(['serve', '--install'])).stderr).toMatch(/Failed to connect to bus.*systemd user session/s);
  expect(existsSync(join(manager, 'systemd'))).toBe(false);
  expect(isAlive(earlier.pid)).toBe(true);
  refuse('');

  const installing = await wbt.cli(['serve', '--install', '--json'], { env: { PGPASSWORD: 'marked-password' } });
  const { unit, path, pid } = JSON.parse(installing.stdout);
  expect([isAlive(earlier.pid), pid, note('enabled')]).toEqual([false, Number(note('pid')), unit]);
  expect(readFileSync(path, 'utf8') + installing.stdout).not.toContain('marked-password');
  expect(statSync(join(wbt.home, 'service.json')).mode & 0o777).toBe(0o600);
  if (findProgram('systemd-analyze')) {
    const { code, stderr } = await runProgram('systemd-analyze', ['verify', path]);
    expect([code, stderr.split('\n').filter((line) => line.includes(unit))]).toEqual([0, []]);
  }

  await wbt.stop();
  expect(isAlive(pid)).toBe(false);
  expect((await (await wbt.agent()).call('wbt_list')).wbts).toEqual([]);
  expect(isService()).toBe(true);

  await wbt.stop();
  refuse('Failed to connect to bus: No medium found');
  const stray = await wbt.json('serve', '--background');
  refuse('');
  await runProgram(join(manager, 'systemctl'), ['--user', 'start', unit]);
  await eventually(() => !isAlive(stray.pid) && existsSync(join(wbt.home, 'server.json')) && isService());

  const last = wbt.server.pid;
  expect(await wbt.json('serve', '--uninstall')).toEqual({ uninstalled: true });
  expect([isAlive(last), existsSync(path), existsSync(join(wbt.home, 'service.json'))]).toEqual([false, false, false]);
  expect(note('enabled')).toBe('');
  expect(await wbt.json('serve', '--uninstall')).toEqual({ uninstalled: false });
});
