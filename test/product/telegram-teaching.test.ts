import { afterEach, expect, test } from 'vitest';
import { pair, startBotApi } from '../support/bot-api.js';
import { useSite, useWbt } from '../support/fixtures.js';
import { CREDENTIALS } from '../support/gatehouse.js';
import { filesHolding } from '../support/leaks.js';
import { CODE, startOffice } from '../support/office.js';
import { sealByHand } from '../support/sealer.js';
import { eventually } from '../support/wbt.js';

const api = await useSite(startBotApi());
const office = await useSite(startOffice({ asksCode: true }));
const wbt = useWbt({ env: { WBT_TELEGRAM_API: api.url } });
const phone = await pair(wbt, api);
const NEXT = /What do you do next/;

afterEach(() => expect(api.refused).toEqual([]));

async function begin(description, name, kind, mode) {
  await phone.type(/What is the chore/, description);
  await phone.choose(/be called/, name);
  await phone.choose(/send a form/, kind);
  await phone.choose(/your approval/, mode);
}

async function passed(pattern) {
  const message = await phone.next(/That worked|That did not work/);
  expect([message.text, message.photo !== undefined]).toEqual([expect.stringMatching(pattern), true]);
}

test('a WBT is created, run, edited at approval and given a code entirely by chat', async () => {
  phone.say('/new');
  await begin('Add an order', 'add_order', 'It sends a form', 'Ask me each time');
  await phone.type(/web address/, 'not an address');
  await phone.type(/That is not a web address/, office.url);
  await passed(/^That worked/);
  await phone.choose(/Shall I sign in/, 'Sign in');

  const asked = await phone.next(/needs your password/);
  const inClear = phone.say(`${CREDENTIALS.username} ${CREDENTIALS.password}`);
  await phone.next(/I have deleted that message.*not end-to-end encrypted/s);
  expect([api.deleted, office.posts()]).toEqual([[inClear], []]);
  const [, seal] = /data-seal="(\w+)"/.exec((await phone.next(/password-form.html/)).file);
  const sealed = phone.say(sealByHand(seal, [CREDENTIALS.username, CREDENTIALS.password]));
  await eventually(() => asked.text.includes('Answered'));
  phone.say('000000', await phone.next(/asks for a code/));
  phone.say(CODE, await phone.next(/asks for a code/));
  await passed(/Signed in/);
  expect(api.deleted).toContain(sealed);

  await phone.choose(NEXT, 'Click');
  await phone.choose(/What do you click/, 'Add order');
  await passed(/✓ Click "Add order"/);
  await phone.choose(NEXT, 'Fill in a field');
  await phone.type(/Which field/, 'Refrence');
  await phone.type(/Nothing on the page says/, 'refer');
  await phone.type(/what value/, 'ORD-1');
  await phone.choose(/from run to run/, 'Yes, ask each time');
  await passed(/ORD-1/);
  await phone.choose(NEXT, 'Fill in a field');
  await phone.choose(/Which field/, /^Customer/);
  await phone.choose(/what value/, 'Elm Cycles');
  await phone.choose(/from run to run/, 'Yes, ask each time');
  await passed(/Elm Cycles/);
  await phone.choose(NEXT, 'Fill in a field');
  await phone.choose(/Which field/, /^Quantity/);
  await phone.type(/what value/, '2');
  await phone.choose(/from run to run/, 'Yes, ask each time');
  await passed(/Quantity/);
  await phone.choose(NEXT, 'Send the form');
  await phone.choose(/Which button/, 'Save');
  await phone.choose(/for real now/, 'Send it for real');
  await passed(/The order was added/);
  await phone.choose(/prove its write/, 'Yes');
  await passed(/^That worked/);
  await phone.choose(NEXT, 'Finish');
  await phone.choose(/Publish add_order/, 'Publish');

  await phone.choose(/Published/, 'Run it');
  await phone.type(/^reference/, 'ORD-2');
  await phone.choose(/^customer/, 'Maple Books');
  await phone.type(/^quantity/, 'many');
  await phone.type(/is not a number/, '5');
  await phone.choose(/Run add_order\?/, 'Run');
  expect((await phone.next(/✅ Done/)).text).toContain('read back');

  office.sessions.clear();
  const agent = await wbt.agent();
  const waiting = await agent.call('add_order', { reference: 'ORD-3', customer: 'Elm Cycles', quantity: 700 });
  const approval = await phone.choose(/Approve this run.*quantity = 700/s, 'Edit');
  await phone.choose(/Change add_order/, '✎ quantity');
  await phone.type(/^quantity/, '7');
  await phone.choose(/Change add_order.*quantity = 7\b/s, 'Approve');
  await phone.type(/asks for a code.*login of "site" has expired/s, CODE);
  expect(await agent.finished(waiting)).toMatchObject({ status: 'succeeded', verified: 'read_back' });
  await phone.next(/✅ Done/);
  expect([approval.text, approval.buttons]).toEqual([expect.stringMatching(/quantity = 7\n\n✅ Approved/), []]);

  expect(office.orders).toEqual([
    { reference: 'ORD-1', customer: 'Elm Cycles', quantity: '2' },
    { reference: 'ORD-2', customer: 'Maple Books', quantity: '5' },
    { reference: 'ORD-3', customer: 'Elm Cycles', quantity: '7' },
  ]);
  expect(JSON.stringify(api.sent.map(({ text }) => text))).not.toContain('sesame');
  expect(filesHolding(wbt.home, [CREDENTIALS.password])).toEqual([]);
});

