import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { ANA, Phone, startBotApi, TOKEN } from '../support/bot-api.js';
import { collect, definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { CREDENTIALS, puzzle } from '../support/gatehouse.js';
import { filesHolding } from '../support/leaks.js';
import { CODE, startOffice } from '../support/office.js';
import { HOSTILE, ROWS, STATEMENT, startOrderDesk } from '../support/order-desk.js';
import { atTerminal } from '../support/terminal.js';
import { eventually } from '../support/wbt.js';

const api = await useSite(startBotApi());
const desk = await useSite(startOrderDesk());
const wbt = useWbt({ env: { WBT_TELEGRAM_API: api.url } });
const phone = new Phone(api);
const note = definitionOf('add_note', [navigate(`${desk.origin}/entry`), fill('Title', '{{title}}'), submit('Save')], {
  wbt_automation_mode: 'supervised',
  inputs: [{ name: 'title', type: 'text' }],
});
for (const definition of [note, desk.order, desk.stock]) await wbt.operate('import', { definition });
const agent = await wbt.agent();

const problem = async () => (await wbt.operate('telegram_status', {})).problem;
const isWaiting = async ({ request }) =>
  (await wbt.operate('wbt_requests', { request_id: request.id })).requests.length > 0;

async function approvalOf(title) {
  const waiting = await agent.call('add_note', { title });
  const message = await phone.next(new RegExp(`Approve this run.*${waiting.request.id}$`, 's'));
  return { waiting, message, approve: message.buttons[0] };
}

beforeEach(() => phone.skipAll());
afterEach(() => expect(api.refused).toEqual([]));

describe('setting up', () => {
  const give = (token) =>
    wbt.cli(['telegram', '--json'], { input: `${token}\n` }).then(({ stdout }) => JSON.parse(stdout));

  test("a token that is none, is unknown or is another program's is refused, and not echoed", async () => {
    expect(JSON.stringify(await give('my-secret-word'))).toMatch(/^(?!.*my-secret-word).*not a bot's token/);
    expect((await give(`1${TOKEN}`)).message).toBe('Telegram does not know this token.');
    api.webhook = 'https://other.example/hook';
    expect((await give(TOKEN)).next).toMatch(/a bot of its own/);
    api.webhook = '';
    expect(await wbt.operate('telegram_status', {})).toEqual({ is_pairing: false });
  });

  test('the code pairs one person, once, and what waited already arrives', async () => {
    const waiting = await agent.call('add_note', { title: 'early' });
    const { code, url } = await give(TOKEN);
    expect(url).toBe(`https://t.me/chores_bot?start=${code}`);
    const stranger = new Phone(api, { ...ANA, id: 666 });
    stranger.say('/start 0123456789abcdef');
    new Phone(api, { ...ANA, id: 666 }, { id: -100, type: 'group' }).say(`/start ${code}`);
    phone.say(code.toUpperCase());
    stranger.say(`/start ${code}`);
    await phone.next(/Paired/);
    await phone.choose(/Approve this run.*"early"/s, 'Reject');
    expect((await agent.finished(waiting)).status).toBe('denied');
    expect(await wbt.json('telegram')).toMatchObject({ bot: 'chores_bot', paired_with: ANA.id });
    expect(api.sent.filter(({ chat_id }) => chat_id !== ANA.id)).toEqual([]);
  });

  test('at a terminal the token is hidden, and the command waits for the pairing', async () => {
    await wbt.json('telegram', 'remove');
    const terminal = atTerminal(wbt, 'telegram');
    await terminal.shows(/The bot's token/);
    terminal.type(`${TOKEN}\r`);
    phone.say((await terminal.shows(/the code (\w+)/))[1]);
    const { code, screen } = await terminal.ended();
    expect([code, screen.includes(TOKEN)]).toEqual([0, false]);
    expect(screen).toContain(`hears the Telegram user ${ANA.id}`);
  });
});

describe('a request', () => {
  test('a stranger with the same user name, a group, and a button pressed twice change nothing', async () => {
    const { waiting, message, approve } = await approvalOf('once');
    const before = api.sent.length;
    for (const other of [new Phone(api, { ...ANA, id: 666 }), new Phone(api, ANA, { id: -100, type: 'supergroup' })]) {
      other.tap(message, approve);
      other.say('/run add_note');
      other.say('/tools');
    }
    await api.drained();
    expect([await isWaiting(waiting), api.sent.length]).toEqual([true, before]);

    const reject = message.buttons.at(-1);
    const remarks = await Promise.all([approve, approve].map((button) => phone.remarkOn(phone.tap(message, button))));
    expect(remarks.sort()).toEqual(['Approved.', expect.stringMatching(/already approved. Nothing was changed/)]);
    expect(await phone.remarkOn(phone.tap(message, reject))).toMatch(/already approved/);
    expect((await agent.finished(waiting)).status).toBe('succeeded');
    await phone.next(/✅ Done/);
    expect(desk.entries('once')).toBe(1);
  });

  test('that is answered elsewhere has its message changed', async () => {
    const { waiting, message } = await approvalOf('elsewhere');
    await wbt.json('approve', waiting.request.id, '--set', 'title=changed');
    await eventually(() => message.buttons.length === 0);
    expect(message.text).toMatch(/title = "changed"\n\n✅ Approved/);
    await phone.next(/✅ Done/);
  });

  test('that is too long for a message comes whole as a file', async () => {
    const title = `${'😀'.repeat(3000)} the end`;
    const { message } = await approvalOf(title);
    expect(String((await phone.next(/message.txt/)).file)).toContain(title);
    await phone.press(message, 'Reject');
  });

  test('for a takeover brings the screenshot, and says where to go', async () => {
    const wall = desk.serve(`<h1>Are you human?</h1>${puzzle('')}`);
    await wbt.operate('import', {
      definition: definitionOf('walled', [navigate(wall.url), collect('price', 'Price')]),
    });
    for (const [value, advice] of [
      [undefined, /Come to the desktop, and run: wbt open req_/],
      ['https://wbt.example.test', /live view: https:\/\/wbt.example.test\/#\/requests\/req_\w+\n/],
    ]) {
      await wbt.operate('config_set', { name: 'public_url', value });
      const waiting = await agent.call('walled');
      const message = await phone.next(/needs your hands/);
      expect([message.text, phone.messages.at(-2).photo]).toEqual([expect.stringMatching(advice), expect.any(Buffer)]);
      await phone.press(message, 'Reject');
      await agent.finished(waiting);
    }
    await wbt.operate('config_set', { name: 'public_url' });
  });
});

describe('commands', () => {
  test('/run asks for every type of input, previews, and sends once however often Run is pressed', async () => {
    phone.say('/tools');
    await phone.choose(/Your tools.*Add an order to the order book/s, 'add_order');
    await phone.type(/^reference\nThe number on the order slip/, 'TG-1');
    await phone.type(/^due/, '03/04/2031');
    await phone.type(/could be/, '15 March 2031');
    await phone.choose(/^carrier/, 'Courier');
    await phone.type(/^Row 1 of lines: name/, 'Bolt');
    await phone.type(/^Row 1 of lines: count/, '3');
    await phone.choose(/Rows so far: 1/, 'That is all');
    await phone.choose(/Run add_order\?/, '✎ extras');
    await phone.choose(/^extras/, 'Insurance');
    await phone.choose(/So far: Insurance/, 'That is all');
    await phone.choose(/Run add_order\?/, '✎ urgent');
    await phone.choose(/^urgent/, 'Yes');
    await phone.choose(/Run add_order\?/, '✎ drawing');
    await phone.type(/^drawing/, '/etc/hostname');
    await phone.next(/Send the file itself/);
    phone.send({ document: { file_id: api.keep(Buffer.from('A plan')), file_name: 'plan.txt' } });
    await phone.choose(/Run add_order\?/, 'Preview');
    expect((await phone.next(/Filled in, not sent/)).photo).toBeDefined();
    expect(desk.orders('TG-1')).toEqual([]);
    const review = await phone.next(/Run add_order\?/);
    const [run] = review.buttons;
    const remarks = await Promise.all([run, run].map((button) => phone.remarkOn(phone.tap(review, button))));
    expect(remarks).toEqual(['', 'That is no longer asked.']);
    await phone.next(/✅ Done/);
    expect(desk.orders('TG-1')).toMatchObject([
      {
        due: '2031-03-15',
        carrier: 'Courier',
        urgent: 'on',
        extras: 'Insurance',
        drawing: 'plan.txt: A plan',
        item: ['Bolt', ''],
      },
    ]);
  });

  test('the same write again is sent only on a second yes, and one in doubt is settled by a button', async () => {
    const send = async (title) => {
      phone.say('/run add_note');
      await phone.type(/^title/, title);
      await phone.choose(/Run add_note\?/, 'Run');
    };
    await send('twice');
    await phone.next(/✅ Done/);
    await send('twice');
    const question = await phone.next(/nothing was sent/);
    expect(desk.entries('twice')).toBe(1);
    await phone.press(question, 'Send it again');
    await phone.next(/✅ Done/);
    expect(desk.entries('twice')).toBe(2);

    await send('lost on the way');
    await phone.choose(/Outcome unknown.*may have been saved/s, 'It was saved');
    expect((await wbt.operate('runs', { limit: 1 })).runs).toMatchObject([{ written: 'yes' }]);
  });

  test('a long list and a download come as files, and page text stays text', async () => {
    phone.say('/run read_stock');
    await phone.choose(/Run read_stock\?/, 'Run');
    expect((await phone.next(/✅ Done.*warehouse: North/s)).text).toContain(`${ROWS} rows, in`);
    const csv = String((await phone.next(/^\w+\.csv$/)).file)
      .trim()
      .split('\r\n');
    expect([csv.length, csv[2]]).toEqual([ROWS + 1, expect.stringMatching(/^'=1\+1,2,North,/)]);
    expect((await phone.next(/^statement.txt$/)).file.equals(STATEMENT)).toBe(true);

    const { url } = desk.serve(`<p>Motto: ${HOSTILE.replaceAll('<', '&lt;')} *now* /run add_note</p>`);
    await wbt.operate('import', { definition: definitionOf('motto', [navigate(url), collect('motto', 'Motto')]) });
    await wbt.run('motto');
    phone.say('/runs');
    await phone.choose(/The latest runs/, '1. motto');
    const shown = await phone.next(/motto: <img/);
    expect([shown.text, shown.parse_mode]).toEqual([
      expect.stringContaining(`${HOSTILE} *now* /run add_note`),
      undefined,
    ]);
    expect(shown.entities).toContainEqual({ type: 'code', offset: shown.text.indexOf('/run'), length: 4 });
  });

  test('a text is taken neither for a question that came later, nor for a code unless it replies', async () => {
    const office = await startOffice({ asksCode: true });
    await wbt.addAccount('office', { url: office.url, ...CREDENTIALS });
    const definition = definitionOf('who', [navigate(office.url), collect('rows', 'Reference', { as: 'table' })], {
      account: 'office',
    });
    await wbt.operate('import', { definition });
    phone.say('/run add_order');
    await phone.next(/^reference/);
    phone.say('TG-2');
    phone.say('2031-01-01');
    await phone.next(/I have not used it/);
    const due = await phone.next(/^due/);
    const waiting = await agent.call('who');
    const asked = await phone.next(/asks for a code/);
    phone.say('2031-03-15');
    await phone.next(/a code or another answer/);
    phone.say('2031-03-15', due);
    await phone.next(/^carrier/);
    phone.say(CODE, asked);
    expect([(await agent.finished(waiting)).status, office.sent('/code')]).toEqual(['succeeded', [{ code: CODE }]]);
    office.close();
  });

  test('a run that the site refuses is changed and tried again, with its other values kept', async () => {
    const lines = [{ name: 'Nut', count: 1 }];
    await wbt.run('add_order', { reference: 'TAKEN', due: '2031-03-15', carrier: 'Post', lines });
    phone.say('/runs');
    await phone.choose(/The latest runs/, '1. add_order');
    await phone.choose(/The site refused the values/, 'Change it and try again');
    await phone.choose(/Run add_order\?/, '✎ reference');
    await phone.type(/^reference/, 'TG-3');
    await phone.choose(/Run add_order\?/, 'Run');
    await phone.next(/✅ Done/);
    expect(desk.orders('TG-3')).toMatchObject([{ carrier: 'Post', item: ['Nut', ''] }]);
  });

  test('a file that cannot be uploaded holds nothing up', async () => {
    api.failures.push(...Array(3).fill(['sendDocument', 502, 'Bad Gateway']));
    phone.say('/run read_stock');
    await phone.choose(/Run read_stock\?/, 'Run');
    await phone.next(/did not take a file/);
    await phone.next(/^statement.txt$/);
  });

  test('/cancel ends a conversation, and otherwise a run', async () => {
    phone.say('/run add_note');
    await phone.type(/^title/, '/cancel');
    await phone.next(/^Cancelled/);
    const { waiting, message } = await approvalOf('never');
    phone.say('/cancel');
    await phone.choose(/Which run/, '1. add_note');
    expect((await agent.finished(waiting)).status).toBe('cancelled');
    await eventually(() => message.text.includes('no longer needed'));
  });

  test('with no model, free text says how to set one; an unknown tool and a named password are refused', async () => {
    phone.say('Add a note for me');
    await phone.next(/none is set.*wbt config set model_url/s);
    phone.say('/run add_nose');
    await phone.next(/Did you mean "add_note"/);
    const id = phone.say('/ask my password is hunter2-hunter2');
    await phone.next(/I have deleted that message/);
    expect([api.deleted.at(-1), filesHolding(wbt.home, ['hunter2-hunter2'])]).toEqual([id, []]);
  });

  test("an agent's run that fails is announced, and one that succeeds is not", async () => {
    const { url } = desk.serve('<p>Height: 3</p>');
    await wbt.operate('import', {
      definition: definitionOf('width', [navigate(url), collect('width', 'Total width')]),
    });
    await agent.finished(await agent.call('motto'));
    await agent.finished(await agent.call('width'));
    await phone.next(/❌.*width:/s);
    expect(phone.messages.filter((message) => !phone.seen.has(message))).toEqual([]);
  });
});

describe('no request is lost and no decision repeated', () => {
  test('through 429 and 502', async () => {
    api.failures.push(
      ['sendMessage', 429, 'Too Many Requests', { retry_after: 2 }],
      ['sendMessage', 502, 'Bad Gateway'],
    );
    api.failures.push(['editMessageText', 429, 'Too Many Requests', { retry_after: 1 }]);
    const burst = await Promise.all([1, 2, 3, 4, 5, 6, 7].map((number) => approvalOf(`burst ${number}`)));
    for (const { message } of burst) await phone.press(message, 'Reject');
    await eventually(() => burst.every(({ message }) => message.text.includes('Rejected')));
    expect([api.failures, phone.messages.filter(({ text }) => text.includes('"burst')).length]).toEqual([[], 7]);
  });

  test('through a second poller', async () => {
    const { waiting, message } = await approvalOf('contested');
    await fetch(`${api.url}/bot${TOKEN}/getUpdates`, { method: 'POST', body: '{}' });
    await phone.next(/Another program uses this bot's token/);
    expect((await wbt.cli(['telegram'])).stdout).toMatch(/a bot of its own/);
    await phone.press(message, 'Approve');
    expect([(await agent.finished(waiting)).status, await problem()]).toEqual(['succeeded', undefined]);
  });

  test('through an outage with a crash in it', async () => {
    const earlier = await approvalOf('answered in the outage');
    api.setDown(true);
    const waiting = await agent.call('add_note', { title: 'in the outage' });
    await wbt.reject(earlier.waiting.request);
    await eventually(async () => /cannot be reached/.test(await problem()));
    await wbt.crash();
    await wbt.start();
    api.setDown(false);
    await phone.choose(/Approve this run.*"in the outage"/s, 'Approve');
    expect([(await agent.finished(waiting)).status, desk.entries('in the outage')]).toEqual(['succeeded', 1]);
    expect(earlier.message.text).toContain('Rejected');
  });

  test('through a restart after which Telegram sends the same updates again', async () => {
    await api.drained();
    api.forgetsOffsets = true;
    const first = await approvalOf('before the restart');
    const second = await approvalOf('pressed while it is stopped');
    await phone.press(first.message, 'Approve');
    await agent.finished(first.waiting);
    phone.say('/runs');
    await phone.next(/The latest runs/);
    await wbt.json('secret', 'rotate');
    await wbt.stop();
    const [remarks, press] = [api.remarks.length, phone.tap(second.message, second.approve)];
    await wbt.start();
    expect(await phone.remarkOn(press)).toBe('Approved.');
    await agent.finished(second.waiting);
    api.forgetsOffsets = false;
    expect([desk.entries('before the restart'), desk.entries('pressed while it is stopped')]).toEqual([1, 1]);
    expect(api.remarks).toHaveLength(remarks + 1);
    expect(phone.messages.filter((message) => !phone.seen.has(message) && !message.text.includes('Done'))).toEqual([]);
  });
});

test('promise 2: the token is in no file, and removing the bot ends all of it', async () => {
  expect(filesHolding(wbt.home, [TOKEN.split(':')[1]])).toEqual([]);
  await wbt.json('telegram', 'remove');
  await agent.call('add_note', { title: 'unheard' });
  expect(await wbt.withDatabase((query) => query('select * from notices'))).toEqual([]);
});
