import { describe, expect, test } from 'vitest';
import { collect, definitionOf, fill, navigate, useSharedWbt, useSite } from '../support/fixtures.js';
import { page, startSite } from '../support/site.js';

const wbt = useSharedWbt({ settings: { step_seconds: 3 } });
const site = await useSite(startSite());

const range = (from, to) => Array.from({ length: to - from }, (_, index) => from + index);
const tr = (...cells) => `<tr>${cells.map((cell) => `<td>${cell}</td>`).join('')}</tr>`;
const head = (...names) => `<tr>${names.map((name) => `<th>${name}</th>`).join('')}</tr>`;
const table = (target, rest) => collect('rows', target, { as: 'table', ...rest });
const list = (target, rest) => collect('rows', target, { as: 'list', ...rest });
const numbered = (numbers) =>
  `<table>${head('No', 'Name')}${numbers.map((number) => tr(number, `Row ${number}`)).join('')}</table>`;
const numbersOf = ({ data }) => data?.rows.map((row) => Number(row.No));

async function read(body, steps, options) {
  const served = site.serve(body, undefined, options);
  return { ...(await wbt.tryOut(definitionOf('read', [navigate(served.url), steps].flat()))), served };
}

describe('a table', () => {
  test.each([
    [
      'by its caption, among others',
      `<table><caption>Old</caption>${head('A', 'B')}${tr(0, 0)}</table><table><caption>New</caption>${head('A', 'B')}${tr(1, 2)}</table>`,
      'New',
      [{ A: '1', B: '2' }],
    ],
    [
      'by its heading',
      `<h2>Old</h2><table>${head('A', 'B')}${tr(0, 0)}</table><h2>New</h2><table>${head('A', 'B')}${tr(1, 2)}</table>`,
      'New',
      [{ A: '1', B: '2' }],
    ],
    [
      'with spanned cells and two header rows',
      `<table><thead><tr><th rowspan="2">Town<th colspan="2">Q1<th colspan="2">Q2<tr><th>Net<th>Tax<th>Net<th>Tax</thead>
        <tr><td rowspan="2">Oslo<td>1<td>2<td colspan="2">closed<tr><td>5<td>6<td>7<td>8<tfoot>${tr('Sum', 6, 8, 7, 8)}</table>`,
      'Town',
      [
        { Town: 'Oslo', 'Q1 Net': '1', 'Q1 Tax': '2', 'Q2 Net': 'closed', 'Q2 Tax': 'closed' },
        { Town: 'Oslo', 'Q1 Net': '5', 'Q1 Tax': '6', 'Q2 Net': '7', 'Q2 Tax': '8' },
      ],
    ],
    [
      'with group titles, a repeated header and a hidden row',
      `<table>${head('A', 'B')}<tr><td colspan="2">May</tr>${tr(1, 2)}${head('A', 'B')}<tr hidden><td>0<td>0</tr>${tr(1, 2)}</table>`,
      'A',
      [
        { A: '1', B: '2' },
        { A: '1', B: '2' },
      ],
    ],
    [
      'with its header in a table of its own',
      `<div><table>${head('A', 'B')}</table><div><table>${tr(1, 2)}</table></div></div>`,
      'A',
      [{ A: '1', B: '2' }],
    ],
    ['with no marked header', `<table>${tr('A', 'B')}${tr(1, 2)}</table>`, 'A', [{ A: '1', B: '2' }]],
    [
      'without its tick boxes and buttons, and with its icons',
      `<table>${head('<input type="checkbox">', 'A', 'Paid', 'Actions')}${tr('<input type="checkbox">', 1, '<img alt="Yes" width="9" height="9">', '<a href="/e">Edit</a>')}</table>`,
      'A',
      [{ A: '1', Paid: 'Yes' }],
    ],
    [
      'made of roles, in pinned pieces and out of order',
      `<div role="grid"><div role="row" aria-rowindex="1"><b role="columnheader">A</b><b role="columnheader">B</b></div>
        ${[
          [3, 1, 'c'],
          [2, 1, 'a'],
          [2, 2, 'b'],
          [3, 2, 'd'],
        ]
          .map(
            ([row, column, text]) =>
              `<div role="row" aria-rowindex="${row}"><i role="gridcell" aria-colindex="${column}">${text}</i></div>`,
          )
          .join('')}</div>`,
      'A',
      [
        { A: 'a', B: 'b' },
        { A: 'c', B: 'd' },
      ],
    ],
    ['with no rows', `<table>${head('A', 'B')}<tr><td colspan="2">No records found</table>`, 'A', []],
    ['that is not drawn when it is empty', '<h1>Orders</h1><p>0 orders</p>', 'Reference', []],
  ])('%s', async (_what, body, target, rows) => {
    const { status, message, data, complete } = await read(body, table(target));
    expect({ status, data, complete }, message).toEqual({ status: 'succeeded', data: { rows }, complete: true });
  });

  const COLUMNS = [
    'Nr',
    { find: 'Summe', name: 'total', as: 'number' },
    { find: 'Datum', name: 'on', as: 'date' },
    { find: 'Nr', name: 'link', as: 'link' },
  ];

  test('has its columns picked, renamed and typed, in whatever order they stand', async () => {
    const body = `<table>${head('Datum', 'Notiz', 'Summe', 'Nr')}${tr('3. März 2031', 'x', '1.234,56 €', '<a href="/r/1">R-1</a>')}${tr('', 'y', '(12,00)', 'R-2')}</table>`;
    expect((await read(body, table('Nr', { columns: COLUMNS }), { lang: 'de' })).data.rows).toEqual([
      { Nr: 'R-1', total: 1234.56, on: '2031-03-03', link: `${site.origin}/r/1` },
      { Nr: 'R-2', total: -12, on: null, link: null },
    ]);
  });

  test.each([
    ['a column is missing', `<table>${head('Nr', 'Betrag', 'Datum')}${tr(1, 2, '')}</table>`, 'no column "Summe"'],
    [
      'a cell is not of its type',
      `<table>${head('Nr', 'Summe', 'Datum')}${tr(1, 'offen', '')}</table>`,
      'not a number',
    ],
    ['it is not there', '<p>Welcome</p>', 'no table or list'],
    ['the page lacks it for another reason', '<h1>No access</h1><p>No page found here</p>', 'no table or list'],
  ])('is broken when %s', async (_what, body, said) => {
    expect(await read(body, table('Nr', { columns: COLUMNS }))).toMatchObject({
      status: 'broken',
      message: expect.stringContaining(said),
    });
  });

  test('lets one cell settle how the others of its column are written', async () => {
    const body = `<table>${head('Day', 'Sum')}${tr('03/04/2031', '1.234')}${tr('25/04/2031', '12,50')}</table>`;
    const columns = { day: { find: 'Day', as: 'date' }, sum: { find: 'Sum', as: 'number' } };
    expect((await read(body, table('Day', { columns }), { lang: 'en-US' })).data.rows[0]).toEqual({
      day: '2031-04-03',
      sum: 1234,
    });
  });

  test('with NUL and broken Unicode loses no run', async () => {
    const body = `<table>${head('A', 'B')}${tr('<span id="odd"></span>', 2)}</table><script>odd.textContent = 'a\\0b\\ud800c'</script>`;
    expect((await read(body, table('A'))).data.rows).toEqual([{ A: 'a\ufffdb\ufffdc', B: '2' }]);
  });

  test('is read after a search that waits for a pause in the typing', async () => {
    const body = `<input type="search" placeholder="Filter" oninput="setTimeout(() => document.querySelector('table').rows[1].remove(), 300)">${numbered([1, 2])}`;
    expect(numbersOf(await read(body, [fill('Filter', '2'), table('No')]))).toEqual([2]);
  });
});