test('a reading WBT is taught across a restart, on the account that is there', async () => {
  phone.skipAll();
  phone.say('/new');
  await begin('List my orders', 'list_orders', 'It only reads', 'Run at once');
  await phone.type(/web address/, office.url);
  await passed(/^That worked/);
  await phone.choose(/Shall I sign in/, 'Sign in');
  await passed(/saved login/);
  const before = await phone.next(NEXT);
  const [button] = before.buttons;
  await wbt.stop();
  await wbt.start();
  await phone.next(/WBT was restarted/);
  expect(await phone.remarkOn(phone.tap(before, button))).toBe('That is no longer asked.');

  phone.say('/new');
  await phone.choose(/Go on with a draft/, 'list_orders');
  await passed(/^That worked/);
  await phone.choose(NEXT, 'Read data');
  await phone.choose(/What shall I read/, /Reference|Orders/);
  await passed(/rows/);
  await phone.choose(NEXT, 'Finish');
  await phone.choose(/Publish list_orders/, 'Publish');
  await phone.choose(/Published/, 'Run it');
  await phone.choose(/Run list_orders\?/, 'Run');
  expect((await phone.next(/✅ Done/)).text).toContain('• reference: ORD-0 · customer: Oak Tools · quantity: 1');
});

test('a search that posts, a corrected field and a varying number of lines', async () => {
  const form = office.serve(`<h1>Picking list</h1><form method="post"><label>Name <input name="name"></label>
    <table><thead><tr><th>Item<th>Count<tbody id="rows"></table> <button type="button" id="adder">Add a line</button> <button>Save</button></form>
    <script>adder.onclick = () => rows.insertAdjacentHTML('beforeend', '<tr><td><input name="item"><td><input name="count">')</script>`);
  const start = office.serve('<form method="post"><button>Continue</button></form>', ({ redirect }) =>
    redirect(form.path),
  );
  async function fill(field, value, ...choices) {
    await phone.choose(NEXT, 'Fill in a field');
    await phone.type(/Which field/, field);
    for (const choice of choices) await phone.choose(/Which do you mean/, choice);
    await phone.type(/what value/, value);
    await phone.choose(/from run to run/, 'Yes, ask each time');
  }
  phone.skipAll();
  phone.say('/new');
  await begin('Pick goods', 'pick_goods', 'It sends a form', 'Run at once');
  await phone.type(/web address/, start.url.replace('http://', ''));
  await phone.choose(NEXT, 'Click');
  await phone.choose(/What do you click/, 'Continue');
  await phone.choose(/I have held it back/, /only searches/);
  await fill('Name', 'Typo');
  await fill('Name', 'Zed');
  await phone.choose(NEXT, 'Click');
  await phone.choose(/What do you click/, 'Add a line');
  await fill('Item', 'Bolt', 'A field of each line');
  await phone.choose(/last click make this line/, 'Yes');
  await fill('Count', '2', 'A field of each line');
  await phone.choose(NEXT, 'Send the form');
  await phone.choose(/Which button/, 'Save');
  await phone.choose(/for real now/, 'Send nothing');
  await phone.choose(NEXT, 'Finish');
  await phone.choose(/Publish pick_goods/, 'Publish');
  await phone.next(/It takes name, lines/);
  const lines = [
    { item_name: 'Nut', count: '1' },
    { item_name: 'Pin', count: '3' },
  ];
  const { status, message } = await wbt.run('pick_goods', { name: 'Ana', lines });
  expect(status, message).toBe('succeeded');
  expect(form.sent()).toEqual([{ name: 'Ana', item: ['Nut', 'Pin'], count: ['1', '3'] }]);
});
