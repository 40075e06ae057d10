import { describe, expect, test } from 'vitest';
import { click, definitionOf, fill, navigate, submit, useSharedWbt, useSite } from '../support/fixtures.js';
import { page, startSite } from '../support/site.js';

const wbt = useSharedWbt({ settings: { step_seconds: 1 } });
const site = await useSite(startSite());

const form = (fields) => `<form method="post">${fields}<p><button>Save</button></p></form>`;
const each = (steps, rest) => ({ do: 'each', of: '{{lines}}', steps, ...rest });
const rows = (inputs) => ({ inputs: [{ name: 'lines', type: 'rows', inputs }] });
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('');
const filled = (fields) => Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== ''));

describe('a weekly timesheet', () => {
  const DAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri'];
  const KEYS = DAYS.map((day) => day.toLowerCase());
  const PROJECTS = ['Apollo', 'Borealis', 'Cosmos', 'Dorado', 'Europa'];
  const sheet = (headingOf) =>
    form(`<table><tr><th>Project</th>${DAYS.map((day, index) => `<th>${headingOf(day, index)}</th>`).join('')}</tr>
      ${times(5, (line) => `<tr><td><select name="p${line}"><option>${PROJECTS.map((name) => `<option>${name}`).join('')}</select></td>${times(5, (day) => `<td><input size="3" name="h${line}${day}"></td>`)}</tr>`)}</table>`);
  const week = (monday, month) => sheet((day, index) => `${day}<br>${monday + index} ${month}`);
  const inputs = rows([
    { name: 'project', type: 'text' },
    ...KEYS.map((name) => ({ name, type: 'number', required: false })),
  ]);
  const lines = PROJECTS.map((project, line) => ({
    project,
    ...Object.fromEntries(KEYS.map((key, day) => [key, line + day / 2 + 1]).filter((_pair, day) => day !== line)),
  }));
  const expected = Object.fromEntries(
    lines.flatMap((line, index) => [
      [`p${index}`, line.project],
      ...KEYS.map((key, day) => [`h${index}${day}`, String(line[key] ?? '')]),
    ]),
  );

  test.each([
    ['the weekday', week(6, 'Jan'), week(13, 'Jan'), (day) => day],
    [
      'the headings of the week that it was taught in',
      week(6, 'Jan'),
      week(3, 'Feb'),
      (day, index) => `${day} ${6 + index} Jan`,
    ],
    [
      'place, where the headings are dates alone',
      sheet((_day, index) => `1/${6 + index}`),
      sheet((_day, index) => `2/${3 + index}`),
      (_day, index) => ({ role: 'textbox', nth: index + 1 }),
    ],
  ])('of five lines is filled from one input in two weeks, by %s', async (_how, first, second, targetOf) => {
    const served = site.serve(first);
    const steps = [
      fill('Project', '{{item.project}}'),
      ...DAYS.map((day, index) => fill(targetOf(day, index), `{{item.${KEYS[index]}}}`)),
    ];
    const definition = definitionOf('timesheet', [navigate(served.url), each(steps), submit('Save')], inputs);
    expect(await wbt.tryOut(definition, { lines })).toMatchObject({ status: 'succeeded' });
    site.routes[`GET ${served.path}`] = page(second);
    expect(await wbt.tryOut(definition, { lines })).toMatchObject({ status: 'succeeded' });
    expect(served.sent()).toEqual([expected, expected]);
  });
});

