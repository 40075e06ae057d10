import { describe, expect, test } from 'vitest';
import { pair, startBotApi } from '../support/bot-api.js';
import { inspectScreen, useOwnersBrowser } from '../support/console.js';
import { click, collect, definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { startFlights } from '../support/flights.js';
import { CREDENTIALS } from '../support/gatehouse.js';
import { filesHolding, holds } from '../support/leaks.js';
import { startOffice } from '../support/office.js';
import { demonstrated, reachableBrowser, stepsIn } from '../support/person.js';
import { calls, says, startModel } from '../support/scripted-model.js';
import { page } from '../support/site.js';
import { atTerminal } from '../support/terminal.js';
import { eventually } from '../support/wbt.js';

const api = await useSite(startBotApi());
const model = await useSite(startModel());
const office = await useSite(startOffice());
const flights = await useSite(startFlights());
const browser = await reachableBrowser();
const wbt = useWbt({ env: { WBT_TELEGRAM_API: api.url, WBT_BROWSER: browser.path } });
const owner = await useOwnersBrowser(wbt);
const agent = await wbt.agent();

const text = (name) => ({ name, type: 'text' });
const shop = flights.serve('<p>Best customer: Maple Books</p>');
const notes = flights.serve(
  '<form method="post"><label>Note <input name="note"></label><button>Save</button></form>',
  ({ fields, drop }) => (fields.note === 'lost' ? void drop() : page('<p role="status">The note was saved.</p>')),
);
await wbt.addAccount('office', { url: office.url, ...CREDENTIALS });
for (const definition of [
  definitionOf('best_customer', [navigate(shop.url), collect('customer', 'Best customer')]),
  definitionOf(
    'add_order',
    [
      navigate(office.url),
      click('Add order'),
      fill('Reference', '{{reference}}'),
      fill('Customer', '{{customer}}'),
      submit('Save'),
    ],
    { account: 'office', wbt_automation_mode: 'supervised', inputs: [text('reference'), text('customer')] },
  ),
  definitionOf('add_note', [navigate(notes.url), fill('Note', '{{note}}'), submit('Save')], { inputs: [text('note')] }),
])
  await wbt.operate('import', { definition });
await wbt.json('site', 'share', flights.origin);

const ask = async (...args) => {
  const { code, stdout } = await wbt.cli(['ask', ...args, '--json']);
  return { code, ...JSON.parse(stdout) };
};
const statuses = ({ steps }) => steps.map(({ tool, status }) => `${tool} ${status}`);
const notesOf = (note) => notes.sent().filter((sent) => sent.note === note).length;
const ordersOf = (reference) => office.orders.filter((order) => order.reference === reference);
const chain = (reference) => [
  calls('best_customer', {}),
  ({ data }) => calls('add_order', { reference, customer: data.customer }),
  ({ status }) => calls('add_note', { note: `${reference} ${status}` }),
  says('The order is in.'),
];
const extract = (goal, rest) =>
  agent.call('wbt_extract', {
    site: flights.origin,
    goal,
    output_schema: { type: 'object', required: ['flights'] },
    ...rest,
  });

test('with no model, it says how to set one up', async () => {
  const told = { error: 'model_unavailable', next: expect.stringContaining('wbt config set model_url') };
  expect(await ask('Add a note')).toMatchObject({ code: 1, ...told });
  expect(await extract('Flights')).toMatchObject(told);
  expect((await wbt.operate('problems', {})).total).toBe(0);
  const inbox = await owner.open();
  await inbox.goto(`${wbt.server.url}/#/`);
  await inbox.getByRole('link', { name: 'Name one in the settings' }).click();
  await inbox.getByLabel('The model’s name').waitFor();
  await owner.closeTabs();
  await wbt.configure('model_url', `${model.url}/`);
  await wbt.configure('model', 'scripted');
});

describe('wbt ask', () => {
  test('chains three WBTs, refuses an invented tool and bad arguments, and waits for the owner', async () => {
    const [first, ...rest] = chain('ASK-1');
    model.play(
      calls('add_orders', {}),
      calls('wbt_answer', { request_id: 'req_1', decision: 'approve' }),
      calls('add_order', { reference: 5, colour: 'red' }),
      calls('add_note', '{"note": '),
      first,
      ...rest,
    );
    const waiting = await ask('Order for my best customer, and note it');
    expect(waiting).toMatchObject({ code: 3, status: 'waiting' });
    expect([ordersOf('ASK-1'), model.script.length]).toEqual([[], 2]);
    await wbt.approve(waiting.steps.at(-1).request);
    const report = await ask('--problem', waiting.problem_id);

    expect(report).toMatchObject({ code: 0, answer: 'The order is in.', message: 'Saved by: add_order, add_note.' });
    expect(statuses(report).slice(3)).toEqual([
      'add_note refused',
      'best_customer succeeded',
      'add_order succeeded',
      'add_note succeeded',
    ]);
    expect(
      model
        .results()
        .slice(0, 4)
        .map(({ message }) => message),
    ).toEqual([
      'There is no tool "add_orders". Did you mean "add_order"? Nothing was called.',
      expect.stringMatching(/^There is no tool "wbt_answer"/),
      expect.stringMatching(/customer: It is required.*colour: It is not expected.*reference: It must be string/),
      'The arguments must be one JSON object. Nothing was called.',
    ]);
    expect([ordersOf('ASK-1'), notesOf('ASK-1 succeeded')]).toMatchObject([[{ customer: 'Maple Books' }], 1]);
    const problem = await wbt.operate('wbt_problem', { action: 'get', problem_id: report.problem_id });
    expect([problem.status, problem.runs.length]).toEqual(['resolved', 3]);
    expect(holds(Buffer.from(JSON.stringify(model.asked())), [CREDENTIALS.password, ...office.sessions])).toBe(false);
  });

  test('at a terminal it shows each step and asks for the approval, and Ctrl-C stops the conversation', async () => {
    model.play(...chain('TTY-1'));
    const terminal = atTerminal(wbt, 'ask', 'Order for my best customer');
    await terminal.shows(/Allow it\?/);
    terminal.type('y');
    const { code, screen } = await terminal.ended();
    expect(screen).toMatch(/1\. best_customer.*TTY-1.*Maple Books.*2\. add_order.*3\. add_note.*The order is in/s);
    expect([code, ordersOf('TTY-1').length]).toEqual([0, 1]);

    for (const isAtPrompt of [true, false]) {
      model.play(calls('best_customer', {}), isAtPrompt ? chain('TTY-2')[1] : () => new Promise(() => undefined));
      const stopped = atTerminal(wbt, 'ask', 'Order again');
      await stopped.shows(isAtPrompt ? /Allow it\?/ : /1\. best_customer/);
      stopped.type('\x03');
      const end = await stopped.ended();
      const [{ problem_id }] = (await wbt.operate('problems', {})).problems;
      const { status } = await wbt.operate('ask_status', { problem_id });
      expect([end.code, status, await wbt.requests(), ordersOf('TTY-2')]).toEqual([1, 'cancelled', [], []]);
    }
  });

  test('sends no write twice, whatever the model tries', async () => {
    const note = (words, rest) => calls('add_note', { note: words, ...rest });
    const byName = calls('wbt_executor', { wbt: 'add_note', parameters: [{ key: 'note', value: 'a' }] });
    model.play(note('a'), note('b'), note('a'), byName, note('a', { idempotency_key: 'new' }), says('Done.'));
    await ask('Two notes');
    expect([notesOf('a'), notesOf('b')]).toEqual([1, 1]);

    model.play(note('lost'), note('lost again'));
    const report = await ask('A note');
    expect(report).toMatchObject({
      code: 1,
      status: 'failed',
      message: expect.stringContaining('May have been saved'),
    });
    expect([notesOf('lost'), model.script.length]).toEqual([1, 1]);
  });

  test("tells the model of the owner's edit, and a reply does not forget what was saved", async () => {
    const order = (reference) => calls('add_order', { reference, customer: 'Elm Cycles' });
    model.play(order('ASKED'), order('EDITED'), says('Done.'), says('You are welcome.'));
    const { problem_id, steps } = await ask('Order');
    await wbt.json('approve', steps[0].request.id, '--set', 'reference=EDITED');
    expect((await ask('--problem', problem_id)).steps).toMatchObject([
      { input: { reference: 'EDITED' } },
      { status: 'refused' },
    ]);
    expect(model.results()[0].parameters_as_the_owner_changed_them.reference).toBe('EDITED');
    expect((await ask('--problem', problem_id, 'Thanks')).message).toBe('Saved by: add_order.');
    expect([ordersOf('ASKED').length, ordersOf('EDITED').length]).toEqual([0, 1]);
  });

  test('stops after a part of a chore was saved, at an empty answer, and before it hears a password', async () => {
    const steps = [navigate(notes.url), fill('Note', '{{note}}'), submit('Save'), click('Not there')];
    await wbt.operate('import', { definition: definitionOf('half', steps, { inputs: [text('note')] }) });
    model.play(calls('half', { note: 'half' }), calls('half', { note: 'half, mended' }));
    expect([(await ask('Do it')).message, model.script.length]).toEqual([
      expect.stringMatching(/no further.*Saved by: half/s),
      1,
    ]);
    model.play(says(''));
    expect(await ask('Think')).toMatchObject({ code: 1, message: expect.stringContaining('empty or cut off') });
    model.play();
    expect([(await ask('Sign in with password hunter2-x')).code, model.asked()]).toEqual([2, []]);
    expect(filesHolding(wbt.home, ['hunter2-x'])).toEqual([]);
  });

  test.each([
    ['resolved', [says('It is Maple Books.')]],
    ['collected', [says('Shall I add a note for Maple Books?')]],
    ['went_wrong', [calls('refused_note', {}), calls('best_customer', {}), says('The note is saved.')]],
  ])('after a read, its problem is %s', async (state, rest) => {
    const { url } = flights.serve('<form method="post"><button>Save</button></form>', ({ reply }) =>
      reply(422, page('<p role="alert">Error: the book is closed.</p>')),
    );
    await wbt.import(definitionOf('refused_note', [navigate(url), submit('Save')]));
    model.play(calls('best_customer', {}), ...rest);
    const { problem_id } = await ask('Note the best customer');
    expect((await wbt.operate('wbt_problem', { action: 'get', problem_id })).state).toBe(state);
    await wbt.operate('remove', { wbt: 'refused_note' });
  });

  test("the model's claim is not taken for a success, and its steps have a limit", async () => {
    model.play(calls('wbt_executor', { wbt: 'pay_everyone' }), says('Everyone is paid!'));
    const claimed = await ask('Pay');
    expect(claimed).toMatchObject({ code: 1, status: 'failed', message: 'Nothing was saved.' });
    expect((await wbt.operate('wbt_problem', { action: 'get', problem_id: claimed.problem_id })).status).toBe('open');
    model.play(...Array(20).fill(calls('wbt_list', {})));
    const endless = await ask('Loop');
    expect([endless.message, endless.steps.length]).toEqual(['It was stopped after 12 steps. Nothing was saved.', 12]);
  });

  test('ends at a no, can be cancelled, and has only the rights that it is given', async () => {
    const order = calls('add_order', { reference: 'ASK-NO', customer: 'Elm Cycles' });
    model.play(order, order);
    const first = await ask('Order');
    await wbt.reject(first.steps[0].request);
    expect([statuses(await ask('--problem', first.problem_id)), model.script.length]).toEqual([
      ['add_order denied'],
      1,
    ]);
    const { problem_id } = await ask('Order');
    expect(await ask('--problem', problem_id, '--cancel')).toMatchObject({
      message: 'It was cancelled. Nothing was saved.',
    });
    expect([await wbt.requests(), ordersOf('ASK-NO')]).toEqual([[], []]);

    expect((await wbt.cli(['token', 'rights', 'ask', 'run,answer'])).code).toBe(1);
    await wbt.json('token', 'rights', 'ask', 'none');
    model.play(calls('add_note', { note: 'forbidden' }), says('I may not.'));
    expect([statuses(await ask('Note')), notesOf('forbidden')]).toEqual([['add_note error'], 0]);
    await wbt.json('token', 'rights', 'ask', 'run');
  });

  test('promise 2: the key goes to its own origin alone, and is in no message or file', async () => {
    const key = 'sk-scripted-0123456789';
    await wbt.cli(['secret', 'model-key'], { input: key });
    model.play();
    expect((await ask('Hello')).message).toMatch(/gave no answer: The script has ended \(Bearer \[secret\]\)/);
    await wbt.configure('model_url', model.url.replace('127.0.0.1', 'localhost'));
    await ask('Hello');
    expect(model.received.map(({ headers }) => headers.authorization)).toEqual([`Bearer ${key}`, undefined]);
    expect(filesHolding(wbt.home, [key])).toEqual([]);
    await wbt.configure('model_url', model.url);
  });
});

test("in the console it goes through the page's own tools, or without them", async () => {
  for (const [reference, client] of [
    ['PAGE-1', 'webmcp'],
    ['PAGE-2', 'ask'],
  ]) {
    const inbox = await owner.open();
    if (client === 'ask') {
      await inbox.addInitScript('delete Document.prototype.modelContext; delete Navigator.prototype.modelContext');
      await inbox.reload();
    } else await inbox.waitForFunction(async () => (await document.modelContext.getTools()).length > 17);
    model.play(calls('teleport', {}), ...chain(reference));
    await inbox.getByLabel('What do you need?').fill('Order for my best customer');
    await inbox.getByRole('button', { name: 'Ask' }).click();
    await inbox.getByRole('link', { name: 'Answer the request' }).waitFor();
    await inspectScreen(inbox, 'ask-waiting');
    await inbox.getByRole('link', { name: 'Answer the request' }).click();
    await inbox.getByRole('button', { name: 'Approve', exact: true }).click();
    await eventually(() => notesOf(`${reference} succeeded`));
    await inbox.getByRole('link', { name: 'Inbox' }).first().click();
    await inbox.getByText('The model says: The order is in.').waitFor();
    await inspectScreen(inbox, 'ask-answered');
    const { runs } = await wbt.operate('runs', { limit: 3 });
    expect([runs.map((run) => run.client), ordersOf(reference).length]).toEqual([[client, client, client], 1]);
    await owner.closeTabs();
  }
  expect(owner.faults).toEqual([]);
});

describe('wbt_extract with a goal', () => {
  const search = { tool: 'searchFlights', input: { origin: 'OTP', destination: 'LHR', date: '2031-06-15' } };
  const list = { tool: 'listFlights' };

  test('plans, and repairs twice', async () => {
    model.play(
      says('Sure!'),
      says({ plan: [search] }),
      says(`<think>{</think>\`\`\`json\n${JSON.stringify({ plan: [search, list] })}\n\`\`\``),
    );
    const result = await extract('Flights to London');
    expect(result).toMatchObject({ status: 'succeeded', repairs: 2, plan: [search, list] });
    expect(result.data.result.flights[0].id).toBe('RO391');
    const { messages } = model.asked().at(-1);
    expect([messages[1].content, messages.at(-1).content]).toEqual([
      expect.stringContaining('Search for flights between two airports'),
      expect.stringContaining('"field":"flights"'),
    ]);
  });

  test('gives up after that, and takes only one of a plan and a goal', async () => {
    model.play(...Array(4).fill(says({ plan: [search] })));
    expect(await extract('Flights to anywhere')).toMatchObject({
      isError: true,
      status: 'validation_error',
      repairs: 2,
    });
    expect(model.script).toHaveLength(1);
    expect((await extract('Flights', { plan: [list] })).error).toBe('invalid_arguments');
  });

  test("from the owner's command line, the model's write still asks", async () => {
    model.play(says({ plan: [{ tool: 'bookFlight', input: { flight: 'RO391', passenger: 'Unasked' } }] }));
    const { request } = await wbt.json(
      'site',
      'extract',
      flights.origin,
      '--goal',
      'Cheap flights',
      '--output-schema',
      '{}',
    );
    expect([request.client, flights.bookings('Unasked')]).toEqual(['ask', []]);
    await wbt.reject(request);
  });

  test('goes on with the same plan after an approval, and a repair books nothing again', async () => {
    const book = { tool: 'bookFlight', input: { flight: 'RO391', passenger: 'Goal' } };
    model.play(says({ plan: [book] }), says({ plan: [book, search, list] }));
    const waiting = await extract('Book');
    await wbt.approve(waiting.request);
    await agent.finished(waiting);
    expect(await extract('Book')).toMatchObject({ status: 'succeeded', repairs: 1 });
    expect(flights.bookings('Goal')).toHaveLength(1);
  });
});

test('it words a demonstration, seeing no value; and is no part of the replay', async () => {
  const show = (note) =>
    demonstrated(agent, browser, { url: notes.url }, async (person) => {
      await person.type('[name=note]', note);
      await person.send('Enter');
    });
  model.play(
    says({
      name: 'Jot down',
      description: 'Jot a memo down.',
      inputs: [{ was: 'note', name: 'memo', description: 'Its words' }],
    }),
  );
  const reply = await show('private words');
  expect(reply.draft).toMatchObject({
    name: 'jot_down',
    description: 'Jot a memo down.',
    inputs: [{ name: 'memo', description: 'Its words' }],
  });
  expect(stepsIn(reply)).toContainEqual(fill('Note', '{{memo}}'));
  expect(JSON.stringify(model.asked())).not.toContain('private words');
  await agent.teach('publish');
  model.play();
  expect([(await wbt.run('jot_down', { memo: 'replayed' })).status, model.asked()]).toEqual(['succeeded', []]);
  expect((await show('no answer')).notes).toContain(
    'The model gave no usable names, so these are taken from the page.',
  );
});

test('free text in Telegram shows each step, waits for an approval there, and goes on at a reply', async () => {
  const phone = await pair(wbt, api);
  model.play(says('Which reference?'), ...chain('CHAT-1'));
  phone.send({ text: 'Order while the laptop sleeps', date: 1_700_000_000 });
  await phone.next(/reached me only now/);
  phone.say('Order for my best customer');
  phone.say('CHAT-1', await phone.next(/Nothing was saved.*Which reference/s));
  await phone.next(/^Step 1\nbest_customer/);
  await phone.choose(/WBT's assistant wants to run add_order/, 'Approve');
  await phone.next(/^Step 3\nadd_note/);
  await phone.next(/Saved by: add_order, add_note.*The order is in/s);
  expect(
    model
      .asked()[1]
      .messages.slice(1)
      .map(({ content }) => content),
  ).toEqual(['Order for my best customer', 'Which reference?', 'CHAT-1']);
  expect([ordersOf('CHAT-1').length, api.refused]).toEqual([1, []]);
});
