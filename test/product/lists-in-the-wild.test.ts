import { describe, expect, test } from 'vitest';
import { click, collect, definitionOf, navigate, useSharedWbt, useSite } from '../support/fixtures.js';
import { page, startSite } from '../support/site.js';

const wbt = useSharedWbt({ settings: { step_seconds: 2 } });
const site = await useSite(startSite());

const range = (from, to) => Array.from({ length: to - from }, (_, index) => from + index);
const tr = (...cells) => `<tr>${cells.map((cell) => `<td>${cell}</td>`).join('')}</tr>`;
const head = (...names) => `<thead><tr>${names.map((name) => `<th>${name}</th>`).join('')}</tr></thead>`;
const grid = (names, ...rows) => `<table>${head(...names)}<tbody id="rows">${rows.join('')}</tbody></table>`;
const numbered = (numbers) => grid(['No', 'Name'], ...numbers.map((number) => tr(number, `Order ${number}`)));
const pageOf = (at) => range(at * 2 - 1, at * 2 + 1);
const table = (target, rest) => collect('rows', target, { as: 'table', ...rest });
const list = (target) => collect('rows', target, { as: 'list' });
const each = (...steps) => ({ do: 'each', of: '{{rows}}', steps });
const typed = (find, as) => ({ columns: [{ find, name: 'value', as }] });

/** For the pages' own scripts: the markup of rows `from` up to `to`. */
const ROWS = `const rowsOf = (from, to) => Array.from({ length: Math.max(0, to - from) },
  (_, i) => '<tr><td>' + (from + i) + '</td><td>Order ' + (from + i) + '</td></tr>').join('');`;

site.routes['GET /slow'] = ({ query }) => new Promise((resolve) => setTimeout(resolve, Number(query.get('ms')), 'ok'));

function read(body, steps, { onPost, ...options } = {}) {
  const { url } = site.serve(body, onPost, options);
  return wbt.tryOut(definitionOf('wild', [navigate(url), steps].flat()));
}

function expectRows({ status, complete, data, message, errors }, expected, pick = (row) => row) {
  const rows = data?.rows?.map(pick);
  const said = JSON.stringify({ status, complete, message, errors, rows });
  expect({ status, complete, rows }, said).toEqual({ status: 'succeeded', complete: true, rows: expected });
}
const expectNumbers = (result, expected) => expectRows(result, expected, (row) => Number(row.No));
const expectValues = (result, expected) => expectRows(result, expected, (row) => row.value);

