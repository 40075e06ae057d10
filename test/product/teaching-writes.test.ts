import { beforeAll, expect, test } from 'vitest';
import { click, definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { startLedger } from '../support/ledger.js';
import { page, startSite } from '../support/site.js';

const wbt = useWbt({ settings: { step_seconds: 1 } });
const site = await useSite(startSite({ 'GET /tack': page('<h1>Tack</h1>'), 'GET /stangt': page('<h1>Stängt</h1>') }));
const harbour = await useSite(startLedger());
const BOX = '<label>Boat <input id="b" name="boat"></label>';
const FORM = `<form method="post">${BOX}<button>Moor</button></form>`;
const inputs = [{ name: 'boat', type: 'text', example: 'Albatross' }];
const mooring = [fill('Boat', '{{boat}}'), submit('Moor')];
let agent;

beforeAll(async () => {
  agent = await wbt.agent();
});

const start = (name, { url }) =>
  agent.teach('start', {
    name,
    url,
    description: 'Moors.',
    wbt_type: 'submitting_form',
    wbt_automation_mode: 'autonomous',
  });

test('the teacher is told what success looked like, and publishing accepts it', async () => {
  let landing = '/tack';
  await start(
    'moor',
    site.serve(FORM, ({ redirect }) => redirect(landing)),
  );
  const { success } = await agent.teach('add_steps', { inputs, steps: mooring });
  expect(success).toMatch(/^A run counts as saved when .*Tack.*\.$/);
  expect((await agent.create('publish')).request.message).toContain(success);
  await agent.teach('publish');
  expect(await wbt.run('moor', { boat: 'Petrel' })).toMatchObject({ status: 'succeeded', verified: 'page_change' });
  landing = '/stangt';
  expect(await wbt.run('moor', { boat: 'Skua' })).toMatchObject({ status: 'unknown' });
});

test('a last step that only reaches a review page is noticed, in any language', async () => {
  const review = ({ fields }) =>
    page(
      `<h1>Granska</h1><dl><dt>Båt</dt><dd>${fields.boat}</dd></dl><form method="post" action="/klar"><button>Skicka</button></form>`,
    );
  await start('reviewed', site.serve(FORM, review));
  expect((await agent.teach('add_steps', { inputs, steps: mooring })).guidance).toMatchObject({
    code: 'review_reached',
    lacks: 'final_submit',
  });
  expect(await agent.create('publish')).toMatchObject({ ok: false, message: expect.stringContaining('review page') });
  await agent.teach('add_steps', { steps: [submit('Skicka')] });
  await agent.teach('publish');
  expect(await wbt.run('reviewed', { boat: 'Petrel' })).toMatchObject({ status: 'succeeded' });
  expect(site.posts('/klar')).toHaveLength(2);
});

test('a step that sends something unclear is held back and asked about, and a test sends nothing', async () => {
  const asks = `fetch('/berths', { method: 'POST', body: b.value })`;
  await start('asked', site.serve(`${FORM}<button onclick="${asks}">Berths</button>`));
  expect(await agent.create('add_steps', { inputs, steps: [mooring[0], click('Berths')] })).toMatchObject({
    ok: false,
    guidance: { cause: 'sends_something', moves: ['set_option', 'pick_element'] },
    next: expect.stringContaining('Does it save?'),
  });
  await agent.teach('add_steps', { inputs, steps: [mooring[0], click('Berths')], skip_submit: true });
  await agent.teach('test');
  expect(site.posts('/berths')).toEqual([]);
  await agent.teach('add_steps', { step_id: 's3', steps: [click('Berths', { writes: false })] });
  expect(site.posts('/berths')).toHaveLength(1);
});

test('a write that a page queues when it is held back is not sent by the next run', async () => {
  const queues = `<script>
    const flush = () => localStorage.outbox && fetch('/outbox', { method: 'POST', body: localStorage.outbox }).then(() => delete localStorage.outbox);
    b.onchange = () => { localStorage.outbox = b.value; flush() };
    flush();
  </script>`;
  harbour.routes['GET /moor'] = harbour.guarded(() => page(`<a href="/out">Log out</a>${FORM}${queues}`));
  await wbt.addAccount('harbour', harbour);
  await wbt.import(
    definitionOf('queued', [navigate(`${harbour.origin}/moor`), ...mooring], { inputs, account: 'harbour' }),
  );
  expect(await wbt.run('queued', { boat: 'Ghost' }, { dry_run: true })).toMatchObject({ status: 'previewed' });
  expect(await wbt.run('queued', { boat: 'Petrel' })).toMatchObject({ status: 'succeeded' });
  expect(harbour.posts('/outbox').map(({ body }) => body)).toEqual(['Petrel']);
});

test('a tool keeps the locale that its browser really had, whichever program starts the server later', async () => {
  const asked = site.serve(FORM);
  await start('local', asked);
  await agent.teach('add_steps', { inputs, steps: mooring });
  await agent.teach('publish');
  const { locale } = (await wbt.operate('export', { wbt: 'local' })).patterns;
  await wbt.stop();
  Object.assign(wbt.env, { TZ: 'Asia/Tokyo', LANG: 'de_DE.UTF-8' });
  const shows = `<script>b.form.insertAdjacentHTML('beforeend', '<input type=hidden name=seen>');
    b.form.seen.value = navigator.language + ' ' + Intl.DateTimeFormat().resolvedOptions().timeZone</script>`;
  site.routes[`GET ${asked.path}`] = page(FORM + shows);
  await wbt.run('local', { boat: 'Petrel' });
  expect(asked.sent().at(-1).seen).toBe(`${locale.language} ${locale.time_zone}`);
});

test('a tool of the first release, which has no pattern, goes by the page that its stored runs led to', async () => {
  const served = site.serve(FORM, ({ redirect }) => redirect('/tack'));
  await wbt.import(definitionOf('old', [navigate(served.url), ...mooring], { inputs }));
  const { run_id, status } = await wbt.run('old', { boat: 'Albatross' });
  expect(status).toBe('unknown');
  const checkpoint = {
    after_step_id: 's3',
    url: `${site.origin}/tack`,
    collected: {},
    message: '',
    verified: 'page_change',
  };
  await wbt.withDatabase((query) =>
    query(`update runs set status = 'succeeded', written = 'yes', lessons = null, checkpoint = $1 where id = $2`, [
      JSON.stringify(checkpoint),
      run_id,
    ]),
  );
  expect(await wbt.run('old', { boat: 'Petrel' })).toMatchObject({ status: 'succeeded', verified: 'page_change' });
});
