import { afterEach, describe, expect, test } from 'vitest';
import { OPERATIONS } from '../../dist/operations/list.js';
import { agentIn } from '../support/browser-agent.js';
import { inspectScreen, useOwnersBrowser } from '../support/console.js';
import { collect, definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { startFlights } from '../support/flights.js';
import { eventually } from '../support/wbt.js';

const wbt = useWbt();
const flights = await useSite(startFlights());
const owner = await useOwnersBrowser(wbt);
const form = flights.serve(
  '<p>Seats: 4</p><form method="post"><label>Note <input name="note"></label><button>Save</button></form>',
);
await wbt.import(definitionOf('seats', [navigate(form.url), collect('seats', 'Seats')]));
await wbt.import(
  definitionOf('add_note', [navigate(form.url), fill('Note', '{{note}}'), submit('Save')], {
    wbt_automation_mode: 'supervised',
    inputs: [{ name: 'note', type: 'text' }],
  }),
);

afterEach(async () => {
  await owner.closeTabs();
  expect(owner.faults.splice(0)).toEqual([]);
});

async function opened() {
  const page = await owner.open();
  const agent = agentIn(page);
  await agent.call('getCurrentPage');
  return { page, agent };
}

describe("the console's own tools", () => {
  test('are those of MCP with the same schemas and truthful annotations, and two for the page', async () => {
    const { agent } = await opened();
    const { tools } = await (await wbt.agent()).client.listTools();
    const offered = await eventually(async () => (await agent.tools()).length >= tools.length + 2 && agent.tools());
    expect(offered.map(({ name }) => name).sort()).toEqual(
      [...tools.map(({ name }) => name), 'getCurrentPage', 'navigate'].sort(),
    );
    for (const { name, inputSchema, annotations } of tools) {
      const hints = { readOnlyHint: annotations.readOnlyHint, consequentialHint: annotations.destructiveHint };
      expect(offered.find((tool) => tool.name === name)).toMatchObject({ inputSchema, annotations: hints });
    }
  });

  test("act with an agent's rights, and what they change shows at once", async () => {
    const { page, agent } = await opened();
    expect((await agent.call('seats')).data).toEqual({ seats: '4' });
    const waiting = await agent.call('add_note', { note: 'From the browser' });
    expect(waiting).toMatchObject({ status: 'waiting', request: { client: 'webmcp' } });
    await page.getByText('From the browser').waitFor();
    const refusal = await agent.call('wbt_answer', { request_id: waiting.request.id, decision: 'approve' });
    expect(refusal).toMatchObject({ isError: true, error: 'forbidden' });
    expect((await wbt.cli(['token', 'rights', 'webmcp', 'run,answer'])).code).toBe(1);
    expect(form.sent()).toEqual([]);

    const reached = await page.evaluate(
      (names) =>
        Promise.all(
          names.map(async (name) => {
            const headers = { authorization: `Bearer ${localStorage.getItem('wbt.token')}` };
            return (await (await fetch(`/api/webmcp/tools/${name}`, { method: 'POST', headers, body: '{}' })).json())
              .error;
          }),
        ),
      OPERATIONS.filter(({ who }) => who === 'owner').map(({ name }) => name),
    );
    expect(new Set(reached)).toEqual(new Set(['not_found']));
    await wbt.reject(waiting.request);
  });

  test('say where the person is, and lead only to pages of the console', async () => {
    const { page, agent } = await opened();
    expect(await agent.call('navigate', { path: '/tools/seats' })).toEqual({
      path: '/tools/seats',
      section: 'Tools',
      wbt: 'seats',
    });
    await page.getByRole('heading', { level: 1, name: 'seats' }).waitFor();
    for (const path of [
      flights.origin,
      '//example.com',
      'javascript:alert(1)',
      '/nowhere',
      '/?login=abc',
      '/api/tools',
      7,
    ])
      expect([path, (await agent.call('navigate', { path })).isError]).toEqual([path, true]);
    expect((await agent.call('getCurrentPage')).wbt).toBe('seats');
  });

  test('follow publishing and removal, lose one tool to a refusal, and go at sign-out', async () => {
    const { page, agent } = await opened();
    await page.evaluate(() =>
      document.modelContext.registerTool({ name: 'clash', description: 'Was first', execute: () => 1 }),
    );
    for (const name of ['clash', 'later'])
      await wbt.import(definitionOf(name, [navigate(form.url), collect('seats', 'Seats')]));
    expect((await agent.call('later')).status).toBe('succeeded');
    await wbt.operate('remove', { wbt: 'later' });
    await eventually(async () => !(await agent.names()).includes('later'));
    await page.getByRole('button', { name: 'Sign out' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Sign out' }).click();
    await eventually(async () => String(await agent.names()) === 'clash');
  });

  test('go when the browser is signed out from elsewhere', async () => {
    const { agent } = await opened();
    await wbt.json('open', '--sign-out');
    await eventually(async () => (await agent.names()).length === 0);
  });

  test.each([
    ['has it on navigator', true],
    ['has no WebMCP', false],
  ])('in a browser that %s, the console works', async (_kind, isOlder) => {
    const page = await owner.signedOut();
    await page.addInitScript((isMoved) => {
      window.native = document.modelContext;
      delete Document.prototype.modelContext;
      if (isMoved) navigator.modelContext = window.native;
    }, isOlder);
    await page.goto((await wbt.operate('console_link', {})).url);
    await page.getByRole('link', { name: 'Tools', exact: true }).click();
    await page.getByText('The chore seats.').waitFor();
    await eventually(
      async () => (await page.evaluate(async () => (await window.native.getTools()).length)) > 0 === isOlder,
    );
  });
});

test('a site is shared, a booking always allowed, and both taken back, in the console', async () => {
  const page = await owner.open();
  const agent = await wbt.agent();
  const book = (passenger) =>
    agent.call('wbt_call_site_tool', {
      site: flights.origin,
      tool: 'bookFlight',
      input: { flight: 'RO391', passenger },
    });
  const confirm = (name) => page.getByRole('dialog').getByRole('button', { name, exact: true }).click();
  const toSites = () => page.goto(`${wbt.server.url}/#/settings/sites`);
  await toSites();
  await page.getByRole('button', { name: 'Share a site' }).click();
  await page.getByLabel('The page that offers the tools').fill(flights.origin);
  await page.getByLabel('All clients').uncheck();
  await page.getByLabel('Assistants on this computer').check();
  await inspectScreen(page, 'share-form');
  await confirm('Share');
  await page.getByText('Shared with: Assistants on this computer').waitFor();

  const waiting = await book('<b>Ana</b>');
  await page.goto(waiting.request.url);
  await page.getByText('"passenger": "<b>Ana</b>"').waitFor();
  await inspectScreen(page, 'site-tool-request');
  await page.getByRole('button', { name: 'Always allow' }).click();
  await confirm('Always allow');
  expect((await agent.finished(waiting)).status).toBe('succeeded');
  expect((await book('Bea')).status).toBe('succeeded');
  await page.goto(`${wbt.server.url}/#/runs/${waiting.run_id}`);
  await page.getByText('You allowed this tool always').waitFor();
  await inspectScreen(page, 'site-tool-run');

  await toSites();
  await page.getByText('Its tools').click();
  await page.getByText('Search for flights between two airports').waitFor();
  await inspectScreen(page, 'shared-sites');
  await page.getByRole('button', { name: 'Ask again for bookFlight' }).click();
  await confirm('Ask again');
  await page.getByText('Always allowed').waitFor({ state: 'detached' });
  const second = await book('Cleo');
  await page.getByRole('button', { name: 'Stop sharing' }).click();
  await confirm('Stop sharing');
  expect((await agent.finished(second)).status).toBe('cancelled');
  expect(flights.posts('/book').map(({ fields }) => fields.passenger)).toEqual(['<b>Ana</b>', 'Bea']);
});
