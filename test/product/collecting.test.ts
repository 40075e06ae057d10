import { expect, test } from 'vitest';
import { click, collect, definitionOf, fill, navigate, useSharedWbt, useSite } from '../support/fixtures.js';
import { page, startSite } from '../support/site.js';

const wbt = useSharedWbt({ settings: { step_seconds: 1 } });
const site = await useSite(startSite());

function read(body, steps, options) {
  return wbt.tryOut(definitionOf('read', [navigate(site.serve(body, undefined, options).url), ...steps]));
}

test.each([
  ['a definition list', '<dl><dt>Name</dt><dd>Ada</dd><dt>Status</dt><dd>Open</dd></dl>', 'Open'],
  [
    'a table of two columns',
    '<table><tr><th>Status of sender</th><td>Away</td></tr><tr><th>Status</th><td>Open</td></tr></table>',
    'Open',
  ],
  ['one line of text', '<p>Name: Ada<br>Status: Open<br>Town: Oslo</p>', 'Open'],
  ['a bold label', '<p><b>Status:</b> Open <b>Town:</b> Oslo</p>', 'Open'],
  ['a card', '<div><div>Status</div><div>Open</div></div><div><div>Town</div><div>Oslo</div></div>', 'Open'],
  ['a read-only box', '<label>Status <input readonly value="Open"></label>', 'Open'],
  ['a dropdown', '<label>Status <select><option>New<option selected>Open</select></label>', 'Open'],
  [
    'the only row of a table',
    '<table><tr><th>Name</th><th>Status</th></tr><tr><td>Ada</td><td>Open</td></tr></table>',
    'Open',
  ],
  ['an id', '<span id="status">Open</span>', 'Open'],
  [
    'not the menu item of that name',
    '<nav><a href="/s">Status</a> <a href="/h">Help</a></nav><p>Status: Open</p>',
    'Open',
  ],
  [
    'a value that comes late',
    '<dl><dt>Status</dt><dd id="v"></dd></dl><script>fetch("/none").then(() => { v.textContent = "Open" })</script>',
    'Open',
  ],
  ['an empty value, not its neighbour', '<dl><dt>Status</dt><dd></dd><dt>Town</dt><dd>Oslo</dd></dl>', ''],
  [
    'an empty value in a card, not the next card',
    '<div><span>Status</span><span></span></div><div><span>Town</span><span>Oslo</span></div>',
    '',
  ],
])('a value by its label: %s', async (_name, body, status) => {
  expect(await read(body, [collect('status', 'Status')])).toMatchObject({
    status: 'succeeded',
    written: 'no',
    data: { status },
  });
});

test('a cell by row and column, an icon by its text, and typed values', async () => {
  const body = `<table><thead><tr><th>Nr</th><th>Summe</th><th>Datum</th><th>Bezahlt</th></tr></thead>
    <tr><td>R-10</td><td>1,00 €</td><td>1. Mai 2030</td><td></td></tr>
    <tr><td><a href="/r/1">R-1</a></td><td>1.234,56 €</td><td>3. März 2031</td><td><img alt="Ja" width="9" height="9"></td></tr></table>`;
  const cell = (name, find, as) => collect(name, { find, row: 'R-1' }, { as });
  const result = await read(
    body,
    [cell('sum', 'Summe', 'number'), cell('day', 'Datum', 'date'), cell('paid', 'Bezahlt'), cell('link', 'Nr', 'link')],
    { lang: 'de' },
  );
  expect(result.data).toEqual({ sum: 1234.56, day: '2031-03-03', paid: 'Ja', link: `${site.origin}/r/1` });
});

test('a date that could be two is not guessed', async () => {
  const result = await read('<p>Due: 03/04/2031</p>', [collect('due', 'Due', { as: 'date' })]);
  expect(result).toMatchObject({ status: 'broken', message: expect.stringContaining('2031-04-03 or 2031-03-04') });
});

test('a label with several values is not guessed', async () => {
  const result = await read(
    '<table><tr><th>Name</th><th>Status</th></tr><tr><td>Ada</td><td>Open</td></tr><tr><td>Bo</td><td>Shut</td></tr></table>',
    [collect('status', 'Status')],
  );
  expect(result).toMatchObject({
    status: 'broken',
    candidates: [expect.stringContaining('Ada'), expect.stringContaining('Bo')],
  });
});

test('a collected value feeds a later step, on another page', async () => {
  site.routes['GET /lookup'] = ({ query }) =>
    page(`<form><input name="q" aria-label="Code"><button>Go</button></form><p>Asked: ${query.get('q') ?? '-'}</p>`);
  const steps = [
    collect('code', 'Code'),
    collect('next', 'Look up', { as: 'link' }),
    navigate('{{next}}'),
    fill('Code', '{{code}}'),
    click('Go'),
    collect('asked', 'Asked'),
  ];
  expect((await read('<p>Code: K 7</p><a href="/lookup">Look up</a>', steps)).data.asked).toBe('K 7');
});

test('a collected link cannot lead off the named origins', async () => {
  const elsewhere = await startSite();
  const result = await read(`<a href="${elsewhere.origin}/">Next</a>`, [
    collect('next', 'Next', { as: 'link' }),
    navigate('{{next}}'),
  ]);
  elsewhere.close();
  expect(result.status).toBe('broken');
  expect(elsewhere.received).toEqual([]);
});

test('NUL and broken Unicode in a page do not lose the run', async () => {
  const result = await read('<p id="odd"></p><script>odd.textContent = "a\\0b\\ud800c \\\\u0000"</script>', [
    collect('odd', 'odd'),
  ]);
  expect(result).toMatchObject({ status: 'succeeded', data: { odd: expect.stringMatching(/^a.?b.c \\u0000$/) } });
});

test('long data comes in pages over MCP, and whole on the command line', async () => {
  const text = Array.from({ length: 9000 }, (_, index) => `w${index}`).join(' ');
  await read(`<p id="long">${text}</p><p>Short: yes</p>`, [collect('short', 'Short'), collect('long', 'long')]);
  expect((await wbt.json('run', 'read')).data).toEqual({ short: 'yes', long: text });

  const agent = await wbt.agent();
  const pages = [await agent.call('read')];
  while (pages.at(-1).cursor)
    pages.push(await agent.call('wbt_run_status', { run_id: pages[0].run_id, cursor: pages.at(-1).cursor }));
  expect(Math.max(...pages.map((result) => JSON.stringify(result).length))).toBeLessThan(20_000);
  expect(pages.map(({ data }) => data.long ?? '').join('')).toBe(text);
  expect(pages.map(({ data }) => data.short ?? '').join('')).toBe('yes');
});
