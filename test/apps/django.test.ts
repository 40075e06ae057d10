import { readFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, describe, expect, inject, test } from 'vitest';
import { packageFile } from '../../dist/base/installation.js';
import { agentIn } from '../support/browser-agent.js';
import { useOwnersBrowser } from '../support/console.js';
import { useChromeWithExtension } from '../support/extension.js';
import { click, collect, definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { startFlights } from '../support/flights.js';
import { demonstrated, reachableBrowser, stepsIn } from '../support/person.js';
import { Pupil } from '../support/pupil.js';
import { eventually } from '../support/wbt.js';
import { launcher } from './real-app.js';

const django = launcher('django');
const isInFull = inject('isInFull');

function ordersNamed(reference) {
  return django('state').new_orders.filter((order) => order.reference === reference);
}

let site;
beforeAll(() => {
  site = django('up', process.env.DJANGO_VARIANT ?? '3.2');
});
afterAll(() => django('down'));

describe('taught through an MCP client', async () => {
  const wbt = useWbt({ settings: { step_seconds: 10 } });
  const owner = await useOwnersBrowser(wbt);
  const flights = await useSite(startFlights());
  let agent;

  test('"add an order" is taught, signing in on the way', async () => {
    agent = await wbt.agent();
    const chore = {
      name: 'add_order',
      description: 'Add an order.',
      wbt_type: 'submitting_form',
      wbt_automation_mode: 'autonomous',
    };
    expect((await agent.teach('start', { ...chore, url: site.url })).next).toContain('sign_in');
    const asked = await agent.create('sign_in', { account: 'office' });
    expect(asked.request.kind).toBe('secret');
    await wbt.setSecrets('office', { username: site.username, password: site.password });
    await agent.teach('sign_in', { account: 'office' });
    await agent.teach('add_steps', { steps: [click('Orders'), click('Add order')] });

    const looked = await agent.teach('look');
    expect(JSON.stringify(looked).length).toBeLessThan(5000);
    expect(looked.page.fields).toContainEqual(
      expect.objectContaining({ label: 'Customer', type: 'dropdown', required: true }),
    );
    const examples = {
      reference: 'ORD-9001',
      customer: 'Maple Books',
      due_date: '2031-03-15',
      quantity: 12,
      urgent: true,
    };
    const inputs = looked.proposal.inputs
      .filter(({ name }) => name in examples)
      .map((input) => ({ ...input, example: examples[input.name] }));
    const fills = looked.proposal.steps.filter(({ value }) => value?.slice(2, -2) in examples);
    await agent.teach('add_steps', { inputs, steps: fills.filter(({ target }) => target !== 'Quantity') });

    const refused = await agent.create('add_steps', { steps: [submit('Save')] });
    expect(refused).toMatchObject({ ok: false, errors: [{ field: 'Quantity', message: 'This field is required.' }] });
    const sent = await agent.teach('add_steps', {
      steps: [fill('Quantity', '{{quantity}}'), looked.proposal.steps.at(-1)],
    });
    expect(sent.checks.at(-1).seen).toContain('was added successfully');
    await agent.teach('set', { verify: sent.proposal.verify });
    expect((await agent.teach('publish')).next).toContain('Run add_order with reference "ORD-9001"');
    expect(ordersNamed('ORD-9001')).toMatchObject([
      { customer: 'Maple Books', due: '2031-03-15', quantity: 12, urgent: 1 },
    ]);
  });

  test('"read an order\'s status" is taught on the same account', async () => {
    const chore = {
      name: 'order_status',
      description: "Read an order's status.",
      wbt_type: 'getting_data',
      wbt_automation_mode: 'autonomous',
    };
    await agent.teach('start', { ...chore, url: site.url, account: 'office' });
    const taught = await agent.teach('add_steps', {
      inputs: [{ name: 'reference', type: 'text', identity: true, example: 'ORD-0003' }],
      steps: [
        click('Orders'),
        fill('Search', '{{reference}}'),
        { do: 'press', key: 'Enter' },
        click({ row: '{{reference}}' }),
        collect('status', 'Status'),
      ],
    });
    expect(taught.checks.at(-1).seen).toBe('status is "Packed".');
    await agent.teach('publish');
  });

  test('after a restart both run with new values, and the site has them once', async () => {
    await wbt.stop();
    const order = { reference: 'ORD-9002', customer: 'Elm Cycles', due_date: '2032-11-02', quantity: 7, urgent: false };
    expect(await agent.call('add_order', order)).toMatchObject({
      status: 'succeeded',
      written: 'yes',
      verified: 'read_back',
    });
    expect(await agent.call('add_order', order)).toMatchObject({ status: 'succeeded', repeated: true });
    expect(await agent.call('order_status', { reference: 'ORD-0005' })).toMatchObject({
      status: 'succeeded',
      data: { status: 'Shipped' },
    });
    expect(await agent.call('order_status', { reference: 'ORD-9002' })).toMatchObject({ data: { status: 'Open' } });
    expect(await agent.call('order_status', { reference: 'ORD-000' })).toMatchObject({
      status: 'not_found',
      isError: true,
    });

    const { totals, new_orders } = django('state');
    expect(totals[0].orders).toBe(252);
    expect(new_orders[1]).toMatchObject({
      reference: 'ORD-9002',
      customer: 'Elm Cycles',
      due: '2032-11-02',
      quantity: 7,
      urgent: 0,
    });
  });

  test("a script in the console chains a WBT that calls a site's tool with both, and signing out leaves it no tools", async () => {
    const input = { flight: '{{flight}}', passenger: 'Elm Cycles' };
    await wbt.import(
      definitionOf(
        'book_flight',
        [navigate(flights.origin), { do: 'call', tool: 'bookFlight', input, name: 'ticket' }],
        {
          wbt_type: 'submitting_form',
          inputs: [{ name: 'flight', type: 'text' }],
        },
      ),
    );
    const page = await owner.open();
    const script = agentIn(page);
    const { booking, passenger } = (await script.call('book_flight', { flight: 'RO391' })).data.ticket;
    const order = {
      reference: `ORD-${booking}`,
      customer: passenger,
      due_date: '2031-06-15',
      quantity: 1,
      urgent: false,
    };
    expect(await script.call('add_order', order)).toMatchObject({ status: 'succeeded', verified: 'read_back' });
    const { data } = await script.call('order_status', { reference: order.reference });
    expect(flights.bookings('Elm Cycles')).toHaveLength(1);
    expect(ordersNamed('ORD-PNR1')).toMatchObject([{ customer: 'Elm Cycles', status: data.status.toLowerCase() }]);

    await page.getByRole('button', { name: 'Sign out' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Sign out' }).click();
    await eventually(async () => (await script.names()).length === 0);
  });
});

describe('written by hand, through the command line', () => {
  const wbt = useWbt({ settings: { step_seconds: 10 } });
  const run = (name, parameters) =>
    wbt.json('run', name, ...Object.entries(parameters).flatMap((pair) => ['--set', pair.join('=')]));

  test('the example definitions are imported, and run after a restart', async () => {
    await wbt.addAccount('office', site);
    for (const name of ['add_order', 'order_status'])
      await wbt.json('import', packageFile(`examples/${name}.json`), '--yes');
    await wbt.stop();

    const order = { reference: 'ORD-9100', customer: 'Willow Garden', due: '2031-01-31', quantity: 3, urgent: 'yes' };
    expect(await run('add_order', order)).toMatchObject({ status: 'succeeded', verified: 'read_back' });
    expect(ordersNamed('ORD-9100')).toMatchObject([{ ...order, urgent: 1 }]);
    expect((await run('order_status', { reference: 'ORD-9100' })).data).toEqual({ status: 'Open', due: '2031-01-31' });
  });

  test('a customer who is not in the list is refused, with those who are', async () => {
    const result = await run('add_order', { reference: 'ORD-9101', customer: 'Maple Book', due: '2031-01-31' });
    expect(result).toMatchObject({ status: 'invalid_input', written: 'no', errors: [{ field: 'customer' }] });
    expect(result.candidates).toContain('Maple Books');
    expect(ordersNamed('ORD-9101')).toEqual([]);
  });

  test("a missing required value comes back in the site's words, on its input", async () => {
    const result = await run('add_order', { reference: '', customer: 'Maple Books', due: '2031-01-31' });
    expect(result).toMatchObject({
      status: 'validation_error',
      written: 'no',
      errors: [{ field: 'reference', message: 'This field is required.' }],
    });
  });

  test('tags, notes and an attachment arrive as given', async () => {
    const definition = JSON.parse(readFileSync(packageFile('examples/add_order.json'), 'utf8'));
    const more = [
      fill('Tags', ['gift', 'fragile']),
      fill('Notes', 'Ring first'),
      fill('Attachment', wbt.file('note.txt', 'Hello')),
    ];
    definition.pages[0].steps.splice(-1, 0, ...more);
    await wbt.import({ ...definition, name: 'full_order' });
    expect(await run('full_order', { reference: 'ORD-9102', customer: 'Elm Books', due: '2031-01-31' })).toMatchObject({
      status: 'succeeded',
    });
    const [order] = ordersNamed('ORD-9102');
    expect({ ...order, tags: order.tags.split(',').sort() }).toMatchObject({
      tags: ['fragile', 'gift'],
      notes: 'Ring first',
      attachment: 'note.txt',
    });
  });

  test('marking one order as shipped touches that order only', async () => {
    const steps = [
      navigate(`${site.url}office/order/?q=ORD-00`),
      fill({ row: '{{reference}}', role: 'checkbox' }, true),
      fill('Action', 'Mark selected orders as shipped'),
      submit(site.variant === '6.0' ? 'Run' : 'Go'),
    ];
    const verify = [
      navigate(`${site.url}office/order/?q={{reference}}`),
      { do: 'check', target: { find: 'Status', row: '{{reference}}' }, equals: 'Shipped' },
    ];
    await wbt.import(
      definitionOf('mark_shipped', steps, {
        account: 'office',
        inputs: [{ name: 'reference', type: 'text', identity: true }],
        verify,
      }),
    );

    expect(await run('mark_shipped', { reference: 'ORD-000' })).toMatchObject({ status: 'not_found', written: 'no' });
    expect(await run('mark_shipped', { reference: 'ORD-0007' })).toMatchObject({
      status: 'succeeded',
      verified: 'read_back',
    });
    const { totals, admin_log } = django('state');
    expect(totals[0].shipped).toBe(51);
    expect(admin_log.filter(({ action }) => action === 'change')).toMatchObject([{ object: 'ORD-0007' }]);
  });
});

describe.runIf(isInFull)('a spreadsheet of orders', () => {
  const wbt = useWbt({ settings: { step_seconds: 10 } });
  const total = Number(process.env.BATCH_ROWS ?? 20);
  const ordersOfSheet = () => django('state').new_orders.filter(({ reference }) => reference.startsWith('BAT-'));

  test(
    'with the server killed in the middle and the command run again, no row is there twice',
    async () => {
      await wbt.addAccount('office', site);
      const definition = readFileSync(packageFile('examples/add_order.json'), 'utf8');
      await wbt.import(JSON.parse(definition.replaceAll('http://127.0.0.1:23010/admin/', site.url)));
      const orders = Array.from({ length: total }, (_, index) => ({
        reference: `BAT-${String(index + 1).padStart(4, '0')}`,
        customer: index % 2 ? 'Elm Cycles' : 'Maple Books',
        due: `2031-03-${String((index % 28) + 1).padStart(2, '0')}`,
        quantity: index + 1,
        urgent: index % 3 ? 0 : 1,
      }));
      const lines = orders.map(({ reference, customer, due, quantity, urgent }) =>
        [reference, customer, due.split('-').reverse().join('/'), quantity, urgent ? 'TRUE' : 'no'].join(';'),
      );
      const sheet = ['\ufeffOrders of March;;;;', '', 'Reference;Customer;Due date;Quantity;Urgent', ...lines];
      const command = ['run', 'add_order', '--each', wbt.file('orders.csv', sheet.join('\r\n')), '--json'];

      const cut = wbt.cli(command);
      let { batch_id, counts } = await eventually(async () => (await wbt.operate('batches', {})).batches[0]);
      while (counts.remaining > total / 2)
        ({ counts } = await wbt.operate('batch_status', { batch_id, remaining: counts.remaining, wait_seconds: 30 }));
      // The worst moment: a form has gone out, and its end is not on record.
      await eventually(async () => (await wbt.operate('runs', { only: 'unfinished' })).runs[0]?.written === 'maybe');
      await wbt.crash();
      expect((await cut).code).toBe(1);

      const results = JSON.parse((await wbt.cli(command)).stdout);
      const stored = ordersOfSheet();
      const unknown = results
        .filter(({ status }) => status === 'unknown')
        .map(({ parameters }) => parameters.reference);
      const isCertain = ({ reference }) => !unknown.includes(reference);
      const repeated = results.filter((result) => result.repeated).length;
      console.info({ total, stored: stored.length, repeated, unknown });
      expect(new Set(stored.map(({ reference }) => reference)).size).toBe(stored.length);
      expect(stored.filter(isCertain)).toMatchObject(orders.filter(isCertain));
      expect(results.filter(({ status }) => status === 'succeeded')).toHaveLength(total - unknown.length);
      expect(unknown.length).toBeLessThanOrEqual(1);
      expect(repeated).toBeGreaterThanOrEqual(total / 2);
    },
    300_000 + total * 20_000,
  );
});

describe('taught in the console', async () => {
  const wbt = useWbt({ settings: { step_seconds: 10 } });
  const owner = await useOwnersBrowser(wbt);
  afterEach(async () => {
    await owner.closeTabs();
    expect(owner.faults).toEqual([]);
  });

  async function signInTwin(twin, url) {
    await twin.goto(url);
    await twin.getByLabel('Username').fill(site.username);
    await twin.getByLabel('Password').fill(site.password);
    await twin.getByRole('button', { name: 'Log in' }).click();
  }

  test('"add an order" is taught by pointing alone, and run from its form', async () => {
    const pupil = await Pupil.of(owner);
    const { tab, twin } = pupil;
    await pupil.start(site.url, 'Add order');
    await pupil.sees('The site asks for a sign-in');
    await pupil.inspect('sign-in-asked');
    await pupil.press('Sign in');
    await tab.getByLabel('Name for this account').fill('office');
    await pupil.inspect('sign-in');
    await pupil.press('Continue');
    await tab.getByLabel('User name', { exact: true }).fill(site.username);
    await tab.getByLabel('Password', { exact: true }).fill(site.password);
    await pupil.inspect('secret');
    await pupil.press('Save');
    await pupil.sees('Signed in');

    await signInTwin(twin, site.url);
    for (const name of ['Orders', 'Add order']) {
      const link = twin.locator('#content').getByRole('link', { name, exact: name === 'Orders' });
      await pupil.add(link, `Link “${name}”`);
      await link.click();
    }
    await pupil.add(twin.locator('#id_reference'), 'Field “Reference”', { Example: 'ORD-9200' });
    await pupil.add(twin.locator('.select2-selection'), 'Field “Customer”', { Example: 'Maple Books' });
    await pupil.point(twin.locator('#id_due'), 'Field “Due date”');
    await pupil.answer({ Example: '2031-03-15' });
    await pupil.inspect('field');
    await pupil.press('Add and try');
    await pupil.added();
    await pupil.add(twin.locator('#id_quantity'), 'Field “Quantity”', { Example: '12' });
    await pupil.add(twin.locator('#id_urgent'), 'Field “Urgent”');

    const adder = twin.getByText('Add another Line');
    await pupil.scrollTo(adder);
    await pupil.hover(adder, 'Add another Line');
    await pupil.add(adder, 'Add another Line');
    await adder.click();
    await pupil.add(twin.locator('#id_line_set-0-product'), 'Field “Product”', { Example: 'Bolt' });
    await pupil.ready();
    await pupil.press('Choose from a list');
    await tab.getByRole('button', { name: /^Field Units/ }).click();
    await pupil.answer({ Example: '3' });
    await pupil.press('Add and try');
    await pupil.added();

    await pupil.press('Choose from a list');
    await pupil.press('Button Save');
    await pupil.press('Send a real test');
    await pupil.inspect('real-test');
    expect(ordersNamed('ORD-9200')).toEqual([]);
    await pupil.press('Send it for real');
    await pupil.added();
    await pupil.inspect('read-back');
    await pupil.press('Use this read-back');
    await tab.getByRole('heading', { name: 'Read-back' }).waitFor();
    await pupil.publish();
    await pupil.inspect('published');
    expect(ordersNamed('ORD-9200')).toMatchObject([
      { customer: 'Maple Books', due: '2031-03-15', quantity: 12, urgent: 1, lines: 'Bolt x3' },
    ]);

    await tab.getByRole('link', { name: 'Go to the tool' }).click();
    const order = {
      Reference: 'ORD-9201',
      Customer: 'Elm Cycles',
      'Due date': '2032-11-02',
      Quantity: '7',
      Product: 'Nut',
      Units: '4',
    };
    for (const [label, value] of Object.entries(order)) await tab.getByLabel(label, { exact: true }).fill(value);
    await pupil.press('Add a row');
    await tab.getByLabel('Product', { exact: true }).last().fill('Bolt');
    await tab.getByLabel('Units', { exact: true }).last().fill('5');
    await pupil.press('Run');
    await tab.getByRole('button', { name: 'Start a new run' }).waitFor();
    expect((await wbt.operate('runs', {})).runs[0]).toMatchObject({ status: 'succeeded', verified: 'read_back' });
    expect(ordersNamed('ORD-9201')).toMatchObject([
      { customer: 'Elm Cycles', due: '2032-11-02', quantity: 7, urgent: 0, lines: 'Nut x4,Bolt x5' },
    ]);
  });

  const order = {
    customer: 'Elm Cycles',
    due_date: '2032-01-05',
    quantity: 2,
    urgent: false,
    lines: [{ product: 'Nut', units: 1 }],
  };

  test("an agent's run is approved with an edit", async () => {
    const agent = await wbt.agent();
    const run = await agent.call('add_order', { ...order, reference: 'ORD-9202' });
    expect(run.request?.kind, run.message).toBe('approval');
    const tab = await owner.open(run.request.id);
    await tab.getByLabel('Quantity', { exact: true }).fill('20');
    await tab.getByRole('button', { name: 'Approve', exact: true }).click();
    expect(await agent.finished(run)).toMatchObject({ status: 'succeeded', verified: 'read_back' });
    expect(ordersNamed('ORD-9202')).toMatchObject([{ quantity: 20, due: '2032-01-05', lines: 'Nut x1' }]);
  });

  test('a step that names a field which is not there is repaired by pointing', async () => {
    const { id, revision, ...taught } = await wbt.operate('export', { wbt: 'add_order' });
    const steps = taught.pages.flatMap((page) => page.steps);
    const at = steps.findIndex(({ target }) => target === 'Quantity');
    Object.assign(steps[at], { target: 'Number of pallets', learnt: undefined });
    await wbt.operate('import', { definition: { ...taught, name: 'add_pallets' } });
    const run = await wbt.run('add_pallets', { ...order, reference: 'ORD-9203' });
    expect(run).toMatchObject({ status: 'broken', step_id: steps[at].id, written: 'no' });

    const pupil = await Pupil.of(owner);
    await pupil.visit(`/runs/${run.run_id}`);
    await pupil.tab.getByRole('link', { name: 'Repair this step' }).click();
    await signInTwin(pupil.twin, `${site.url}office/order/add/`);
    await pupil.point(pupil.twin.locator('#id_quantity'), 'Field “Quantity”');
    await pupil.inspect('repair-django');
    await pupil.press('Repair and publish');
    await pupil.sees('add_pallets is repaired and published');
    expect(ordersNamed('ORD-9203')).toEqual([]);
    expect(await wbt.run('add_pallets', { ...order, reference: 'ORD-9203' })).toMatchObject({ status: 'succeeded' });
    expect(ordersNamed('ORD-9203')).toMatchObject([{ quantity: 2 }]);
  });
});

describe.runIf(isInFull)('taught by doing it once', async () => {
  // Vitest runs the body of a block that it skips, and this one starts a Chrome.
  if (!isInFull) return;
  const browser = await reachableBrowser();
  const wbt = useWbt({
    settings: { step_seconds: 10, own_chrome_folder: '/nonexistent' },
    env: { WBT_BROWSER: browser.path },
  });
  const extension = await useChromeWithExtension(wbt);
  const order = {
    reference: 'ORD-9301',
    customer: 'Elm Cycles',
    due_date: '2032-11-02',
    quantity: 7,
    lines: [
      { product: 'Nut', units: 4 },
      { product: 'Bolt', units: 5 },
    ],
  };

  test('"add an order", with slips and corrections', async () => {
    await wbt.addAccount('office', site);
    const agent = await wbt.agent();
    let day;
    const reply = await demonstrated(agent, browser, { url: site.url, account: 'office' }, async (person) => {
      const { page } = person;
      await person.follow('Customers');
      await page.goBack();
      await person.follow('Orders');
      await person.click('#content h1');
      await person.send('#content a.addlink');
      await person.type('#id_reference', 'ORD-9003');
      for (const name of ['Elm Cycles', 'Maple Books']) {
        await person.click('.select2-selection');
        await person.type('.select2-search__field', name.slice(0, 7));
        await person.click(page.locator('.select2-results li').filter({ hasText: name }));
      }
      await person.click('#calendarlink0');
      await person.click('#calendarbox0 .calendarnav-next');
      await person.click(page.locator('#calendarin0').getByText('15', { exact: true }));
      day = await page.inputValue('#id_due');
      await person.type('#id_quantity', '-');
      await person.press('Backspace');
      await person.click('#id_urgent');
      await person.click('text=Add another Line');
      await person.type('#id_line_set-0-product', 'Bolt');
      await person.type('#id_line_set-0-units', '3');
      await person.send('[name=_save]');
      await person.type('#id_quantity', '12');
      await person.type('#id_reference', 'ORD-9300');
      await person.send('[name=_save]');
      await person.mark('This proves it worked', '.messagelist li');
    });
    expect(reply.ok, JSON.stringify(reply)).toBe(true);
    expect(stepsIn(reply).map((step) => step.target ?? step.do)).toEqual([
      'navigate',
      'Orders',
      'Add order',
      'Customer',
      'Due date',
      'Urgent',
      'each',
      'Quantity',
      'Reference',
      'Save',
    ]);
    expect(ordersNamed('ORD-9300')).toMatchObject([
      { customer: 'Maple Books', due: day, quantity: 12, urgent: 1, lines: 'Bolt x3' },
    ]);
    await agent.teach('set', { verify: reply.proposal.verify });
    await agent.teach('publish');
    expect(await wbt.run('add_order', order)).toMatchObject({ status: 'succeeded', verified: 'read_back' });
    expect(ordersNamed('ORD-9301')).toMatchObject([
      { customer: 'Elm Cycles', due: '2032-11-02', quantity: 7, urgent: 0, lines: 'Nut x4,Bolt x5' },
    ]);
  });

  test('"change an order found by search", through the extension, with its worker stopped half-way', async () => {
    await extension.pair();
    const draft_id = await extension.inTab(site.url, async (desk) => {
      const { person, press } = desk;
      await person.type('#id_username', site.username);
      await person.type('#id_password', site.password);
      await person.send('Enter');
      await press('Start Teach Mode');
      await person.placeOfBar('Done');
      await person.follow('Orders');
      for (const text of ['ORD-9999', 'ORD-0011']) {
        await person.type('#searchbar', text);
        await person.send('Enter');
      }
      await extension.stopWorker();
      await person.follow('ORD-0011');
      await person.type('#id_quantity', '410');
      await person.press('Backspace');
      await person.send('[name=_save]');
      return extension.draftOf(desk);
    });
    const { name, inputs, pages } = await wbt.operate('draft_record', { draft_id });
    expect({ name, inputs }, JSON.stringify(pages)).toMatchObject({
      name: 'change_order',
      inputs: [
        { name: 'reference', identity: true },
        { name: 'quantity', type: 'number', example: 41 },
      ],
    });
    await wbt.operate('wbt_creator', { action: 'publish', draft_id });
    const changed = () =>
      django('state')
        .admin_log.filter(({ action }) => action === 'change')
        .map(({ object }) => object);
    const before = changed();
    expect(await wbt.run('change_order', { reference: 'ORD-9301', quantity: 99 })).toMatchObject({
      status: 'succeeded',
    });
    expect(ordersNamed('ORD-9301')).toMatchObject([{ quantity: 99 }]);
    expect([before.filter((object) => object === 'ORD-0011').length, changed()]).toEqual([1, [...before, 'ORD-9301']]);
  });
});
