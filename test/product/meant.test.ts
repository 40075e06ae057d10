import { describe, expect, test } from 'vitest';
import { click, collect, definitionOf, fill, navigate, submit, useSharedWbt, useSite } from '../support/fixtures.js';
import { page, startSite } from '../support/site.js';

const wbt = useSharedWbt({ settings: { step_seconds: 1 } });
const site = await useSite(startSite());
const form = (inside, button = '<button id="go">Speichern</button>', action = '') =>
  `<h1>Lieferung</h1><form method="post" action="${action}">${inside}${button}</form>`;
const PLACE = '<p><label>Ort <input name="place"></label></p>';
let tools = 0;

/** A tool on a page that can then be changed. Each run gives what the site received in it. */
async function toolOn(html, steps, inputs = []) {
  const { url, path } = site.serve(html);
  tools += 1;
  const name = `tool_${tools}`;
  await wbt.import(
    definitionOf(name, [navigate(url), ...steps], { inputs: inputs.map((input) => ({ name: input, type: 'text' })) }),
  );
  return async (parameters, now) => {
    if (now) site.routes[`GET ${path}`] = page(now);
    const from = site.received.length;
    const result = await wbt.run(name, parameters);
    const received = site.received.slice(from);
    const sent = received.filter(({ method }) => method === 'POST').map(({ fields }) => fields);
    return { ...result, sent, paths: received.map((request) => request.path) };
  };
}

describe('a row that names no column', () => {
  const row = ([number, weight]) =>
    `<tr><td>${number}</td><td>${weight}</td><td><button name="crate" value="${number}">Wiegen</button></td></tr>`;
  const crates = (headings) =>
    form(
      `<table>${headings}${[
        [7, 20],
        [8, 7],
        [9, 15],
      ]
        .map(row)
        .join('')}</table>`,
      '',
    );
  const HEADINGS = '<tr><th>Kiste</th><th>Kilo</th><th></th></tr>';

  test.each([
    ['with headings', HEADINGS, HEADINGS],
    ['with none', '', ''],
    ['whose heading is reworded', HEADINGS, HEADINGS.replace('Kiste', 'Nummer')],
  ])('is kept to the column of its first run, in a table %s', async (_how, before, after) => {
    const run = await toolOn(crates(before), [submit({ find: 'Wiegen', row: '{{crate}}' })], ['crate']);
    expect((await run({ crate: '9' })).sent).toEqual([{ crate: '9' }]);
    expect(await run({ crate: '20' }, crates(after))).toMatchObject({ status: 'not_found', sent: [] });
    expect((await run({ crate: '7' })).sent).toEqual([{ crate: '7' }]);
  });

  test('is looked for under the heading that its input is named after', async () => {
    const run = await toolOn(crates(HEADINGS), [submit({ find: 'Wiegen', row: '{{kiste}}' })], ['kiste']);
    expect(await run({ kiste: '20' })).toMatchObject({ status: 'not_found', sent: [] });
  });
});

describe('a sign', () => {
  test.each([
    ['before a figure', '&lt; 5 kg', '&gt; 5 kg', '> 5 kg'],
    ['at the end', 'Gewicht &lt;', 'Gewicht &gt;', 'Gewicht >'],
  ])('%s tells one label from another', async (_where, light, heavy, target) => {
    const boxes = [
      `<p><label>${light} <input name="light"></label></p>`,
      `<p><label>${heavy} <input name="heavy"></label></p>`,
    ];
    const run = await toolOn(form(boxes.join('')), [fill(target, '3'), submit('Speichern')]);
    expect((await run()).sent).toEqual([{ light: '', heavy: '3' }]);
    expect(await run({}, form(boxes[0]))).toMatchObject({ status: 'broken', sent: [] });
  });

  test.each([
    ['a list', '<label>Menge <select name="size"><option>&lt; 100<option>&gt; 100</select></label>'],
    [
      'radio buttons',
      '<fieldset><legend>Menge</legend><label><input type="radio" name="size" value="&lt; 100">&lt; 100</label><label><input type="radio" name="size" value="&gt; 100">&gt; 100</label></fieldset>',
    ],
  ])('is part of an option of %s', async (_kind, field) => {
    const run = await toolOn(form(field), [fill('Menge', '{{size}}'), submit('Speichern')], ['size']);
    expect(await run({ size: '100' })).toMatchObject({ status: 'invalid_input', sent: [] });
    expect((await run({ size: '> 100' })).sent).toEqual([{ size: '> 100' }]);
  });

  test("is part of a column's key", async () => {
    const table =
      '<table><tr><th>Kunde</th><th>&lt; 30 Tage</th><th>&gt; 30 Tage</th></tr><tr><td>Ada</td><td>1</td><td>2</td></tr></table>';
    const run = await toolOn(table, [collect('rows', 'Kunde', { as: 'table' })]);
    expect((await run()).data.rows).toEqual([{ Kunde: 'Ada', '< 30 Tage': '1', '> 30 Tage': '2' }]);
  });
});

