import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { pair, startBotApi } from '../support/bot-api.js';
import { inspectScreen, useOwnersBrowser } from '../support/console.js';
import { collect, definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { startHelpdesk } from '../support/helpdesk.js';
import { page as html } from '../support/site.js';
import { atTerminal } from '../support/terminal.js';

const api = await useSite(startBotApi());
const site = await useSite(startHelpdesk());
const wbt = useWbt({ settings: { step_seconds: 3 }, env: { WBT_TELEGRAM_API: api.url } });
const owner = await useOwnersBrowser(wbt);
const { desk } = site;
const text = (name, rest) => ({ name, type: 'text', ...rest });
const supervised = (name, steps, inputs) =>
  definitionOf(name, steps, { wbt_type: 'submitting_form', wbt_automation_mode: 'supervised', inputs });
const entries = (...subjects) => ({ entries: subjects.map((subject) => ({ subject })) });
const MANY = entries(...Array.from({ length: 90 }, (_, index) => `${index} ${'long '.repeat(10)}`));
const order = (name, quantity) => wbt.run('first_order', { name, quantity });
const ended = ({ run_id }) => wbt.operate('wbt_run_status', { run_id, wait_seconds: 40 });
let agent;

beforeAll(async () => {
  const adding = [navigate(`${site.origin}/new`), fill('Subject', '{{item.subject}}'), submit('Save')];
  const rows = [{ name: 'entries', type: 'rows', inputs: [text('subject')] }];
  await wbt.import(supervised('new_many', [{ do: 'each', of: 'entries', steps: adding }], rows));
  const steps = [fill('Name', '{{name}}'), submit('Save'), fill('Quantity', '{{quantity}}'), submit('Save')];
  await wbt.import(
    supervised('first_order', [navigate(`${site.origin}/customer`), ...steps], [text('name'), text('quantity')]),
  );
  agent = await wbt.agent();
});
afterAll(() => expect([owner.faults, api.refused]).toEqual([[], []]));

async function confirm(page, name, before) {
  await page.getByRole('button', { name, exact: true }).click();
  await before?.();
  await page.getByRole('dialog').getByRole('button', { name }).click();
}

test('in the console rows are struck out, lead to their parts, and are settled and finished', async () => {
  site.reset('Alpha', 'Bravo', 'Carla', 'Delta');
  desk.trouble = { Carla: 'lose', Delta: 'refuse' };
  const steps = [
    navigate(`${site.origin}/tickets?team={{team}}`),
    collect('tickets', 'Open tickets', {
      as: 'table',
      columns: ['Subject', { find: 'Subject', name: 'link', as: 'link' }],
    }),
    { do: 'each', of: 'tickets', steps: [navigate('{{item.link}}'), submit('Close')] },
  ];
  await wbt.import(supervised('close_all', steps, [text('team')]));
  const waiting = await agent.call('wbt_executor', { wbt: 'close_all', parameters: { team: 'north' } });
  const page = await owner.open(waiting.request.id);
  await page.getByLabel('2. Bravo').uncheck();
  expect(await page.getByLabel('Team').count()).toBe(0);
  await inspectScreen(page, 'rows-approval');
  await page.getByRole('button', { name: 'Approve 3 of 4 rows' }).click();
  await page.getByRole('link', { name: 'Settle it' }).click();
  await page.getByText('The owner struck it out.').waitFor();
  await inspectScreen(page, 'rows-run');
  expect(desk.closings).toEqual(['Alpha', 'Carla']);

  desk.trouble = {};
  await page.getByRole('link', { name: /^3\. Carla/ }).click();
  await page.getByText('Row 3 of a run').waitFor();
  await confirm(page, 'It was saved', () => page.getByLabel('Then go on with what is missing').uncheck());
  await page.getByRole('heading', { name: 'Done' }).waitFor();
  await page.getByRole('link', { name: 'The whole run' }).click();
  await page.getByRole('heading', { name: 'It is half done' }).waitFor();
  expect(desk.closings).toEqual(['Alpha', 'Carla']);
  await confirm(page, 'Go on');
  await page.getByRole('heading', { name: 'Done', exact: true }).waitFor();
  expect(desk.closings).toEqual(['Alpha', 'Carla', 'Delta']);
  await expect(wbt.operate('run_go_on', { run_id: waiting.run_id })).rejects.toThrow('cannot go on');
});

test('the console shows a receipt whose picture covers a secret, and saves it as a PDF', async () => {
  const pin = 'Xk7-pin-4411';
  const box = (top, words) =>
    `<p style="position:fixed;margin:0;top:${top}px;width:400px;height:80px;background:#000">${words}</p>`;
  const form = site.serve(
    '<form method="post"><label>Subject <input name="s"></label><label>Pin <input name="p"></label><button>Save</button></form>',
    html(
      `<p role="status">Ticket <a href="/ticket?id=131">#131</a> was created.</p>${box(100, 'public')}${box(200, pin)}`,
    ),
  );
  const steps = [navigate(form.url), fill('Subject', '{{subject}}'), fill('Pin', '{{pin}}'), submit('Save')];
  const inputs = [text('subject'), text('pin', { secret: true })];
  const { run_id } = await wbt.tryOut(supervised('pinned', steps, inputs), { subject: '<b>Größe</b> & co', pin });
  const page = await owner.open();
  await page.evaluate((id) => location.assign(`#/runs/${id}`), run_id);
  const receipt = page.getByRole('region', { name: 'Receipt' });
  const isDark = await receipt.getByRole('img', { name: /The page that followed/ }).evaluate(async (image) => {
    await image.decode();
    const pen = new OffscreenCanvas(400, 300).getContext('2d');
    pen.drawImage(image, 0, 0);
    return [150, 250].map((top) => pen.getImageData(300, top, 1, 1).data[0] < 100);
  });
  expect(isDark).toEqual([true, false]);
  expect(await receipt.getByRole('link').getAttribute('href')).toBe(`${site.origin}/ticket?id=131`);
  await inspectScreen(page, 'receipt');
  const download = page.waitForEvent('download');
  await receipt.getByRole('button', { name: 'Save as PDF' }).click();
  const pdf = readFileSync(await (await download).path(), 'latin1');
  expect(pdf).toMatch(/^%PDF.*Receipt: pinned.*\/DCTDecode/s);
  const file = join(process.env.SHOTS ?? wbt.folder, 'receipt.pdf');
  expect((await wbt.cli(['runs', run_id, '--receipt', file])).stdout).toMatch(
    /Subject +<b>Größe<\/b> & co\n +Pin +\[secret\]/,
  );
  expect(readFileSync(file, 'latin1')).toMatch(/^%PDF/);
});

test('the command line strikes rows out, shows them before a yes, and settles without going on', async () => {
  site.reset();
  const first = await agent.call('wbt_executor', { wbt: 'new_many', parameters: entries('One', 'Two', 'Three') });
  await expect(wbt.json('approve', first.request.id, '--strike', '2,9')).rejects.toThrow('has no row');
  await wbt.json('approve', first.request.id, '--strike', '2-3');
  await ended(first);
  const second = await agent.call('wbt_executor', { wbt: 'new_many', parameters: entries('Four', 'Five') });
  const terminal = atTerminal(wbt, 'approve', second.request.id);
  await terminal.shows(/2\. subject = "Five".*struck out/s);
  terminal.type('1\r');
  await terminal.shows(/Write 1 row\?/);
  terminal.type('y');
  await terminal.ended();
  await ended(second);
  expect(site.subjects()).toEqual(['One', 'Five']);

  desk.trouble[7] = 'lose';
  const { run_id } = await order('Ann', '7');
  site.desk.orders.pop();
  desk.trouble = {};
  expect([(await wbt.json('settle', run_id, '--written', 'no', '--stop')).status, desk.orders]).toEqual(['failed', []]);
  expect((await wbt.json('settle', run_id, '--go-on')).status).toBe('succeeded');
  expect([desk.customers, desk.orders]).toEqual([['Ann'], [['Ann', '7']]]);
});

test("an MCP client's form has the rows and no parameters, and cannot approve more than it shows", async () => {
  site.reset();
  const forms = [];
  const asking = await wbt.agent({ capabilities: { elicitation: { form: {} } } });
  const answer = { action: 'accept', content: { Decision: 'approve', Strike: '1' } };
  asking.client.setRequestHandler('elicitation/create', ({ params }) => forms.push(params) && answer);
  await asking.finished(await asking.call('wbt_executor', { wbt: 'new_many', parameters: entries('Six', 'Seven') }));
  expect(forms[0].message).toContain('\n2. subject = "Seven"');
  expect(Object.keys(forms[0].requestedSchema.properties)).toEqual(['Strike', 'Decision', 'Note']);
  const { status, request } = await asking.call('wbt_executor', { wbt: 'new_many', parameters: MANY });
  expect([status, forms[1].message]).toEqual(['waiting', expect.stringContaining(request.url)]);
  await wbt.reject(request);
  expect(site.subjects()).toEqual(['Seven']);
});

test('Telegram strikes rows out, leads to the console for too many, and asks before it goes on', async () => {
  site.reset();
  const phone = await pair(wbt, api);
  const waiting = await agent.call('wbt_executor', { wbt: 'new_many', parameters: entries('Eight', 'Nine') });
  await phone.choose(/2\. subject = "Nine"/, 'Strike out…');
  await phone.type(/Which rows/, '2');
  await phone.choose(/write 1 row/, 'Approve');
  await phone.next(/✅ Done/);
  expect([(await ended(waiting)).status, site.subjects()]).toEqual(['succeeded', ['Eight']]);
  const { request } = await agent.call('wbt_executor', { wbt: 'new_many', parameters: MANY });
  const { buttons } = await phone.next(new RegExp(`too many.*wbt open ${request.id}`));
  expect(buttons.map((button) => button.text)).toEqual(['Reject']);

  desk.trouble[8] = 'lose';
  const doubtful = await order('Bob', '8');
  desk.orders.pop();
  desk.trouble = {};
  await phone.choose(/Outcome unknown/, 'It was not saved');
  const question = await phone.choose(/I go on with the writes that are missing/, 'I do the rest myself');
  expect([(await ended(doubtful)).status, desk.orders]).toEqual(['failed', []]);
  await phone.press(question, 'Go on with the rest');
  expect([(await ended(doubtful)).status, desk.orders]).toEqual(['succeeded', [['Bob', '8']]]);
});
