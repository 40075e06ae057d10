import { mkdirSync, mkdtempSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { changeSetting } from '../../src/access/setting-checks.js';
import { homeAt } from '../../src/base/home.js';
import { readSettings, storedSettings } from '../../src/base/settings.js';
import { useSite } from '../support/fixtures.js';
import { startSite } from '../support/site.js';

const folder = mkdtempSync(join(inject('scratch'), 'settings-'));
const at = (path) => join(folder, path);
const home = homeAt(at('home'));
for (const path of ['home/files', 'chrome/Default', 'papers']) mkdirSync(at(path), { recursive: true });
writeFileSync(at('chrome/Local State'), '{}');
writeFileSync(at('not-a-browser'), '#!/bin/sh\nexit 1\n', { mode: 0o700 });
const model = await useSite(startSite({ 'GET /v1/models': '{}' }));
const own = await useSite(startSite());
const set = (name, value) => changeSetting(name, value, { home, port: own.port });

test.each([
  ['port', '', 'a whole number'],
  ['port', true, 'a whole number'],
  ['listed_tools', ' ', 'a whole number'],
  ['port', 80, 'below 1024'],
  ['port', 6000, 'Browsers refuse'],
  ['port', model.port, 'in use by another program'],
  ['browser', at('missing'), 'There is no browser'],
  ['browser', at('not-a-browser'), 'did not start'],
  ['own_chrome_folder', at('missing'), 'is not a folder'],
  ['own_chrome_folder', at('papers'), "is not Chrome's"],
  ['own_chrome_folder', at('chrome/Default'), 'That is one profile'],
  ['upload_folders', [at('chrome/Local State')], 'is not a folder'],
  ['upload_folders', [at('home/files')], "WBT's own files"],
  ['download_folder', at('chrome/Local State/more'), 'is not a folder'],
  ['download_folder', at('home/files/new'), "WBT's own files"],
  ['download_folder', 'papers', 'Give the full path'],
  ['model_url', model.origin, `Its models are at ${model.origin}/v1`],
  ['model_url', `${model.origin}/v1/chat/completions`, `Give ${model.origin}/v1`],
  ['model_url', own.origin, "WBT's own address"],
  ['model', `${model.origin}/v1`, "a model's name"],
  ['telegram_api', `${model.origin}/bot123456:token`, new RegExp(`Give ${model.origin}$`)],
])('%s refuses case %#', async (name, value, words) => {
  await expect(set(name, value)).rejects.toThrow(words);
  expect(storedSettings(home)).toEqual({});
});

test('what can work is stored, and trying it leaves nothing behind', async () => {
  const good = {
    port: own.port,
    own_chrome_folder: at('chrome'),
    upload_folders: [at('papers')],
    download_folder: at('papers/new/bills'),
    model_url: `${model.origin}/v1`,
    model: 'qwen3:8b',
    listed_tools: 0,
  };
  for (const [name, value] of Object.entries(good)) await set(name, value);
  expect([storedSettings(home), readdirSync(at('papers'))]).toEqual([good, []]);
});

test('what was stored without these checks still opens, and the rest can be changed', async () => {
  const old = { port: 80, download_folder: 'papers', upload_folders: [at('gone')] };
  writeFileSync(home.settingsFile, JSON.stringify(old));
  await set('upload_folders', [at('gone'), at('papers')]);
  expect(storedSettings(home)).toEqual({ ...old, upload_folders: [at('gone'), at('papers')] });
  expect(readSettings(home).download_folder).toBe('papers');
});
