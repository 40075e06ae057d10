import { readFileSync } from 'node:fs';
import { afterEach, beforeAll, expect, test } from 'vitest';
import { inspectScreen, useOwnersBrowser } from '../support/console.js';
import { fill, submit, useSite, useWbt } from '../support/fixtures.js';
import { HOSTILE, ROWS, STATEMENT, startOrderDesk } from '../support/order-desk.js';
import { startSite } from '../support/site.js';
import { eventually } from '../support/wbt.js';

const wbt = useWbt();
const desk = await useSite(startOrderDesk());
const elsewhere = await useSite(startSite());
const owner = await useOwnersBrowser(wbt);
let agent;
let tab;

const button = (name, within = tab) => within.getByRole('button', { name, exact: true });
const link = (name) => tab.getByRole('link', { name });
const field = (name, within = tab) => within.getByLabel(name, { exact: true });
const row = (number) => tab.getByRole('group', { name: `Lines, row ${number}` });
const shows = (text) => tab.getByText(text).first().waitFor();
const visit = (path) => tab.goto(`${wbt.server.url}/#${path}`);

async function confirm(label, verb = label) {
  await button(label).first().click();
  await button(verb, tab.getByRole('dialog')).click();
  await tab.getByRole('dialog').waitFor({ state: 'detached' });
}

async function downloaded(control) {
  const [download] = await Promise.all([tab.waitForEvent('download'), control.click()]);
  return readFileSync(await download.path());
}

/** Also that no element was made of a page's text. */
async function inspect(screen) {
  await inspectScreen(tab, screen);
  expect(await tab.locator('main b, main img[src=x]').count()).toBe(0);
}

beforeAll(async () => {
  agent = await wbt.httpAgent('helper', ['run', 'teach']);
  tab = await owner.open();
});

afterEach(() => expect(owner.faults).toEqual([]));

test('an empty console leads to importing a tool, which is read before it is published', async () => {
  await visit('/runs');
  await shows('Nothing has run yet');
  await link('See the tools').click();
  await shows('There are no tools yet');
  await inspect('tools-empty');
  await link('Import').click();
  await field('The tool’s file').setInputFiles(wbt.file('bad.json', '{ "format": 1\n "name": "x" }'));
  await shows('Line 2, column 2: a comma is missing.');
  await field('The tool’s file').setInputFiles(wbt.file('order.json', desk.order));
  await shows('Set "Reference" to Reference');
  await inspect('import');
  expect((await wbt.operate('wbt_list', {})).total).toBe(0);
  await button('Import add_order').click();
  await tab.getByRole('heading', { name: 'add_order', level: 1 }).waitFor();
  for (const definition of [desk.stock, desk.entry]) await wbt.operate('import', { definition });
});

test('a form with every type of input outlasts updates and a reload, and reaches the site once', async () => {
  await visit('/tools/add_order');
  await field('Reference').fill('TAKEN');
  await field('Price').fill('a lot');
  await field('Name', row(1)).fill('Bolt');
  await button('Run').click();
  await shows('Please correct: Price, Due, Carrier, Lines');
  expect(await field('Count', row(1)).getAttribute('aria-invalid')).toBe('true');
  await eventually(() => field('Price').evaluate((box) => box === document.activeElement));
  await inspect('tool-errors');
  expect((await wbt.operate('runs', {})).total).toBe(0);

  await field('Remark (optional)').fill('Ring twice.');
  await wbt.operate('import', { definition: { ...desk.order, description: 'Add an order for a customer.' } });
  await shows('This tool has just been changed');
  await tab.keyboard.type('\nThen wait.');
  await field('Price').fill('12.5');
  await field('Urgent').check();
  await field('Due').fill('2031-03-15');
  await field('Hour (optional)').fill('14:30');
  await field('Carrier').selectOption('Courier');
  for (const extra of ['Gift wrap', 'Tracking']) await field(extra).check();
  const drawing = 'plan '.repeat(500_000);
  const [chooser] = await Promise.all([tab.waitForEvent('filechooser'), button('Choose').click()]);
  await chooser.setFiles(wbt.file('plan.txt', drawing));
  await button('Clear').waitFor();
  await field('Count', row(1)).fill('3');
  await button('Add a row').click();
  await tab.keyboard.type('Nut');
  await field('Count', row(2)).fill('4');
  await tab.reload();

  await button('Preview').click();
  await tab.getByRole('img', { name: /filled in/ }).waitFor();
  await inspect('tool-preview');
  expect(desk.posts()).toEqual([]);
  await button('Run').click();
  await shows('Please correct: Reference');
  await shows(`Reference: It is taken ${HOSTILE}`);
  expect(await field('Reference').getAttribute('aria-invalid')).toBe('true');
  await inspect('tool-refused');

  await field('Reference').fill('A-1');
  await button('Run').dblclick();
  await shows('The site said that it was saved');
  await tab.reload();
  await button('Start a new run').waitFor();
  expect(await button('Run').count()).toBe(0);
  await inspect('tool-done');
  const [order, ...others] = desk.orders('A-1');
  expect([others.length, order.drawing === `plan.txt: ${drawing}`]).toEqual([0, true]);
  expect({ ...order, drawing: undefined }).toEqual({
    reference: 'A-1',
    remark: 'Ring twice.\r\nThen wait.',
    price: '12.5',
    urgent: 'on',
    due: '2031-03-15',
    hour: '14:30',
    carrier: 'Courier',
    extras: ['Gift wrap', 'Tracking'],
    item: ['Bolt', 'Nut'],
    count: ['3', '4'],
  });

  const { parameters } = (await wbt.operate('runs', { limit: 1 })).runs[0];
  const borrowed = await agent.call('add_order', { ...parameters, reference: 'A-2' });
  expect(borrowed).toMatchObject({ status: 'invalid_input', errors: [{ field: 'drawing' }] });
});

