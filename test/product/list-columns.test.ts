import { expect, test } from 'vitest';
import { collect, definitionOf, navigate, useSharedWbt, useSite } from '../support/fixtures.js';
import { times } from '../support/forms.js';
import { startSite } from '../support/site.js';

const wbt = useSharedWbt({ settings: { step_seconds: 2 } });
const site = await useSite(startSite());

const line =
  (tag) =>
  (...cells) =>
    `<tr>${cells.map((cell) => `<${tag}>${cell}</${tag}>`).join('')}</tr>`;
const [th, td] = [line('th'), line('td')];
const table = (head, ...rows) => `<h1>Stock</h1><table><thead>${head}</thead><tbody>${rows.join('')}</tbody></table>`;
const TICK = '<input type="checkbox">';
const ACTIONS = '<div style="position: relative; left: -9999em"><a href="#">Edit</a> | <a href="#">Bin</a></div>';
const mail = (from, subject) => td(`<span class="from">${from}</span> <span class="subject">${subject}</span>`, TICK);
const MAILS = `<h1>Stock</h1><table>${mail('Ann', 'Bolts')}${mail('Ben', 'Nuts')}${mail('Cy', 'Pins')}</table>`;

async function rowsOf(html, rest) {
  const steps = [navigate(site.serve(html).url), collect('rows', 'Stock', { as: 'table', ...rest })];
  const { complete, data, message } = await wbt.tryOut(definitionOf('columns', steps));
  expect(complete, message).toBe(true);
  return data.rows;
}

test.each([
  [
    '"#" beside a tick box',
    table(th(TICK, '#', 'Part'), td(TICK, 7, 'Bolt'), td(TICK, 8, 'Nut')),
    [
      { '#': '7', Part: 'Bolt' },
      { '#': '8', Part: 'Nut' },
    ],
  ],
  [
    'headings that are signs',
    table(th('Part', '%', '€', '+/-'), td('Bolt', 1, 2, 3)),
    [{ Part: 'Bolt', '%': '1', '€': '2', '+/-': '3' }],
  ],
  ['one row with a command', table(th('Part', ''), td('Bolt', '<a href="/edit">Edit</a>')), [{ Part: 'Bolt' }]],
  ['commands off the screen', table(th('Part', 'Shelf'), td(`Bolt${ACTIONS}`, 'S1')), [{ Part: 'Bolt', Shelf: 'S1' }]],
  [
    'records of two rows',
    table(
      th('Part', 'Count') + th('Shelf', 'Keeper'),
      td('Bolt', 4),
      td('North', 'Ann'),
      td('Nut', 9),
      td('South', 'Ben'),
    ),
    [
      { Part: 'Bolt', Count: '4', Shelf: 'North', Keeper: 'Ann' },
      { Part: 'Nut', Count: '9', Shelf: 'South', Keeper: 'Ben' },
    ],
  ],
  [
    'cells in parts',
    MAILS,
    [
      { from: 'Ann', subject: 'Bolts' },
      { from: 'Ben', subject: 'Nuts' },
      { from: 'Cy', subject: 'Pins' },
    ],
  ],
  [
    'a title that is only large, in a bar of its own',
    `<nav><div style="font-size: 22px">Stock</div></nav><table>${th('Part', 'Shelf')}${td('Bolt', 'S1')}</table>
      <div style="font-size: 22px">Staff</div><table>${th('Name', 'Room')}${td('Ann', '4')}</table>`,
    [{ Part: 'Bolt', Shelf: 'S1' }],
  ],
  [
    'a first record in bold',
    `<h1>Stock</h1><table><tr style="font-weight: bold"><td><a href="/1">Bolt</a><td>S1${td('<a href="/2">Nut</a>', 'S2')}</table>`,
    [
      { column_1: 'Bolt', column_2: 'S1' },
      { column_1: 'Nut', column_2: 'S2' },
    ],
  ],
  [
    'a grid made of two tables',
    `<h1>Stock</h1><div role="grid"><table role="presentation"><tr role="row"><th role="columnheader">Part<th role="columnheader">Shelf</table>
      <table role="presentation"><tr role="row"><td role="gridcell">Bolt<td role="gridcell">S1</table></div>`,
    [{ Part: 'Bolt', Shelf: 'S1' }],
  ],
  [
    'a menu entry and a form under the same title',
    `<ul><li><a href="/a">Stock</a><li><a href="/b">Staff</a></ul><h1>Stock</h1><table>${td('<label>State</label>', '<select><option>Open</select>')}</table>
      <table>${th('Part', 'Shelf')}${td('Bolt', 'S1')}</table>`,
    [{ Part: 'Bolt', Shelf: 'S1' }],
  ],
  [
    'an empty table over another with the same headings',
    `<div>${table(th('Part', 'Shelf'))}<h2>Sold</h2><table>${th('Part', 'Shelf')}${td('Bolt', 'S1')}</table></div>`,
    [],
  ],
])('%s', async (_kind, html, rows) => {
  expect(await rowsOf(html)).toEqual(rows);
});

