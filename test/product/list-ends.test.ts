import { describe, expect, test } from 'vitest';
import { click, collect, definitionOf, navigate, useSharedWbt, useSite } from '../support/fixtures.js';
import { LAYOUTS, recordsOf, serveList } from '../support/made-lists.js';
import { page, startSite } from '../support/site.js';

const wbt = useSharedWbt({ settings: { step_seconds: 2 } });
const site = await useSite(startSite());

const ROWS = collect('rows', 'Code', { as: 'table' });
const tableOf = (records) =>
  LAYOUTS.table.whole(records.map((record) => LAYOUTS.table.row(Object.values(record))).join(''));
const read = (url, ...steps) =>
  wbt.tryOut(definitionOf('ends', [navigate(url), ...(steps.length > 0 ? steps : [ROWS])]));
const readPage = (html, ...steps) => read(site.serve(html).url, ...steps);

function expectWhole({ complete, data, message }, count) {
  expect({ complete, rows: data?.rows }, message).toEqual({ complete: true, rows: recordsOf(count) });
}

describe('a whole list', () => {
  test('that misses the first time its end comes into view is scrolled to it again', async () => {
    const rest = recordsOf(80)
      .slice(60)
      .map((record) => LAYOUTS.table.row(Object.values(record)));
    const script = `let seen = 0; new IntersectionObserver((all) => {
      if (all.at(-1).isIntersecting && ++seen === 2) a.insertAdjacentHTML('beforeend', ${JSON.stringify(rest.join(''))}) }).observe(o)`;
    expectWhole(
      await readPage(`${tableOf(recordsOf(60))}<p id="o" style="height: 1px"></p><script>${script}</script>`),
      80,
    );
  });

  test.each([
    [{ way: 'links', lang: 'pl' }, 'last_page'],
    [{ way: 'numbers', lang: 'ar' }, 'last_page'],
    [{ way: 'buttons', lang: 'ja', line: 'range' }, 'total'],
    [{ way: 'icons', lang: 'ar', layout: 'boxes' }, 'last_page'],
    [{ way: 'more', lang: 'fi' }, 'last_page'],
    [{ way: 'growing', lang: 'tr', count: 70 }, 'scrolled'],
    [{ way: 'windowed', layout: 'boxes' }, 'scrolled'],
  ])('%j ends by %s', async (list, end) => {
    const result = await read(serveList(site, list));
    expectWhole(result, list.count ?? 25);
    expect(result.lists).toMatchObject([{ name: 'rows', end, ...(list.line && { total: 25 }) }]);
  });

  test.each([
    { way: 'numbers', lang: 'pl', opensAt: 3 },
    { way: 'buttons', opensAt: 2 },
    { way: 'icons', lang: 'ja', line: 'range', opensAt: 3 },
  ])('is read from its start when the site remembers a page: %j', async (list) => {
    expectWhole(await read(serveList(site, list)), 25);
  });

  test('whose page size is stated like a total', async () => {
    const draw = ({ query }) => {
      const from = Number(query.get('offset'));
      const next = from === 0 ? '<a href="?offset=10">dalej</a>' : '';
      return page(
        `<p>Do 10 wyników od ${from + 1} do ${from + 10}</p>${tableOf(recordsOf(20).slice(from, from + 10))}${next}`,
      );
    };
    expectWhole(await readPage(draw), 20);
  });

  test.each([
    [
      'a strip beside it',
      '<div id="strip" style="width: 18px; height: 300px; overflow-y: scroll"><div style="height: 1200px"></div></div>',
      'strip.onscroll = () => draw(strip.scrollTop)',
    ],
    ['the wheel alone', '', 'let y = 0; a.onwheel = ({ deltaY }) => draw(y = Math.max(0, Math.min(y + deltaY, 900)))'],
  ])('whose rows stand still, and are moved by %s', async (_how, strip, script) => {
    const html = `<div style="display: flex; align-items: end">${tableOf(recordsOf(10))}${strip}</div><script>
      const all = ${JSON.stringify(recordsOf(40).map(Object.values))};
      function draw(top) { [...a.rows].forEach((row, at) => [...row.cells].forEach((cell, column) => { cell.textContent = all[Math.round(top / 30) + at][column] })) }
      ${script}</script>`;
    expectWhole(await readPage(html), 40);
  });

  test('whose pager has a command inside the name of a class', async () => {
    const html = `${tableOf(recordsOf(10))}<div><button class="clearfix non-selectable" disabled>Wstecz</button>
      <button class="clearfix non-selectable" onclick="a.innerHTML = rest.innerHTML; this.disabled = true">Dalej</button></div>
      <template id="rest">${recordsOf(14)
        .slice(10)
        .map((record) => LAYOUTS.table.row(Object.values(record)))
        .join('')}</template>`;
    expectWhole(await readPage(html), 14);
  });

  test('with a button under it that is no pager', async () => {
    expectWhole(
      await readPage(`${tableOf(recordsOf(4))}<p><button onclick="this.after('Gotowe')">Pokaż opis</button></p>`),
      4,
    );
  });

  test.each(["fetch('/pages/7', { method: 'POST', body: 'page=2' })", "location = '/pages/7?usun=1'"])(
    'sends nothing by a button under it that does %s',
    async (script) => {
      const { data } = await readPage(`${tableOf(recordsOf(4))}<p><button onclick="${script}">Zatwierdź</button></p>`);
      expect([data.rows, site.received.filter(({ path }) => path === '/pages/7')]).toEqual([recordsOf(4), []]);
    },
  );
});