describe('lines', () => {
  const STEPS = [fill('Item', '{{item.name}}'), fill('Quantity', '{{item.count}}')];
  const INPUTS = rows([
    { name: 'name', type: 'text' },
    { name: 'count', type: 'number' },
  ]);
  const TWO = [
    { name: 'Bolt', count: 3 },
    { name: 'Nut', count: 5 },
  ];
  const pair = (index, name = '', count = '') =>
    `<label>Item <input name="i${index}" value="${name}"></label><label>Quantity <input name="q${index}" value="${count}"></label>`;
  const adder = (where) => `<div id="list"></div><button type="button" onclick="setTimeout(add, 150)">Add line</button>
    <script>let made = 0; const add = () => list.insertAdjacentHTML('${where}', '<div>${pair('#', '', 1)}</div>'.replaceAll('#', made++))</script>`;

  async function send(fields, loop, lines = TWO) {
    const served = site.serve(form(fields));
    const result = await wbt.tryOut(definitionOf('lines', [navigate(served.url), loop, submit('Save')], INPUTS), {
      lines,
    });
    return { ...result, sent: served.sent().map(filled) };
  }

  test.each([
    [
      'with the same labels',
      times(3, (index) => `<div>${pair(index)}</div>`),
      {},
      { i0: 'Bolt', q0: '3', i1: 'Nut', q1: '5' },
    ],
    ['with no box around each', times(3, pair), {}, { i0: 'Bolt', q0: '3', i1: 'Nut', q1: '5' }],
    [
      'after one that is in use',
      `<div>${pair(0, 'Nail', 9)}</div><div>${pair(1)}</div><div>${pair(2)}</div>`,
      {},
      { i0: 'Nail', q0: '9', i1: 'Bolt', q1: '3', i2: 'Nut', q2: '5' },
    ],
    [
      'made by a button, in a form that has a field of the same name',
      `<label>Quantity <input name="total"></label>${adder('beforeend')}`,
      { add: 'Add line' },
      { i0: 'Bolt', q0: '3', i1: 'Nut', q1: '5' },
    ],
    ['made at the top', adder('afterbegin'), { add: 'Add line' }, { i0: 'Bolt', q0: '3', i1: 'Nut', q1: '5' }],
  ])('%s', async (_what, fields, rest, sent) => {
    expect(await send(fields, each(STEPS, rest))).toMatchObject({ status: 'succeeded', sent: [sent] });
  });

  test('entered in one place, and handed over to a list', async () => {
    const entry = `<div>${pair('')}<button type="button" onclick="all.value += i.value + q.value; i.value = q.value = ''">Add</button></div><input type="hidden" name="all">`;
    expect(await send(entry, each([...STEPS, click('Add')]))).toMatchObject({
      status: 'succeeded',
      sent: [{ all: 'Bolt3Nut5' }],
    });
  });

  test('that are too few stop the run', async () => {
    expect(await send(`<div>${pair(0)}</div>`, each(STEPS))).toMatchObject({
      status: 'invalid_input',
      errors: [{ field: 'lines' }],
      sent: [],
    });
  });

  test('name the row and the input of a value that does not fit', async () => {
    const lists = times(
      2,
      (index) =>
        `<div><label>Item <select name="i${index}"><option><option>Bolt</select></label><label>Quantity <input></label></div>`,
    );
    expect(await send(lists, each(STEPS))).toMatchObject({
      status: 'invalid_input',
      errors: [{ field: 'lines[1].name' }],
      candidates: ['Bolt'],
      sent: [],
    });
    expect(await send(lists, each(STEPS), [{ name: 'Bolt', count: 'many' }])).toMatchObject({
      status: 'invalid_input',
      errors: [{ field: 'lines[0].count' }],
    });
  });

  test('are taught, and a step inside the loop is repaired by its own id', async () => {
    const served = site.serve(form(times(2, (index) => `<div>${pair(index)}</div>`)));
    const agent = await wbt.agent();
    await agent.teach('start', {
      name: 'taught',
      description: 'Order.',
      wbt_type: 'submitting_form',
      wbt_automation_mode: 'autonomous',
      url: served.url,
    });
    await agent.teach('add_steps', {
      inputs: [{ ...INPUTS.inputs[0], example: [TWO[0]] }],
      steps: [each(STEPS, { of: 'lines' }), submit('Save')],
    });
    await agent.teach('publish');
    const { tools } = await agent.client.listTools();
    expect(tools.find(({ name }) => name === 'taught').inputSchema.properties.lines).toMatchObject({
      type: 'array',
      items: { required: ['name', 'count'] },
    });

    site.routes[`GET ${served.path}`] = page(
      form(times(2, (index) => `<div>${pair(index).replace('Quantity <input name="q', 'Boxes <input name="b')}</div>`)),
    );
    const broken = await agent.call('taught', { lines: TWO });
    expect(broken).toMatchObject({ status: 'broken', step_id: 's4', written: 'no' });
    await agent.teach('edit', { wbt: 'taught' });
    await agent.teach('add_steps', { step_id: 's4', steps: [fill('Boxes', '{{item.count}}')] });
    await agent.teach('publish');
    expect((await agent.call('taught', { lines: TWO })).status).toBe('succeeded');
    expect(served.sent().at(-1)).toEqual({ i0: 'Bolt', b0: '3', i1: 'Nut', b1: '5' });
  });
});

test('look proposes one input of rows for a grid, by names that last', async () => {
  const cells = (line) => `<tr><td><input name="t${line}"><td><input name="m${line}" type="number">`;
  const served = site.serve(form(`<table><tr><th>Task<th>Mon 6 Jan${times(3, cells)}</table>`));
  const agent = await wbt.agent();
  await agent.teach('start', {
    name: 'hours',
    description: 'Hours.',
    wbt_type: 'submitting_form',
    wbt_automation_mode: 'autonomous',
    url: served.url,
  });
  const { proposal } = await agent.teach('look');
  expect(proposal.steps[0]).toEqual(each([fill('Task', '{{item.task}}'), fill('Mon', '{{item.mon}}')]));
  const example = [
    { task: 'Paint', mon: 2 },
    { task: 'Sand', mon: 6 },
  ];
  await agent.teach('add_steps', { steps: proposal.steps, inputs: [{ ...proposal.inputs[0], example }] });
  expect(served.sent().map(filled)).toEqual([{ t0: 'Paint', m0: '2', t1: 'Sand', m1: '6' }]);
});
