import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { click, collect, definitionOf, fill, navigate, useSharedWbt, useSite } from '../support/fixtures.js';
import { page, startSite } from '../support/site.js';

const wbt = useSharedWbt({ settings: { step_seconds: 1 } });

/** A supplier's portal: invoices, newest first and three to a page, each with a page and a PDF of its own. */
async function startPortal(count) {
  const invoices = [];
  const failing = new Set();
  const site = await startSite({
    'GET /invoices': ({ query }) => {
      const at = Number(query.get('page') ?? 0);
      const shown = invoices.toReversed().slice(at * 3, at * 3 + 3);
      const rows = shown.map(
        (number) =>
          `<tr><td><a href="/invoice?n=${number}">INV-${number}</a><td>Open<td><a href="/invoice?n=${number}">View</a>`,
      );
      const next = at * 3 + 3 < invoices.length ? `<a href="?page=${at + 1}">Next</a>` : '';
      return page(`<h1>Invoices</h1><table><tr><th>Number<th>State<th>${rows.join('')}</table>${next}`);
    },
    'GET /invoice': ({ query, reply }) => {
      const number = Number(query.get('n'));
      if (failing.has(number)) return reply(500, page('<h1>Oops</h1>'));
      return page(
        `<h1>Invoice INV-${number}</h1><p>Amount: $${number},000.50</p><a href="/pdf?n=${number}">Download PDF</a>`,
      );
    },
    'GET /pdf': ({ query, reply }) =>
      reply(200, `%PDF-1.4 invoice ${query.get('n')}`, {
        'content-type': 'application/pdf',
        'content-disposition': 'attachment; filename="invoice.pdf"',
      }),
  });
  const add = (more) => invoices.push(...Array.from({ length: more }, (_, index) => invoices.length + index + 1));
  add(count);
  return { ...site, add, failing, url: `${site.origin}/invoices` };
}

const [portal, small, flaky, app] = await Promise.all(
  [startPortal(7), startPortal(4), startPortal(3), startSite()].map(useSite),
);
const AMOUNT = collect('amount', 'Amount', { as: 'number' });
const invoices = (rest) => collect('invoices', 'Invoices', { as: 'table', ...rest });
const each = (...steps) => ({ do: 'each', of: '{{invoices}}', steps });
const amounts = ({ data }) => data?.invoices.map(({ amount }) => amount);

test('each new invoice is opened, its amount read and its PDF saved; the next run has only the two newer ones', async () => {
  const steps = [
    navigate(portal.url),
    invoices({ only_new: 'Number' }),
    each(click({ row: '{{item.Number}}' }), AMOUNT, { do: 'download', name: 'pdf', target: 'Download PDF' }),
  ];
  const definition = definitionOf('new_invoices', steps);
  const shown = ({ data }) =>
    data.invoices.map(({ Number: number, amount, pdf }) => [number, amount, readFileSync(pdf.path, 'utf8')]);
  const expected = (...numbers) =>
    numbers.map((number) => [`INV-${number}`, number * 1000 + 0.5, `%PDF-1.4 invoice ${number}`]);

  const first = await wbt.tryOut(definition);
  expect([first.complete, shown(first)], first.message).toEqual([true, expected(7, 6, 5, 4, 3, 2, 1)]);
  portal.add(2);
  await wbt.stop();
  const both = await Promise.all([1, 2].map(() => wbt.run('new_invoices')));
  expect(both.flatMap(shown)).toEqual(expected(9, 8));
});

test.each([
  ['a collected link', { columns: [{ find: 'Number', name: 'link', as: 'link' }] }, navigate('{{item.link}}')],
  ['a link in the row', {}, click('View')],
  ['its own text', { as: 'list', target: 'Number' }, click('{{item}}')],
])('a row is opened by %s', async (_how, rest, opening) => {
  const result = await wbt.tryOut(
    definitionOf('amounts', [navigate(small.url), invoices(rest), each(opening, AMOUNT)]),
  );
  expect(amounts(result), result.message).toEqual([4000.5, 3000.5, 2000.5, 1000.5]);
});

test('a row that fails is reported, the rest go on, and it is new again next time', async () => {
  const definition = definitionOf('flaky', [
    navigate(flaky.url),
    invoices({ only_new: 'Number' }),
    each(click('{{item.number}}'), AMOUNT),
  ]);
  flaky.failing.add(2);
  const result = await wbt.tryOut(definition);
  expect(result).toMatchObject({
    status: 'succeeded',
    complete: false,
    errors: [{ field: 'invoices[1]', message: expect.stringContaining('500') }],
  });
  expect(amounts(result)).toEqual([3000.5, undefined, 1000.5]);
  flaky.failing.clear();
  expect(amounts(await wbt.tryOut(definition))).toEqual([2000.5]);
});

test('in an app with no addresses, it comes back by searching again', async () => {
  const { url } = app.serve(`<main id="view"></main><script>
    const show = (names) => { view.innerHTML = '<input placeholder="Search" onchange="show([1, 2])"><h2>Invoices</h2><table><tr><th>Number<th>State'
      + names.map((name) => '<tr><td><button onclick="view.innerHTML = \\'<p>Amount: ' + name + '0</p>\\'">A-' + name + '</button><td>Open').join('') };
    show([7, 8, 9])</script>`);
  const result = await wbt.tryOut(
    definitionOf('app', [
      navigate(url),
      fill('Search', 'x'),
      { do: 'press', key: 'Enter' },
      invoices(),
      each(click('{{item.Number}}'), AMOUNT),
    ]),
  );
  expect(amounts(result), result.message).toEqual([10, 20]);
});

test('a chore that ends in a loop over its rows is taught, and teaching marks no row as delivered', async () => {
  const agent = await wbt.agent();
  await agent.teach('start', {
    name: 'taught',
    description: 'New invoices.',
    wbt_type: 'getting_data',
    wbt_automation_mode: 'autonomous',
    url: small.url,
  });
  const download = { do: 'download', name: 'pdf', target: 'Download PDF' };
  await agent.teach('add_steps', {
    steps: [invoices({ only_new: 'Number' }), each(click({ row: '{{item.Number}}' }), AMOUNT, download)],
  });
  await agent.teach('publish');
  await agent.client.listTools();
  expect(amounts(await agent.finished(await agent.call('taught')))).toEqual([4000.5, 3000.5, 2000.5, 1000.5]);
  expect(amounts(await agent.finished(await agent.call('taught')))).toEqual([]);
});