describe('pagers', () => {
  const paged = (draw) => (request) => page(draw(Number(request.query.get('p') ?? 1), request.query));
  const item = (text, to, state = '') =>
    `<li class="page-item ${state}"><a class="page-link" href="?p=${to}">${text}</a></li>`;

  test('a Bootstrap pager above and below the table', async () => {
    const pager = (at) => `<nav><ul class="pagination">${item('Previous', at - 1, at === 1 ? 'disabled' : '')}
      ${[1, 2, 3].map((to) => item(to, to, to === at ? 'active' : '')).join('')}${item('Next', at + 1, at === 3 ? 'disabled' : '')}</ul></nav>`;
    expectNumbers(
      await read(
        paged((at) => pager(at) + numbered(pageOf(at)) + pager(at)),
        table('No'),
      ),
      range(1, 7),
    );
  });

  test('page numbers in blocks, where an ellipsis leads to the next block', async () => {
    const link = (at) => (to) => (to === at ? `<span>${to}</span>` : `<a href="?p=${to}">${to}</a>`);
    const pager = (at) =>
      at <= 3
        ? `${[1, 2, 3].map(link(at)).join(' ')} <a href="?p=4">...</a>`
        : `<a href="?p=3">...</a> ${[4, 5].map(link(at)).join(' ')}`;
    const body = paged((at) => `${numbered(pageOf(at))}<div class="pager">${pager(at)}</div>`);
    expectNumbers(await read(body, table('No')), range(1, 11));
  });

  test('a DataTables pager whose links have no address', async () => {
    const body = `<div class="dataTables_wrapper">${numbered([])}<div class="dataTables_paginate" id="pager"></div></div><script>${ROWS}
      function draw(at) { rows.innerHTML = rowsOf(at * 2 - 1, at * 2 + 1);
        const button = (text, to, state) => '<a class="paginate_button ' + state + '" tabindex="0" data-to="' + to + '">' + text + '</a> ';
        pager.innerHTML = button('Previous', at - 1, at == 1 ? 'previous disabled' : 'previous') + '<span>'
          + [1, 2, 3].map((to) => button(to, to, to == at ? 'current' : '')).join('') + '</span>' + button('Next', at + 1, at == 3 ? 'next disabled' : 'next') }
      pager.onclick = ({ target }) => target.matches('a:not(.disabled)') && draw(+target.dataset.to); draw(1)</script>`;
    expectNumbers(await read(body, table('No')), range(1, 7));
  });

  test('buttons with icons alone, beside "1–2 of 6"', async () => {
    const body = `${numbered([])}<div class="flex gap-2"><span id="info"></span>
      <button id="back" onclick="draw(--at)"><svg class="lucide lucide-chevron-left" width="16" height="16"></svg></button>
      <button id="on" onclick="draw(++at)"><svg class="lucide lucide-chevron-right" width="16" height="16"></svg></button></div><script>${ROWS} let at = 1;
      function draw() { rows.innerHTML = rowsOf(at * 2 - 1, at * 2 + 1); info.textContent = (at * 2 - 1) + '–' + at * 2 + ' of 6'; back.disabled = at == 1; on.disabled = at == 3 } draw()</script>`;
    expectNumbers(await read(body, table('No')), range(1, 7));
  });

  test('a pager that posts a form', async () => {
    const draw = (at) =>
      page(
        `<form method="post">${numbered(pageOf(at))}<input type="hidden" name="p" value="${at + 1}"><input type="submit" value="Next" ${at === 3 ? 'disabled' : ''}></form>`,
      );
    const onPost = ({ fields }) => draw(Number(fields.p));
    expectNumbers(await read(() => draw(1), table('No', { writes: false }), { onPost }), range(1, 7));
  });

  test('the second of two paged tables, each with its pager below it', async () => {
    const body = paged((at, query) => {
      const other = Number(query.get('q') ?? 1);
      return `<h2>Open</h2>${numbered(pageOf(other + 50))}<p>${other < 2 ? `<a href="?p=${at}&q=2">Next</a>` : ''}</p>
        <h2>Closed</h2>${numbered(pageOf(at))}<p>${at < 3 ? `<a href="?p=${at + 1}&q=${other}">Next</a>` : ''}</p>`;
    });
    expectNumbers(await read(body, table('Closed')), range(1, 7));
  });

  test('a "Next month" link and a "Next" to another article are not pagers', async () => {
    const body = paged(
      (at) => `<main><h1>Chapter ${at}</h1>${numbered(pageOf(at))}<p>See the notes.</p></main>
        <footer>${at < 2 ? '<a href="?p=2">Next month</a> <a rel="next" href="?p=2">Next: Returned orders</a>' : ''}</footer>`,
    );
    expectNumbers(await read(body, table('No')), [1, 2]);
  });

  test('a pager in the footer of the table, in German', async () => {
    const body = paged((at) =>
      numbered(pageOf(at)).replace(
        '</tbody>',
        `<tr class="pager"><td colspan="2">Seite ${at} von 3 ${at < 3 ? `<a href="?p=${at + 1}">Nächste Seite</a>` : ''}</td></tr></tbody>`,
      ),
    );
    expectNumbers(await read(body, table('No')), range(1, 7));
  });

  test('slow pages with skeleton rows and a Next that is disabled meanwhile', async () => {
    const body = `${numbered([])}<button id="on" onclick="draw(++at)">Next</button><script>${ROWS} let at = 1;
      async function draw() { on.disabled = true;
        rows.innerHTML = '<tr><td><div class="animate-pulse" style="height:16px"></div><td><div class="animate-pulse" style="height:16px"></div>'.repeat(2);
        await fetch('/slow?ms=1200'); rows.innerHTML = rowsOf(at * 2 - 1, at * 2 + 1); on.disabled = at == 3 } draw()</script>`;
    expectNumbers(await read(body, table('No')), range(1, 7));
  });

  test('a batch that fails to load leaves the list incomplete', async () => {
    site.routes['GET /down'] = ({ reply }) => reply(500, 'Oops');
    const body = `${numbered([1, 2])}<button onclick="this.remove(); fetch('/down').then(() => note.textContent = 'Something went wrong.')">Load more</button><p id="note"></p>`;
    expect((await read(body, table('No'))).complete).not.toBe(true);
  });

  test('"Show more" in a card expands its text and is no pager', async () => {
    const card = (number) =>
      `<article class="review"><h3>Review ${number}</h3><p class="text">Short…</p><button onclick="this.previousSibling.textContent = 'Short and long'; this.remove()">Show more</button></article>`;
    const body = paged(
      (at) => `<h2>Reviews</h2><div>${pageOf(at).map(card).join('')}</div>${at < 2 ? '<a href="?p=2">Next</a>' : ''}`,
    );
    expectRows(
      await read(body, table('Reviews')),
      range(1, 5).map((number) => `Review ${number}`),
      (row) => row.title,
    );
  });
});