describe('a list says why it is not whole', () => {
  test.each([
    [{ way: 'links', lang: 'pl', failure: 'overloaded' }, /HTTP 503/],
    [{ way: 'more', lang: 'ja', failure: 'throttled' }, /HTTP 429/],
    [{ way: 'growing', failure: 'dropped' }, /request failed/],
    [{ way: 'buttons', line: 'range', failure: 'forbidden' }, /counts 25 rows, and 10 were read.*HTTP 403/],
  ])('%j', async (list, why) => {
    expect(await read(serveList(site, list))).toMatchObject({
      complete: false,
      data: { rows: recordsOf(10) },
      lists: [{ end: 'unknown', message: expect.stringMatching(why) }],
    });
  });

  test.each(['Only the first 10 of 30 are shown', 'Wyświetlono 10 z 30', '30件中 1〜10件'])('"%s"', async (line) => {
    expect(await readPage(`${tableOf(recordsOf(10))}<p>${line}</p>`)).toMatchObject({
      complete: false,
      lists: [{ rows: 10, total: 30 }],
    });
  });

  test('"No data" after a request that failed is no empty list', async () => {
    site.routes['GET /down'] = ({ reply }) => reply(503, '');
    const html = `${tableOf([])}<p id="none"></p><script>fetch('/down').then(() => { none.textContent = 'No data' })</script>`;
    expect(await readPage(html)).toMatchObject({ complete: false, message: expect.stringContaining('HTTP 503') });
  });

  test('its pager is gone, or a column is suddenly empty', async () => {
    let state = 'sound';
    const { url } = site.serve(({ query }) => {
      const records = recordsOf(15).map((record) => (state === 'emptied' ? { ...record, Town: '' } : record));
      if (query.has('page')) return page(tableOf(records.slice(10)));
      return page(tableOf(records.slice(0, 10)) + (state === 'unpaged' ? '' : '<a href="?page=2">Next</a>'));
    });
    await wbt.import(definitionOf('known', [navigate(url), ROWS]));
    expectWhole(await wbt.run('known'), 15);
    state = 'unpaged';
    expect(await wbt.run('known')).toMatchObject({
      complete: false,
      message: expect.stringContaining('pager that used to follow is gone'),
    });
    state = 'emptied';
    expect(await wbt.run('known')).toMatchObject({
      complete: false,
      message: expect.stringContaining('"Town" is empty'),
    });
    state = 'sound';
    expectWhole(await wbt.run('known'), 15);
  });
});

describe('a row is looked for in the whole list', () => {
  const sumOf = (row) => collect('sum', { row, find: 'Sum' });

  test.each([
    { way: 'links', lang: 'pl' },
    { way: 'buttons', opensAt: 3 },
    { way: 'growing' },
    { way: 'windowed' },
    { way: 'numbers', layout: 'boxes' },
  ])('%j', async (list) => {
    expect(await read(serveList(site, { ...list, count: 40 }), sumOf('K-1019'))).toMatchObject({
      status: 'succeeded',
      data: { sum: '57.50' },
    });
  });

  test('its twin on a later page makes it ambiguous, and a list that breaks off proves nothing', async () => {
    expect(await read(serveList(site, { way: 'links', count: 20 }), sumOf('Town 1'))).toMatchObject({
      status: 'ambiguous',
    });
    expect(await read(serveList(site, { way: 'links' }), sumOf('K-2000'))).toMatchObject({ status: 'not_found' });
    expect(await read(serveList(site, { way: 'more', failure: 'overloaded' }), sumOf('K-1019'))).toMatchObject({
      status: 'failed',
      message: expect.stringContaining('could not be read to its end'),
    });
  });

  test('the commands that a row shows under the pointer are there after its list has been read', async () => {
    const command = (code) => `<button onclick="out.textContent = 'Opened: ${code}'">Edit</button>`;
    const rows = recordsOf(3).map(({ Code, Town }) => LAYOUTS.table.row([Code, Town, command(Code)]));
    const result = await readPage(
      `<style>tr:not(:hover) button { visibility: hidden }</style>${LAYOUTS.table.whole(rows.join(''))}<p id="out"></p>`,
      { do: 'hover', target: 'K-1001' },
      click({ row: 'K-1001', find: 'Edit' }),
      collect('opened', 'Opened'),
    );
    expect(result.data, result.message).toEqual({ opened: 'K-1001' });
  });

  test('an icon with no name is clicked in a row of plain boxes', async () => {
    const icon = (name, code) =>
      `<i class="fa fa-${name}" style="cursor: pointer; display: inline-block; width: 16px; height: 16px" onclick="out.textContent = 'Opened: ${name} ${code}'"></i>`;
    const rows = recordsOf(3).map(({ Code, Town }) =>
      LAYOUTS.boxes.row([Code, Town, icon('trash', Code) + icon('pencil', Code)]),
    );
    const result = await readPage(
      `${LAYOUTS.boxes.whole(rows.join(''))}<p id="out"></p>`,
      click({ row: 'K-1001', find: 'Edit' }),
      collect('opened', 'Opened'),
    );
    expect(result.data, result.message).toEqual({ opened: 'pencil K-1001' });
  });
});
