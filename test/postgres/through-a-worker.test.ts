import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { liveView, useOwnersBrowser } from '../support/console.js';
import { collect, definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { CREDENTIALS, codeForm, puzzle, startGatehouse } from '../support/gatehouse.js';
import { page, startSite } from '../support/site.js';
import { eventually } from '../support/wbt.js';
import { endOf } from '../support/worker-runs.js';

// One case of each kind that has to cross from a worker to the server. The suite "on-workers" has them all.

const wbt = useWbt();
const worker = await wbt.startWorker();
const owner = await useOwnersBrowser(wbt);
const site = await useSite(startSite());
const gate = await useSite(
  startGatehouse((own) => ({ 'POST /in': page(codeForm()), 'POST /code': (request) => own.admit(request) })),
);

const noteForm = (more) =>
  `<form method="post"><label>Note <input name="note"></label>${more}<button>Save</button></form>`;
const addNote = (url) => definitionOf('add_note', [navigate(url), fill('Note', 'Hello'), submit('Save')]);
const wasOnTheWorker = ({ run_id }) => eventually(() => worker.runIds().includes(run_id));

test("a refusal comes back in the site's words", async () => {
  const { url, sent } = site.serve(noteForm(''), ({ reply }) =>
    reply(422, page(noteForm('<i class="error">Too short</i>'))),
  );
  const run = await wbt.tryOut(addNote(url));
  expect(run).toMatchObject({ status: 'validation_error', written: 'no', errors: [{ message: 'Too short' }] });
  expect(sent()).toEqual([{ note: 'Hello' }]);
  await wasOnTheWorker(run);
});

test("a download arrives in the server's home", async () => {
  site.routes['GET /list.csv'] = ({ reply }) => reply(200, 'a,b', { 'content-type': 'text/csv' });
  const steps = [
    navigate(site.serve('<a href="/list.csv">Get</a>').url),
    { do: 'download', name: 'file', target: 'Get' },
  ];
  const run = await wbt.tryOut(definitionOf('get_file', steps));
  expect([run.data.file.path.startsWith(wbt.home), readFileSync(run.data.file.path, 'utf8')]).toEqual([true, 'a,b']);
  await wasOnTheWorker(run);
});

test('a puzzle is solved through the live view', async () => {
  const { url, sent } = site.serve(noteForm(puzzle('')));
  const run = await wbt.tryOut(addNote(url));
  const view = await liveView(await owner.open(run.request.id));
  for (const left of [100, 200, 300]) {
    await view.shows(left + 10, 610, [200, 0, 0]);
    await view.click(left + 40, 640);
  }
  expect((await endOf(wbt, run)).status).toBe('succeeded');
  expect(sent()).toEqual([{ note: 'Hello', 'captcha-response': 'caught' }]);
  await wasOnTheWorker(run);
  await owner.closeTabs();
});

test('a run that waits for a code outlives its server, and the next one passes the code on', async () => {
  await wbt.addAccount('gate', { url: gate.url, ...CREDENTIALS });
  const run = await wbt.tryOut(definitionOf('who', [navigate(gate.url), collect('user', 'User')], { account: 'gate' }));
  await wbt.crash();
  await wbt.operate('wbt_answer', { request_id: run.request.id, code: '123456' });
  expect(await endOf(wbt, run)).toMatchObject({ status: 'succeeded', data: { user: 'Ada' } });
  expect(gate.sent('/code')).toEqual([{ code: '123456' }]);
});