describe('scrolling', () => {
  const watched = (root) => `<script>${ROWS} let count = 20, busy;
    new IntersectionObserver(async ([entry]) => { if (!entry.isIntersecting || busy || count >= 60) return; busy = true;
      await fetch('/slow?ms=400'); rows.insertAdjacentHTML('beforeend', rowsOf(count, count += 20)); busy = false }, { root: ${root} }).observe(end)</script>`;
  const start = `<style>tr { height: 50px }</style>${numbered(range(0, 20))}<div id="end" style="height:1px"></div>`;

  test('an observer in a box', async () => {
    const body = `<div id="box" style="height:300px;overflow:auto">${start}</div>${watched('box')}`;
    expectNumbers(await read(body, table('No')), range(0, 60));
  });

  test('an observer in the window, above a tall footer', async () => {
    const body = `<div style="overflow-x:auto">${start}</div><footer style="height:1400px">About us</footer>${watched('null')}`;
    expectNumbers(await read(body, table('No')), range(0, 60));
  });

  test('a virtual table with spacer rows', async () => {
    const body = `<style>tr { height: 30px } table { border-spacing: 0 } td { padding: 0 }</style><div id="box" style="height:300px;overflow:auto;overflow-anchor:none">${numbered([])}</div><script>${ROWS}
      const spacer = (count) => '<tr style="height:' + count * 30 + 'px"><td colspan="2"></td></tr>';
      function draw() { const from = Math.max(0, Math.floor(box.scrollTop / 30) - 2), to = Math.min(60, from + 14); rows.innerHTML = spacer(from) + rowsOf(from, to) + spacer(60 - to) }
      box.onscroll = draw; draw()</script>`;
    expectNumbers(await read(body, table('No')), range(0, 60));
  });

  test('a virtual list that scrolls with the window and is drawn after a pause', async () => {
    const body = `<h2>People</h2><div id="rows" style="position:relative;height:4000px"></div><script>let timer;
      function draw() { const from = Math.max(0, Math.floor((scrollY - 70) / 80)), to = Math.min(50, from + Math.ceil(innerHeight / 80) + 2);
        rows.innerHTML = Array.from({ length: to - from }, (_, i) => '<div class="row" style="position:absolute;height:80px;transform:translateY(' + (from + i) * 80 + 'px)">Person ' + (from + i) + '</div>').join('') }
      onscroll = () => { clearTimeout(timer); timer = setTimeout(draw, 150) }; draw()</script>`;
    expectRows(
      await read(body, list('People')),
      range(0, 50).map((number) => `Person ${number}`),
    );
  });
});