const STYLE =
  '<style>table { border-spacing: 0 } td, th, .c { width: 100px; height: 30px; padding: 0 } .r { display: flex }</style>';
const HEADER = `<table><colgroup><col><col></colgroup><thead>${th('Part', 'Shelf')}</table>`;
const BODY = td('Bolt', 'S1') + td('Nut', 'S2');
const boxes = (rowRole, cellRole, ...cells) =>
  `<div class="r" ${rowRole}>${cells.map((cell) => `<div class="c" ${cellRole}>${cell}</div>`).join('')}</div>`;
const records = (...roles) => boxes(...roles, 'Bolt', 'S1') + boxes(...roles, 'Nut', 'S2');

test.each([
  ['over a second table', `${HEADER}${'<div>'.repeat(4)}<table>${BODY}</table>`],
  ['over boxes', `${HEADER}<div>${records('', '')}</div>`],
  [
    'over a copy of it',
    `${HEADER}<div style="overflow: hidden"><table style="margin-top: -30px"><thead>${th('Part', 'Shelf')}<tbody>${BODY}</table></div>`,
  ],
  [
    'after its rows',
    `<div role="table" style="display: flex; flex-direction: column-reverse"><div>${records('role="row"', 'role="cell"')}</div>
      ${boxes('role="row"', 'role="columnheader"', 'Part', 'Shelf')}</div>`,
  ],
])('a header that stands apart, %s, names the columns of a list and of a row', async (_kind, grid) => {
  const html = `${STYLE}<h1>Stock</h1><div>${grid}</div>`;
  expect(await rowsOf(html)).toEqual([
    { Part: 'Bolt', Shelf: 'S1' },
    { Part: 'Nut', Shelf: 'S2' },
  ]);
  const steps = [navigate(site.serve(html).url), collect('shelf', { row: 'Nut', find: 'Shelf' })];
  expect((await wbt.tryOut(definitionOf('cell', steps))).data).toEqual({ shelf: 'S2' });
});

test('a header over rows that fit no columns is no empty list', async () => {
  const rows = times(
    3,
    (at) => `<div class="r"><div>Bolt ${at} lies on</div><div>shelf S${at}</div><div>since May</div></div>`,
  );
  const { url } = site.serve(`${STYLE}<h1>Stock</h1><div>${HEADER}<div>${rows}</div></div>`);
  expect(
    await wbt.tryOut(definitionOf('unread', [navigate(url), collect('rows', 'Stock', { as: 'table' })])),
  ).toMatchObject({
    complete: false,
    message: expect.stringContaining('3 rows with no text under its headings'),
  });
});

test('headings that differ by a sign alone are told apart', async () => {
  const columns = [{ find: '> 30 days', name: 'late' }];
  expect(await rowsOf(table(th('&lt; 30 days', '&gt; 30 days'), td(1, 2)), { columns })).toEqual([{ late: '2' }]);
});

test('a grid that draws only the columns in view gives them all', async () => {
  const html = `<h1>Stock</h1><div role="grid" id="grid" style="width: 400px; overflow: auto"></div><script>
    const cell = (role, at, text) => '<div role="' + role + '" aria-colindex="' + (at + 1) + '" style="position: absolute; width: 100px; left: ' + at * 100 + 'px">' + text + '</div>';
    const row = (number, role, text) => '<div role="row" aria-rowindex="' + number + '" style="position: relative; width: 1200px; height: 30px">'
      + [0, 1, 2, 3, 4].map((at) => at + Math.floor(grid.scrollLeft / 100)).filter((at) => at < 12).map((at) => cell(role, at, text + at)).join('') + '</div>';
    (grid.onscroll = () => { grid.innerHTML = row(1, 'columnheader', 'W') + row(2, 'gridcell', 'a') + row(3, 'gridcell', 'b') })()</script>`;
  const recordOf = (mark) => Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`W${at}`, `${mark}${at}`]));
  expect(await rowsOf(html)).toEqual([recordOf('a'), recordOf('b')]);
});

test.each([
  [
    table(
      th(TICK, '#', 'Part'),
      times(5, (at) => td(TICK, at + 1, `Part ${at}`)),
    ),
    { number: '1', part: 'Part 0' },
    { number: '5', part: 'Part 4' },
    5,
  ],
  [MAILS, { from: 'Ann', subject: 'Bolts' }, { from: 'Cy', subject: 'Pins' }, 3],
])(
  'teaching proposes the columns that hold data, and shows the count with the first and last rows: %#',
  async (html, first, last, count) => {
    const agent = await wbt.agent();
    const chore = { description: 'Stock.', wbt_type: 'getting_data', wbt_automation_mode: 'autonomous' };
    await agent.teach('start', { ...chore, name: `stock_${count}`, url: site.serve(html).url });
    const [step] = (await agent.teach('look')).proposal.steps;
    const { checks } = await agent.teach('add_steps', { steps: [step] });
    expect(checks.at(-1)).toMatchObject({
      seen: expect.stringContaining(`has ${count} rows. That is the whole list.`),
      first_row: JSON.stringify(first),
      last_row: JSON.stringify(last),
    });
  },
);
