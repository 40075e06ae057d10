import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterEach, expect, test } from 'vitest';
import { definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { query } from '../support/postgres.js';
import { startSite } from '../support/site.js';
import { eventually } from '../support/wbt.js';
import { endOf } from '../support/worker-runs.js';

const FORM = `<form method="post" enctype="multipart/form-data">
  <label>Scan <input type="file" name="scan"></label><button>Save</button></form>`;

const wbt = useWbt({ settings: { step_seconds: 20, reply_seconds: 90 } });
/** While it is set, it gets the next upload, and a function that has the site read on. */
let onUpload;
const create = (serve) =>
  createServer((request, response) => {
    if (request.method !== 'POST' || !onUpload) return serve(request, response);
    const readOn = () => Promise.all([once(request, 'close').catch(() => undefined), serve(request, response)]);
    return onUpload(readOn);
  });
const site = await useSite(startSite({}, { create }));

afterEach(() => Promise.all(wbt.workers.splice(0).map((worker) => worker.stop())));

/** A run whose worker is frozen in the middle of its upload, and has lost it. */
async function frozenUpload(name, megabytes) {
  const form = site.serve(FORM);
  const inputs = [{ name: 'scan', type: 'file', description: 'The scan' }];
  await wbt.import(definitionOf(name, [navigate(form.url), fill('Scan', '{{scan}}'), submit('Save')], { inputs }));
  const worker = await wbt.startWorker('--lease', '6');
  const parameters = { scan: wbt.file('scan.txt', 'x'.repeat(megabytes * 2 ** 20)) };
  const send = async () =>
    endOf(wbt, await wbt.operate('run_start', { wbt: name, revision: 1, parameters, idempotency_key: name }));
  const begun = new Promise((tell) => {
    onUpload = tell;
  });
  const sending = send();
  const readOn = await begun;
  onUpload = undefined;
  worker.signal('SIGSTOP');
  const { run_id, status } = await sending;
  expect(status).toBe('unknown');
  return { form, worker, send, readOn, settle: () => wbt.operate('settle', { run_id, written: 'no' }) };
}

test('a frozen worker keeps its key for ten minutes, and after that finishes no upload when it wakes', async () => {
  const { form, worker, send, readOn, settle } = await frozenUpload('file_scan', 2);
  await expect(settle()).rejects.toThrow('may still be on the way');
  await query(wbt.env.WBT_DATABASE_URL, "update wbt_workers.senders set lost_at = now() - interval '10 minutes'");
  await eventually(() => settle().catch(() => undefined));
  expect((await send()).status).toBe('succeeded');
  worker.signal('SIGCONT');
  await eventually(async () => (await wbt.operate('workers', {})).workers.length > 0);
  await readOn();
  expect(form.sent()).toHaveLength(1);
});

test('a worker that wakes while the site is reading sends no more, and then its key is free', async () => {
  const { form, worker, readOn, settle } = await frozenUpload('file_large_scan', 12);
  const read = readOn();
  worker.signal('SIGCONT');
  await read;
  expect(await eventually(() => settle().catch(() => undefined))).toMatchObject({ written: 'no' });
  expect(form.sent()).toHaveLength(0);
});