test('a lost reply, a reload or the same values again write nothing more, until the owner insists', async () => {
  await visit('/tools/add_entry');
  await field('Title').fill('once');
  await tab.route('**/run_start', (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await button('Run').click();
  await shows('WBT is not answering.');
  await eventually(async () => (await wbt.operate('runs', { wbt: 'add_entry', only: 'succeeded' })).total);
  await wbt.run('add_entry', { title: 'between' });
  await tab.reload();
  await button('Run').click();
  await shows('Nothing was sent now');
  expect(desk.entries('once')).toBe(1);

  await button('Start a new run').click();
  await field('Title').fill('between');
  await button('Run').click();
  await button('Send it again').waitFor();
  expect(desk.entries('between')).toBe(1);
  await confirm('Send it again');
  await shows('The site said that it was saved');
  expect(desk.entries('between')).toBe(2);
});

test("an agent's run is previewed and approved with an edit, and another is rejected with a reason", async () => {
  const lines = [{ name: 'Bolt', count: 3 }];
  const asked = { reference: 'B-1', remark: HOSTILE, due: '2031-01-02', hour: '09:00', carrier: 'Post', lines };
  const run = await agent.call('add_order', asked);
  expect(run.request.message).toContain('lines = 1 row (row 1: name = "Bolt", count = 3).');
  await visit('/');
  await link(/Approve a run: add_order/).click();
  await field('Reference').fill('B-2');
  await field('Hour (optional)').fill('');
  await field('Carrier').selectOption('Courier');
  await button('Undo the change to Carrier').click();
  await field('Count', row(1)).fill('many');
  await button('Approve').click();
  await row(1).getByText('"many" is not a number').waitFor();
  await field('Count', row(1)).fill('7');

  const other = await agent.call('add_order', { ...asked, reference: 'C-1' });
  await eventually(async () => (await tab.title()).startsWith('(2)'));
  await button('Preview').click();
  const preview = tab.getByRole('region', { name: 'The preview' });
  await preview.getByRole('img').waitFor();
  await preview.getByText('B-2', { exact: true }).waitFor();
  await inspect('approval');
  expect(desk.orders('B-2')).toEqual([]);
  expect((await agent.call('wbt_run_status', { run_id: run.run_id })).status).toBe('waiting');

  await button('Approve').dblclick();
  expect(await agent.finished(run)).toMatchObject({ status: 'succeeded' });
  expect(desk.orders('B-1')).toEqual([]);
  expect(desk.orders('B-2')).toMatchObject([{ remark: HOSTILE, hour: '', carrier: 'Post', count: ['7', ''] }]);
  await shows('The site said that it was saved');
  await inspect('approved');
  await link('See the details').click();
  await shows('Reference: from “B-1” to “B-2”');
  await inspect('run-succeeded');

  await visit('/');
  await link(/C-1/).waitFor();
  await inspect('inbox');
  await link(/C-1/).click();
  await tab.getByText('Say why not').click();
  await field('Your reason').fill('Wrong customer');
  await button('Reject').click();
  expect(await agent.finished(other)).toMatchObject({ status: 'denied', message: 'The owner said no: Wrong customer' });
  expect(desk.orders('C-1')).toEqual([]);
});

test('collected rows are shown as text, and downloaded whole as CSV and JSON, with their file', async () => {
  await visit('/tools');
  await link(/add_order/).waitFor();
  await inspect('tools');
  await field('Search the tools').fill('warehouse');
  await link(/add_order/).waitFor({ state: 'detached' });
  await tab.reload();
  await link(/read_stock/).click();
  await button('Run').click();
  await tab.getByRole('table').waitFor();
  await link('See the details').click();
  await tab.getByRole('heading', { name: 'Steps' }).waitFor();
  await tab.getByRole('cell', { name: HOSTILE }).waitFor();
  await inspect('run-data');
  await button('No').dblclick();
  await tab.getByRole('cell', { name: `Part ${ROWS}` }).waitFor();
  await field('Search the rows').fill('part 12');
  await eventually(async () => (await tab.getByRole('row').count()) === 12);

  const csv = String(await downloaded(button('CSV of parts')));
  const lines = csv.split('\r\n');
  expect(lines).toHaveLength(ROWS + 2);
  expect(lines[0]).toMatch(/^\ufeffDescription,No,warehouse,/);
  expect(lines[2]).toMatch(/^'=1\+1,2,North,/);
  expect(csv.slice(1)).toBe((await wbt.cli(['runs', tab.url().split('/').at(-1), '--csv'])).stdout);
  const { parts, warehouse } = JSON.parse(await downloaded(button('JSON of all the data')));
  expect([warehouse, parts.length, parts[0]]).toEqual(['North', ROWS, { Description: HOSTILE, No: 1 }]);
  expect((await downloaded(button('statement.txt'))).equals(STATEMENT)).toBe(true);
});

test('an unknown is checked again, and another is settled by hand', async () => {
  const definition = { ...desk.entry, name: 'add_checked', verify: desk.readBack };
  const lost = await wbt.tryOut(definition, { title: 'lost 1' });
  await visit('/');
  await link(/add_checked/).waitFor();
  await eventually(async () => (await tab.title()).startsWith('(1)'));
  await inspect('inbox-doubt');
  await link(/add_checked/).click();
  await button('Check again').click();
  await shows('WBT still cannot tell');
  await inspect('run-unknown');
  desk.listed.push('lost 1');
  await button('Check again').click();
  await shows('WBT looked the record up on the site afterwards');
  expect(await wbt.operate('run_record', { run_id: lost.run_id })).toMatchObject({ status: 'succeeded' });

  const { run_id } = await wbt.run('add_entry', { title: 'lost 2' });
  await visit(`/runs/${run_id}`);
  await shows('WBT cannot look this one up');
  await confirm('It was not saved');
  await shows('Nothing was saved, on your word.');
  expect(await wbt.operate('run_record', { run_id })).toMatchObject({ status: 'failed', written: 'no' });
  expect([desk.entries('lost 1'), desk.entries('lost 2')]).toEqual([1, 1]);
});

test('a run can be stopped; a healed one says what changed, and a broken one leads to its repair', async () => {
  let release;
  desk.gate = new Promise((resolve) => {
    release = resolve;
  });
  await visit('/tools/add_entry');
  await button('Start a new run').click();
  await field('Title').fill('stopped');
  await button('Run').click();
  await link('Watch it').waitFor();
  await confirm('Stop the run');
  await shows('It was stopped');
  release();
  expect(desk.entries('stopped')).toBe(0);

  const taught = desk.entryForm;
  desk.entryForm = taught.replace('Title ', 'Heading ');
  const healed = await wbt.run('add_entry', { title: 'healed' });
  await visit(`/runs/${healed.run_id}`);
  await shows('“Title” is now “Heading”');
  await inspect('run-healed');

  desk.entryForm = '<h1>The day book has moved</h1>';
  const broken = await wbt.run('add_entry', { title: 'broken' });
  desk.entryForm = taught;
  await visit(`/runs/${broken.run_id}`);
  expect(await link('Repair this step').getAttribute('href')).toBe(`#/teach/repair/${broken.run_id}`);
  await shows('Not reached');
  await inspect('run-broken');
  await button('Start a new run from this one').click();
  expect(await field('Title').inputValue()).toBe('broken');
  await eventually(async () => (await link('Repair it').getAttribute('href')).endsWith(broken.run_id));
});

test('a tool is read, made supervised, taken back, pinned, exported and removed', async () => {
  await visit('/tools/add_order?tab=about');
  await shows('Set "Count" to This row: Count');
  await inspect('tool-steps');
  expect(await link('Edit').getAttribute('href')).toBe('#/teach/edit/add_order');

  await visit('/tools/add_entry?tab=manage');
  await confirm('Make it supervised');
  await button('Pin').click();
  await button('Unpin').waitFor();
  await inspect('tool-manage');
  expect(await agent.call('wbt_get', { wbt: 'add_entry' })).toMatchObject({
    wbt_automation_mode: 'supervised',
    pinned: true,
    health: { status: 'needs_repair' },
  });
  const exported = JSON.parse(await downloaded(button('Export')));
  expect(exported).toEqual(await wbt.operate('export', { wbt: 'add_entry' }));

  const [open, title] = exported.pages[0].steps;
  const steps = [open, { ...title, field_type: 'text_box' }, submit('Keep')];
  await wbt.operate('import', { definition: { ...exported, learnt: undefined, pages: [{ name: 'Page', steps }] } });
  await link('Revisions').click();
  const latest = tab.getByRole('region', { name: 'Revision 3' }).getByRole('paragraph');
  await latest.nth(3).waitFor();
  expect((await latest.allTextContents()).slice(1)).toEqual([
    'AdjustedSet "Title" to Title',
    'RemovedSubmit with "Save"',
    'AddedSubmit with "Keep"',
  ]);
  await inspect('tool-revisions');
  await confirm('Go back to this', 'Go back');
  expect((await wbt.operate('export', { wbt: 'add_entry' })).pages).toEqual(exported.pages);

  expect(await wbt.json('mode', 'add_checked', 'supervised')).toMatchObject({ revision: 2 });
  await visit('/tools/add_checked?tab=manage');
  await shows('Mode: supervised');
  await confirm('Remove');
  await link(/add_order/).waitFor();
  expect((await agent.call('wbt_get', { wbt: 'add_checked' })).error).toBe('not_found');
  await visit('/tools/add_checked');
  await shows('There is no tool of this name');
});

test("an agent's wishes to visit, borrow an account, publish and restore are read in sentences", async () => {
  const about = { name: 'visit', description: 'Look.', wbt_type: 'getting_data', wbt_automation_mode: 'autonomous' };
  await visit(`/requests/${(await agent.create('start', { ...about, url: elsewhere.origin })).request.id}`);
  await shows('Who asks');
  await inspect('request-origin');
  await button('Reject').click();
  await shows('Rejected');

  await wbt.operate('account_add', { name: 'desk', url: `${desk.origin}/entry`, by_hand: true });
  const borrowing = await agent.create('start', { ...about, url: `${desk.origin}/stock`, account: 'desk' });
  await visit(`/requests/${borrowing.request.id}`);
  await shows('signed in as you');
  await inspect('request-grant');

  await agent.teach('edit', { wbt: 'add_entry' });
  await agent.teach('add_steps', { step_id: 's2', steps: [fill('Title', 'Fixed words')], skip_submit: true });
  await agent.teach('set', { wbt_automation_mode: 'autonomous' });
  await visit(`/requests/${(await agent.create('publish')).request.id}`);
  await shows('AddedSet "Title" to "Fixed words"');
  await shows('Autonomous. Assistants run it without asking you.');
  await tab.getByText(desk.origin, { exact: true }).waitFor();
  await inspect('request-publish');
  await button('Approve').click();
  await shows('Approved');
  expect((await agent.call('wbt_get', { wbt: 'add_entry' })).inputs).toEqual([]);

  const { request } = await agent.call('wbt_manage', { action: 'revert', wbt: 'add_entry', revision: 1 });
  await visit(`/requests/${request.id}`);
  await shows('wants to go back to revision 1 of add_entry');
  await shows('RemovedSet "Title" to "Fixed words"');
  await inspect('request-restore');
});

test('runs are filtered and paged, and a problem takes notes', async () => {
  const { problem_id } = await agent.call('wbt_problem', { action: 'open', text: `Order bolts ${HOSTILE}` });
  for (let number = 1; number <= 21; number += 1)
    await agent.call('wbt_executor', { wbt: 'add_order', parameters: { reference: `Z-${number}` }, problem_id });
  await visit('/runs');
  await field('Search by tool, client or value').fill('z-');
  await shows('1–20 of 21');
  await button('Next').click();
  await tab.reload();
  await shows('21–21 of 21');
  await link(/Z-1 /).waitFor();
  await button('Done').click();
  await shows('No run matches');
  await visit('/runs?page=2');
  await link(/read_stock/).waitFor();
  await inspect('runs');

  await link('Problems').click();
  await button('Open').click();
  await link(/Order bolts/).waitFor();
  await inspect('problems');
  expect((await wbt.json('problems', '--open', '--limit', '1'))[0].problem_id).toBe(problem_id);
  await link(/Order bolts/).click();
  await field('A note').fill('Ask for the date.');
  await agent.call('wbt_problem', { action: 'note', problem_id, text: 'The date is missing.' });
  await shows('The date is missing.');
  await button('Add the note').dblclick();
  await shows('You added a note');
  await field('A note').fill('Ordered by phone.');
  await button('Resolve with this note').click();
  await shows('You marked the problem as resolved');
  await inspect('problem');
  const { events, solution_summary } = await agent.call('wbt_problem', { action: 'get', problem_id });
  const notes = events.filter(({ kind }) => kind === 'note').map(({ text }) => text);
  expect([notes, solution_summary]).toEqual([['The date is missing.', 'Ask for the date.'], 'Ordered by phone.']);
});
