import { expect, test } from 'vitest';
import { definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { page, startSite } from '../support/site.js';
import { movableTimers } from '../support/timers.js';
import { eventually } from '../support/wbt.js';
import { endOf } from '../support/worker-runs.js';

// The limit is longer than a test may take. So a run ends only if it waits no more than the once that is skipped.
const REPLY_SECONDS = 600;

const timers = movableTimers();
const wbt = useWbt({ settings: { reply_seconds: REPLY_SECONDS }, env: timers.env });
const site = await useSite(startSite());
const LOOP = "const word = new XMLHttpRequest(); word.open('GET', '/looping', false); word.send(); for (;;);";
const loops = () => site.received.filter(({ path }) => path === '/looping').length;

const form = (field) => `<form method="post"><label>Note ${field}</label><button>Save</button></form>`;
const PLAIN = form('<input name="note">');
const CASES = {
  'at load': { html: `<script>${LOOP}</script>${PLAIN}` },
  'on a key': { html: form(`<input name="note" oninput="${LOOP}">`) },
  'on asking for a file': {
    html: form(`<button type="button" onclick="${LOOP}">Choose file</button>`),
    step: fill('Choose file', wbt.file('note.txt', 'Once')),
  },
  'after a write': { html: PLAIN, answer: page(`<script>${LOOP}</script>`) },
};

async function startLooping(when) {
  const { html, answer, step = fill('Note', 'Once') } = CASES[when];
  const served = site.serve(html, answer);
  const before = loops();
  const name = `loops_${before}`;
  await wbt.import(definitionOf(name, [navigate(served.url), step, submit('Save')]));
  const run = await wbt.operate('run_start', { wbt: name, revision: 1, parameters: {}, idempotency_key: name });
  await eventually(() => loops() > before);
  return { run, served };
}

test.each([
  ['at load', { status: 'failed', written: 'no' }, 0],
  ['on asking for a file', { status: 'failed', written: 'no' }, 0],
])('a page that loops %s is waited for once', async (when, end, sent) => {
  const { run, served } = await startLooping(when);
  await eventually(() => timers.isWaitingFor(REPLY_SECONDS));
  await timers.skip(REPLY_SECONDS);
  expect([await endOf(wbt, run), served.sent().length]).toMatchObject([end, sent]);
});

test.each([
  ['on a key', { status: 'cancelled', written: 'no' }, 0],
  ['after a write', { status: 'unknown', written: 'maybe' }, 1],
])('a page that loops %s does not hold up a cancel', async (when, end, sent) => {
  const { run, served } = await startLooping(when);
  await wbt.operate('wbt_run_cancel', { run_id: run.run_id });
  expect([await endOf(wbt, run), served.sent().length]).toMatchObject([end, sent]);
});