describe('shapes', () => {
  const product = (name, price, badge = '') =>
    `<div class="rounded border p-4"><h3 class="font-bold">${name}</h3>${badge && `<p class="text-sm">${badge}</p>`}<p class="text-sm">Acme ${name}s</p><p class="mt-2 text-lg">${price}</p></div>`;

  test('cards with utility classes, one of which has a badge', async () => {
    const body = `<h2>Shop</h2><div class="grid gap-4">${product('Nut', '$2')}${product('Bolt', '$3', 'New')}${product('Nail', '$4')}</div>`;
    expectValues(await read(body, table('Shop', typed('Acme Nuts', 'text'))), [
      'Acme Nuts',
      'New · Acme Bolts',
      'Acme Nails',
    ]);
  });

  test('cards in several Bootstrap rows', async () => {
    const row = (...names) =>
      `<div class="row">${names.map((name) => `<div class="col-4">${product(name, '$1')}</div>`).join('')}</div>`;
    const body = `<h2>Shop</h2><div class="container">${row('Nut', 'Bolt', 'Nail')}${row('Pin', 'Hook', 'Clip')}${row('Peg')}</div>`;
    expectRows(
      await read(body, table('Shop')),
      ['Nut', 'Bolt', 'Nail', 'Pin', 'Hook', 'Clip', 'Peg'],
      (row) => row.title,
    );
  });

  test('a list of one card', async () => {
    const body = `<h2>Shop</h2><div class="grid">${product('Nut', '$2')}</div><footer><ul><li>About<li>Jobs<li>Terms</ul></footer>`;
    expectRows(await read(body, table('Shop')), ['Nut'], (row) => row.title);
  });

  test('an empty section does not borrow the table of the next one', async () => {
    const body = `<h2>Unpaid invoices</h2><p>No invoices found.</p><h2>Paid invoices</h2>${numbered([1, 2])}`;
    expectRows(await read(body, table('Unpaid invoices')), []);
  });

  test('a list that is grouped by day', async () => {
    const day = (name, ...items) =>
      `<div class="day"><h3>${name}</h3><ul>${items.map((text) => `<li class="event">${text}`).join('')}</ul></div>`;
    const body = `<h2>Activity</h2>${day('Today', 'Signed in', 'Paid')}${day('Yesterday', 'Ordered', 'Registered')}`;
    expectRows(await read(body, list('Signed in')), ['Signed in', 'Paid', 'Ordered', 'Registered']);
  });

  test('detail rows that are open, with tables of their own', async () => {
    const detail = `<tr class="detail"><td></td><td colspan="2"><table>${head('Part', 'Count')}${tr('Nut', 7)}</table></td></tr>`;
    const body = grid(
      ['', 'No', 'Name'],
      tr('<button>−</button>', 1, 'Ann'),
      detail,
      tr('<button>+</button>', 2, 'Bo'),
    );
    expectRows(await read(body, table('Name')), ['1', '2'], (row) => row.No);
  });

  test('a paged table in a frame', async () => {
    const { path } = site.serve(({ query }) =>
      page(numbered(pageOf(query.has('p') ? 2 : 1)) + (query.has('p') ? '' : '<a href="?p=2">Next</a>')),
    );
    expectNumbers(
      await read(`<h1>Portal</h1><iframe src="${path}" width="600" height="300"></iframe>`, table('No')),
      range(1, 5),
    );
  });

  test('a table in a shadow root, whose cells and pager are components', async () => {
    const body = `<div id="host"></div><script>
      customElements.define('x-amount', class extends HTMLElement { connectedCallback() { this.attachShadow({ mode: 'open' }).innerHTML = '<b>$' + this.getAttribute('value') + '</b>' } });
      customElements.define('x-pager', class extends HTMLElement { connectedCallback() { this.attachShadow({ mode: 'open' }).innerHTML = '<button onclick="draw(2)">Next</button>' } });
      const root = host.attachShadow({ mode: 'open' });
      function draw(at) { root.innerHTML = '<table>${head('Name', 'Total')}' + [at * 2 - 1, at * 2].map((n) => '<tr><td>Order ' + n + '<td><x-amount value="' + n + '"></x-amount>').join('') + '</table>' + (at < 2 ? '<x-pager></x-pager>' : '') } draw(1)</script>`;
    expectValues(await read(body, table('Name', typed('Total', 'number'))), [1, 2, 3, 4]);
  });
});

describe('a number or date is read rightly or not at all', () => {
  function readCells(lang, as, cells) {
    const body = grid(['Name', 'Value'], ...cells.map((cell, index) => tr(`Entry ${index}`, cell)));
    return read(body, table('Name', typed('Value', as)), { lang });
  }

  test.each([
    ['French amounts', 'fr', ['1\u202f234,50\u00a0€', '−12,00 €'], [1234.5, -12]],
    ['cents that are raised', 'en', ['$19<sup>99</sup>', '$5<sup>00</sup>'], [19.99, 5]],
    ['a sort key that is hidden', 'en', ['<span style="display:none">0012</span>12', '- $5.00'], [12, -5]],
  ])('read: %s', async (_what, lang, cells, expected) => {
    expectValues(await readCells(lang, 'number', cells), expected);
  });

  test.each([
    ['a price beside the one struck out', 'en', 'number', ['<del>$120</del> <ins>$100</ins>']],
    ['debits and credits', 'en', 'number', ['120.00 DR', '80.00 CR']],
    ['shortened counts', 'en', 'number', ['1.2k', '3M', '950']],
    ['a minus at the end', 'de', 'number', ['1.200,00-', '45,-', '3,50 €']],
    ['years of two digits', 'en-GB', 'date', ['25/04/85', '03/02/24']],
    ['a day with no year', 'en', 'date', ['Mar 3, 10:15']],
  ])('refused: %s', async (_what, lang, as, cells) => {
    expect(await readCells(lang, as, cells)).toMatchObject({
      status: 'broken',
      message: expect.stringContaining(`which is not a ${as}`),
    });
  });
});

