import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { isAlive } from '../../dist/base/processes.js';
import { collect, definitionOf, navigate, useSite, useWbt } from '../support/fixtures.js';
import { descendantsOf } from '../support/processes.js';
import { startSite } from '../support/site.js';
import { eventually } from '../support/wbt.js';

const temporary = mkdtempSync(join(tmpdir(), 'wbt-tmp-'));
afterAll(() => rmSync(temporary, { recursive: true, force: true }));
const wbt = useWbt({ needsFullBrowser: true, env: { TMPDIR: temporary } });
const site = await useSite(startSite());
const listed = () => readdirSync(temporary).sort();

test("a start deletes what its home's killed browser has left, and nothing else; a stop leaves nothing", async () => {
  const { url } = site.serve('<dl><dt>Total</dt><dd>7</dd></dl>');
  await wbt.tryOut(definitionOf('total', [navigate(url), collect('total', 'Total')]));
  const { pid } = wbt.server;
  const own = listed().find((name) => name.includes(`-${pid}-`));
  expect(readdirSync(join(temporary, own))).toContainEqual(expect.stringContaining('profile'));
  const others = [
    own.replace(`-${pid}-`, `-${process.pid}-`),
    own.replace(/browser-\w+/, 'browser-000000000000'),
    'playwright_chromiumdev_profile-theirs',
  ].sort();
  for (const name of others) mkdirSync(join(temporary, name));

  const browser = descendantsOf(pid);
  await wbt.crash();
  await eventually(() => !browser.some(isAlive));
  await wbt.start();
  expect(listed()).toEqual(others);

  await wbt.run('total');
  for (const child of wbt.browserPids()) process.kill(child, 'SIGKILL');
  await wbt.stop();
  expect(listed()).toEqual(others);
});
