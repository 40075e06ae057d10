import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { decrypted, linesOf, withPassphrase } from '../support/backups.js';
import { collect, definitionOf, fill, navigate, useSite, useWbt } from '../support/fixtures.js';
import { box, form, SAVE, text } from '../support/forms.js';
import { filesHolding, holds } from '../support/leaks.js';
import { page, startSite } from '../support/site.js';

const wbt = useWbt();
const site = await useSite(startSite());
const FORM = form(box('Name', 'name') + box('New key', 'key', 'type="password" required'));
const echoing = () =>
  site.serve(FORM, ({ fields }) => page(`<p role="status">Saved. The key of ${fields.name} is ${fields.key}.</p>`));
const canary = (number) => `Canary-${number}-tulip!`;
const keysIn = (served) => served.sent().map(({ key }) => key);

async function expectNowhere(said, secrets) {
  const { runs } = await wbt.operate('runs', {});
  const records = await Promise.all(runs.map(({ run_id }) => wbt.operate('run_record', { run_id })));
  const backup = `${crypto.randomUUID()}.wbt`;
  await withPassphrase(wbt, ['backup', backup]);
  const all = JSON.stringify([said, records, await wbt.operate('schedule_list', {})]);
  expect([holds(Buffer.from(all), secrets), all.includes('wbt-sealed')]).toEqual([false, false]);
  expect(holds(Buffer.from(JSON.stringify(linesOf(await decrypted(join(wbt.folder, backup))))), secrets)).toBe(false);
  expect(holds(readFileSync(join(wbt.home, 'server.log')), secrets)).toBe(false);
}

test('a password box is proposed and taught, and its values reach the site alone', async () => {
  const served = echoing();
  const agent = await wbt.agent();
  const chore = { description: 'Add a user.', wbt_type: 'submitting_form', wbt_automation_mode: 'supervised' };
  await agent.teach('start', { ...chore, name: 'add_user', url: served.url });
  const { inputs, steps } = (await agent.teach('look')).proposal;
  expect(inputs[1]).toMatchObject({ name: 'new_key', secret: true });
  // An agent need not pass the mark on.
  const given = [
    { ...inputs[0], example: 'Ann' },
    { name: 'new_key', type: 'text', example: canary(1) },
  ];
  const said = [await agent.teach('add_steps', { inputs: given, steps: steps.slice(0, 2) })];
  said.push(
    await agent.teach('add_steps', { steps: steps.slice(2) }),
    await agent.teach('status'),
    await agent.teach('publish'),
  );

  const waiting = await agent.call('add_user', { name: 'Ben', new_key: canary(2) });
  expect(waiting.request.parameters).toEqual({ name: 'Ben', new_key: '[secret]' });
  await wbt.operate('secret_rotate', {});
  await wbt.stop();
  await wbt.approve(waiting.request, { name: 'Bea', new_key: '[secret]' });
  said.push(waiting, await agent.finished(waiting), await wbt.json('export', 'add_user'));
  expect(await agent.call('add_user', { name: 'Ben', new_key: canary(2) })).toMatchObject({ repeated: true });
  expect((await wbt.run('add_user', { name: 'Cy', new_key: '[secret]' })).status).toBe('invalid_input');

  const { preview } = await wbt.run('add_user', { name: 'Cy', new_key: canary(3) }, { dry_run: true });
  expect(preview[1]).toEqual({ field: 'New key', value: '[secret]', from: 'tool' });
  said.push(await wbt.cli(['run', 'add_user', '--each', wbt.file('users.csv', `name,new_key\nDi,${canary(4)}\n`)]));
  said.push(readFileSync(join(wbt.folder, 'users.results.csv'), 'utf8'));
  const { parameters } = await wbt.operate('schedule_add', {
    wbt: 'add_user',
    cron: '0 0 1 1 *',
    parameters: { name: 'Ed', new_key: canary(5) },
  });
  said.push(await wbt.operate('schedule_edit', { schedule: 'add_user', parameters: { ...parameters, name: 'Eve' } }));

  expect(keysIn(served)).toEqual([1, 2, 4].map(canary));
  const secrets = [1, 2, 3, 4, 5].map(canary);
  await expectNowhere(said, secrets);
  await wbt.stop();
  expect(filesHolding(wbt.home, secrets)).toEqual([]);
});