describe('cards and items', () => {
  const card = ([name, price, sale]) =>
    `<div class="product"><h3><a href="/p/${name}">${name}</a></h3>${sale ? '<span class="sale">Sale</span>' : ''}<span class="price">$${price}</span><p>Stock: 4</p><button>Buy</button></div>`;
  const shop = (...products) =>
    `<nav><ul><li>Home<li>Help</ul></nav><h1>Shop</h1><div class="products">${products.map(card).join('')}</div>`;

  test('a list by its heading, and a column as a list', async () => {
    expect(
      (
        await read(
          '<h2>Other</h2><ul><li>x</ul><h2>Fruit</h2><ol><li>Fig<li>Fig<li><a href="/p">Pear</a> (ripe)</ol>',
          list('Fruit'),
        )
      ).data.rows,
    ).toEqual(['Fig', 'Fig', 'Pear (ripe)']);
    expect((await read(numbered([1, 2]), list('Name'))).data.rows).toEqual(['Row 1', 'Row 2']);
  });

  test('cards by their heading, keyed by their labels and parts', async () => {
    expect((await read(shop(['Nut', 2], ['Bolt', 3, true]), table('Shop'))).data.rows).toEqual([
      { title: 'Nut', price: '$2', Stock: '4', sale: '' },
      { title: 'Bolt', price: '$3', Stock: '4', sale: 'Sale' },
    ]);
  });

  test('cards that were taught from one example are read when that example has gone', async () => {
    const columns = [
      { find: 'Nut', name: 'name' },
      { find: '$2', name: 'price', as: 'number' },
    ];
    const { wbt: name, served, data } = await read(shop(['Nut', 2], ['Bolt', 3]), table('Nut', { columns }));
    expect(data.rows).toEqual([
      { name: 'Nut', price: 2 },
      { name: 'Bolt', price: 3 },
    ]);
    site.routes[`GET ${served.path}`] = page(shop(['Nail', 5, true]));
    expect((await wbt.operate('wbt_executor', { wbt: name })).data.rows).toEqual([{ name: 'Nail', price: 5 }]);
  });
});