describe('a button that writes', () => {
  async function redesigned(now) {
    const run = await toolOn(form(PLACE), [fill('Ort', 'Ulm'), submit('Speichern')]);
    expect((await run()).status).toBe('succeeded');
    return run({}, now);
  }

  test('may gain the words of the taught page', async () => {
    expect(await redesigned(form(PLACE, '<button id="go">Die Lieferung speichern</button>'))).toMatchObject({
      sent: [{ place: 'Ulm' }],
      healed: [{ was: 'Speichern', now: 'Die Lieferung speichern' }],
    });
  });

  test('is not pressed when it has gained others, and the owner is shown both names', async () => {
    expect(await redesigned(form(PLACE, '<button id="go">Speichern und abbuchen</button>'))).toMatchObject({
      status: 'broken',
      message: expect.stringContaining('"Speichern" now reads "Speichern und abbuchen"'),
      sent: [],
    });
  });

  test('is held back when it has been reworded and sends something else', async () => {
    const result = await redesigned(form(PLACE, '<button id="go">Lieferung speichern</button>', '/charges'));
    expect(result).toMatchObject({ written: 'no', message: expect.stringContaining('POST /charges'), sent: [] });
  });
});

test('a box may gain any word while it keeps its name, and that is listed', async () => {
  const run = await toolOn(form('<label>Amount <input name="amount"></label>'), [
    fill('Amount', '5'),
    submit('Speichern'),
  ]);
  await run();
  expect(await run({}, form('<label>Amount to pay <input name="amount"></label>'))).toMatchObject({
    sent: [{ amount: '5' }],
    healed: [{ was: 'Amount', now: 'Amount to pay' }],
  });
});

describe('a click that only moves about', () => {
  site.routes['GET /lieferungen'] = page(form(PLACE));
  site.routes['GET /form'] = form(PLACE);
  site.routes['GET /trash'] = form(PLACE);
  const opener = (label, path, tag = 'button') => `<h1>Lager</h1><${tag} role="button">${label}</${tag}><main></main>
    <script>document.querySelector('${tag}').onclick = async () => (document.querySelector('main').innerHTML = await (await fetch('${path}')).text())</script>`;

  async function taught(html, label) {
    const run = await toolOn(html, [click(label), fill('Ort', 'Ulm'), submit('Speichern')]);
    expect((await run()).status).toBe('succeeded');
    return run;
  }

  test('goes where its link led, when that is gone', async () => {
    const run = await taught('<a href="/lieferungen">Lieferungen</a>', 'Lieferungen');
    const arrived = { status: 'succeeded', sent: [{ place: 'Ulm' }], healed: [{ now: '/lieferungen' }] };
    expect([await run({}, '<button>Menü</button>'), await run()]).toMatchObject([arrived, arrived]);
  });

  test('tries the likeliest button, goes on if the taught page follows, and remembers it', async () => {
    const run = await taught(opener('Neu', '/form'), 'Neu');
    const result = await run({}, opener('Anlegen', '/form', 'span'));
    expect(result).toMatchObject({ sent: [{ place: 'Ulm' }], healed: [{ was: 'Neu', now: 'Anlegen' }] });
    const { status, healed } = await run();
    expect([status, healed]).toEqual(['succeeded', undefined]);
  });

  test('lets a button that it tries ask for nothing that the taught one did not', async () => {
    const run = await taught(opener('Neu', '/form'), 'Neu');
    const { status, paths } = await run({}, opener('Leeren', '/trash'));
    expect([status, paths.filter((path) => path === '/trash')]).toEqual(['broken', []]);
  });
});