describe('opening every row', () => {
  const AMOUNT = collect('value', 'Amount', { as: 'number' });
  const orders = (control) =>
    grid(['No', 'Customer', ''], ...[1, 2, 3].map((number) => tr(`A-${number}`, 'Ann Lee', control(number))));
  const button = (number) => `<button onclick="show(${number})">View</button>`;
  site.routes['GET /order'] = ({ query }) => page(`<h1>Order</h1><p>Amount: ${query.get('n')}0</p>`);

  test('in a modal that keeps the last order until the next has loaded', async () => {
    const body = `${orders(button)}<dialog id="modal"><p id="detail"></p><button onclick="modal.close()">Close</button></dialog><script>
      async function show(n) { modal.showModal(); await fetch('/slow?ms=600'); detail.textContent = 'Amount: ' + n + '0' }</script>`;
    expectValues(await read(body, [table('No'), each(click('View'), AMOUNT)]), [10, 20, 30]);
  });

  test('in a side panel that is filled after a pause', async () => {
    const body = `${orders(button)}<aside id="panel">Amount: 10</aside><script>
      function show(n) { setTimeout(() => panel.textContent = 'Amount: ' + n + '0', 700) }</script>`;
    expectValues(await read(body, [table('No'), each(click('View'), AMOUNT)]), [10, 20, 30]);
  });

  test('in a new tab', async () => {
    const body = orders((number) => `<a target="_blank" href="/order?n=${number}">View</a>`);
    expectValues(await read(body, [table('No'), each(click('View'), AMOUNT)]), [10, 20, 30]);
  });

  test('in detail rows that stay open', async () => {
    const body = `${orders(() => '<button>View</button>')}<script>rows.onclick = ({ target }) => { const row = target.closest('tr');
      row.insertAdjacentHTML('afterend', '<tr><td colspan="3"><p>Amount: ' + row.cells[0].textContent.slice(2) + '0</p></td></tr>') }</script>`;
    expectValues(await read(body, [table('No'), each(click('View'), AMOUNT)]), [10, 20, 30]);
  });

  test('rows that say the same, across two pages', async () => {
    const row = (number) => tr(number === 2 ? 'Bo' : 'Ann', 'Open', `<a href="/order?n=${number}">View</a>`);
    const body = ({ query }) =>
      page(
        query.has('p')
          ? grid(['Customer', 'State', ''], row(3), row(4))
          : `${grid(['Customer', 'State', ''], row(1), row(2))}<a href="?p=2">Next</a>`,
      );
    expectValues(await read(body, [table('Customer'), each(click('View'), AMOUNT)]), [10, 20, 30, 40]);
  });

  test('twins in a list that moves the last one opened to its end', async () => {
    let order = [1, 2, 3];
    site.routes['GET /recent'] = ({ query }) => {
      const number = Number(query.get('n'));
      order = [number, ...order.filter((other) => other !== number)];
      return page(`<p>Amount: ${number}0</p>`);
    };
    const body = ({ reply }) =>
      reply(
        200,
        page(
          grid(
            ['Customer', 'State', ''],
            ...order.toReversed().map((number) => tr('Ann', 'Open', `<a href="/recent?n=${number}">View</a>`)),
          ),
        ),
        { 'cache-control': 'no-store' },
      );
    expectValues(await read(body, [table('Customer'), each(click('View'), AMOUNT)]), [30, 20, 10]);
  });

  test('a row whose number is another row’s count', async () => {
    const row = (number, count) => `<tr onclick="location = '/order?n=${number}'"><td>${number}<td>${count}</tr>`;
    const body = grid(['No', 'Items'], row(3, 1), row(2, 3), row(1, 2));
    expectValues(await read(body, [table('No'), each(click({ row: '{{item.No}}' }), AMOUNT)]), [30, 20, 10]);
  });
});