describe('paging', () => {
  const paged =
    (pager, lastPage = 3) =>
    (request) => {
      const at = Math.min(Number(request.query.get('p') ?? 1), lastPage);
      return page(numbered(range(at * 3 - 2, at * 3 + 1)) + pager(at));
    };
  const next = (at) => (at < 3 ? `<a href="?p=${at + 1}">Next ›</a>` : '');
  const ALL = range(1, 10);
  const growing = (trigger, delay) => `${numbered(range(0, 30))}${trigger}<script>let count = 30, busy;
    function more() { if (busy || count >= 90) return; busy = true; setTimeout(() => {
      for (const end = count + 30; count < end; count++) document.querySelector('table').insertRow().innerHTML = '<td>' + count + '<td>Row';
      busy = false; if (count >= 90) document.querySelector('button')?.remove() }, ${delay}) }</script><style>tr { height: 40px }</style>`;

  test.each([
    ['next links', next],
    [
      'a Next that is disabled at the end',
      (at) =>
        `<ul class="pagination"><li class="${at < 3 ? '' : 'disabled'}"><a href="?p=${at + 1}" aria-label="Next">»</a></ul>`,
    ],
    ['a Next that repeats the last page', (at) => `<a href="?p=${at + 1}">Next</a>`],
    ['a Next that wraps around', (at) => `<a href="?p=${(at % 3) + 1}">Next</a>`],
    [
      'page numbers with no Next',
      (at) =>
        `<p>${[1, 2, 3].map((number) => (number === at ? `<b>${number}</b>` : `<a href="?p=${number}">${number}</a>`)).join(' ')} <a href="?p=3">»</a></p>`,
    ],
  ])('%s', async (_what, pager) => {
    const result = await read(paged(pager), table('No'));
    expect([numbersOf(result), result.complete], result.message).toEqual([ALL, true]);
  });

  test('a pager that the step names, or none', async () => {
    expect(
      numbersOf(
        await read(
          paged((at) => next(at).replace('Next', 'Onwards')),
          table('No', { next: 'Onwards' }),
        ),
      ),
    ).toEqual(ALL);
    expect(numbersOf(await read(paged(next), table('No', { next: false })))).toEqual([1, 2, 3]);
  });

  test.each([
    ['a slow "load more"', '<button onclick="more()">Load more</button>', 2000],
    [
      'infinite scroll',
      '<script>onscroll = () => scrollY + innerHeight > document.body.scrollHeight - 50 && more()</script>',
      600,
    ],
  ])('%s', async (_what, trigger, delay) => {
    const result = await read(growing(trigger, delay), table('No'));
    expect([numbersOf(result), result.complete], result.message).toEqual([range(0, 90), true]);
  });

  test('500 rows in a recycling list come back once each, in order, twins too', async () => {
    const names = range(0, 500).map((number) => `Item ${number >= 200 && number < 240 ? 'twin' : number}`);
    const body = `<h2>Items</h2><div id="box" style="height:300px;overflow:auto"><div style="height:15000px;position:relative">${'<div class="row" style="position:absolute;height:30px"></div>'.repeat(14)}</div></div>
      <script>const names = ${JSON.stringify(names)}, rows = [...document.querySelectorAll('.row')];
        function draw() { const first = Math.min(Math.floor(box.scrollTop / 30), 486);
          for (let at = first; at < first + 14; at++) Object.assign(rows[at % 14], { textContent: names[at] }).style.top = at * 30 + 'px' }
        box.onscroll = () => setTimeout(draw, 20); draw()</script>`;
    const { data, complete, message } = await read(body, list('Items'));
    expect([data?.rows, complete], message).toEqual([names, true]);
  });

  test('says that it is not complete, and why', async () => {
    const failing = (request) => (request.query.get('p') === '3' ? request.reply(500, 'Oops') : paged(next)(request));
    const cut = await read(failing, table('No'));
    expect(cut).toMatchObject({ status: 'succeeded', complete: false, message: expect.stringContaining('HTTP 500') });
    expect(numbersOf(cut)).toEqual(range(1, 7));
    const limited = await read(paged(next), table('No', { limit: 4 }));
    expect([numbersOf(limited), limited.complete]).toEqual([[1, 2, 3, 4], false]);
  });

  test('a second collect starts at the first page again', async () => {
    const { data } = await read(paged(next), [table('No'), collect('names', 'Name', { as: 'list' })]);
    expect(data.names).toHaveLength(9);
  });
});