test('an input that no definition marks is sealed once it has met a password box, in what was stored before too', async () => {
  const served = echoing();
  const steps = [navigate(served.url), fill('Name', '{{name}}'), fill('New key', '{{key}}'), SAVE];
  await wbt.import(definitionOf('unmarked', steps, { ...text('name', 'key'), wbt_automation_mode: 'supervised' }));
  await wbt.operate('schedule_add', { wbt: 'unmarked', cron: '0 0 1 1 *', parameters: { name: 'Ed', key: canary(6) } });
  const agent = await wbt.agent();
  const asked = [];
  for (const number of [7, 8])
    asked.push(await agent.call('unmarked', { name: `User ${number}`, key: canary(number) }));
  const said = [];
  for (const waiting of asked) said.push(await wbt.approve(waiting.request).then(() => agent.finished(waiting)));
  expect(await agent.call('unmarked', { name: 'User 8', key: canary(8) })).toMatchObject({ repeated: true });
  said.push(await agent.call('unmarked', { name: 'Later', key: canary(9) }));
  expect(keysIn(served)).toEqual([7, 8].map(canary));
  await expectNowhere(said, [6, 7, 8, 9].map(canary));
});

test('a picture of a page that repeats it is the same for any value', async () => {
  const mirror = site.serve(
    form(`${box('New key', 'key', 'type="password" oninput="shown.textContent = value"')}<p id="shown"></p>`),
  );
  await wbt.import(definitionOf('mirror', [navigate(mirror.url), fill('New key', '{{key}}'), SAVE], text('key')));
  const pictures = [];
  for (const key of [canary(1), canary(2)]) {
    await wbt.cli(['run', 'mirror', '--set', `key=${key}`, '--dry-run', '--screenshot', 'mirror.jpg']);
    pictures.push(readFileSync(join(wbt.folder, 'mirror.jpg')));
  }
  expect(pictures[0].equals(pictures[1])).toBe(true);
});

test('a password that is a word of the site changes no verdict, and no mask gives it away', async () => {
  const TOTP_KEY = 'JBSWY3DPEHPK3PXPJBSWY3DP';
  const COOKIE = 'q8Zk31xWv0Tn57LbY2mR9cHd';
  const printed = TOTP_KEY.toLowerCase().match(/.{4}/g);
  const signIn =
    '<h1>Sign in</h1><form method="post"><label>User <input name="user"></label><label>Password <input type="password" name="password"></label><button>Sign in</button></form>';
  const inside =
    (body) =>
    ({ headers, redirect }) =>
      headers.cookie?.includes(COOKIE) ? page(`<a href="/out">Sign out</a>${body}`) : redirect('/login');
  Object.assign(site.routes, {
    'GET /login': page(signIn),
    'POST /login': ({ redirect }) => redirect('/admin/', { 'set-cookie': `u=${COOKIE}; Path=/` }),
    'GET /admin/': inside(
      `<h1>Site administration</h1><a href="/admin/add">Add</a><p>Key: ${printed.join(' ')}</p><p>Visitor: ${COOKIE}</p>`,
    ),
    'GET /admin/add': inside(form(box('Note', 'note'))),
    'POST /admin/add': ({ redirect }) => redirect('/admin/'),
  });
  await wbt.addAccount('office', {
    url: `${site.origin}/login`,
    username: 'ann',
    password: 'admin',
    totp_secret: TOTP_KEY,
  });
  const reading = [collect('key', 'Key'), collect('visitor', 'Visitor'), collect('link', 'Add', { as: 'link' })];
  const steps = [
    navigate(`${site.origin}/admin/`),
    ...reading,
    navigate('{{link}}'),
    fill('Note', 'Hello'),
    { ...SAVE, expect: { url: '/admin/' } },
  ];
  const result = await wbt.tryOut(definitionOf('note', steps, { account: 'office' }));
  expect(result, result.message).toMatchObject({
    status: 'succeeded',
    data: { key: '[secret]', visitor: '[secret]', link: `${site.origin}/admin/add` },
  });
  expect(site.posts('/admin/add').map(({ fields }) => fields)).toEqual([{ note: 'Hello' }]);
  await expectNowhere(result, [printed.join(' '), COOKIE]);

  const pictureOf = async (shown) => {
    site.routes['GET /admin/shown'] = inside(`<p style="height: 2em">${shown}</p>`);
    const { run_id } = await wbt.tryOut(
      definitionOf('picture', [navigate(`${site.origin}/admin/shown`), collect('x', 'Missing')], { account: 'office' }),
    );
    await wbt.cli(['runs', run_id, '--screenshot', 'shown.jpg']);
    return readFileSync(join(wbt.folder, 'shown.jpg'));
  };
  const blank = await pictureOf('');
  expect((await pictureOf(`${printed.map((group) => `<b>${group}</b>`).join('')}`)).equals(blank)).toBe(true);
  expect((await pictureOf(COOKIE)).equals(blank)).toBe(true);
});