describe('a long result', () => {
  const body = `<table>${head('No', 'Name')}${tr(-1, '=1+1')}${range(0, 1500)
    .map((number) => tr(number, `Row, "${number}"`))
    .join('')}</table>`;
  const columns = [{ find: 'No', as: 'number' }, 'Name'];

  test('comes in pages over MCP that fit its schema, and whole as CSV on the command line', async () => {
    await wbt.import(definitionOf('long', [navigate(site.serve(body).url), table('No', { columns })]));
    const agent = await wbt.agent();
    const { tools } = await agent.client.listTools();
    expect(
      tools.find(({ name }) => name === 'long').outputSchema.properties.data.properties.rows.items.required,
    ).toEqual(['No', 'Name']);
    let result = await agent.call('long');
    const rows = [...result.data.rows];
    while (result.cursor) {
      result = await agent.call('wbt_run_status', { run_id: result.run_id, cursor: result.cursor });
      expect(JSON.stringify(result).length).toBeLessThan(20_000);
      rows.push(...result.data.rows);
    }
    expect(rows.map((row) => row.No)).toEqual(range(-1, 1500));

    const lines = (await wbt.cli(['run', 'long', '--csv'])).stdout.split('\r\n');
    expect(lines.slice(0, 3)).toEqual(['No,Name', "-1,'=1+1", '0,"Row, ""0"""']);
    expect(lines).toHaveLength(1503);
  });
});

test('teaching proposes a table, and asks where day and month cannot be told apart', async () => {
  const { url } = site.serve(
    `<h1>Bills</h1><table>${head('Day', 'Sum')}${tr('03/04/2031', '$12.50')}${tr('05/04/2031', '$3.00')}</table>`,
  );
  const agent = await wbt.agent();
  await agent.teach('start', {
    name: 'bills',
    description: 'Bills.',
    wbt_type: 'getting_data',
    wbt_automation_mode: 'autonomous',
    url,
  });
  const [step] = (await agent.teach('look')).proposal.steps;
  expect(await agent.create('add_steps', { steps: [step] })).toMatchObject({
    ok: false,
    next: expect.stringContaining('Ask the person which of the two dates'),
  });
  await agent.teach('add_steps', { steps: [{ ...step, date_order: 'day_first' }] });
  await agent.teach('publish');
  expect((await agent.call('bills')).data.bills[0]).toEqual({ day: '2031-04-03', sum: 12.5 });
});
