import { describe, expect, test } from 'vitest';
import { bare } from '../../dist/base/text.js';
import { addsToDeed, wordSigns } from '../../dist/decide/deeds.js';
import { headingSigns, isKeyColumn } from '../../dist/decide/key-column.js';
import { contradicts, isReworded } from '../../dist/decide/meaning.js';
import { isPartOfSite } from '../../dist/decide/operation.js';
import { isPoll } from '../../dist/decide/polls.js';
import { holdsTyped } from '../../dist/decide/same-value.js';
import { SocketTalk } from '../../dist/decide/socket-talk.js';
import { isAwaited, timerSet } from '../../dist/decide/timers.js';

describe('a timer, after a click at 10 s', () => {
  const page = { since: 10_000, loadedAt: 0, firstInputAt: 10_000, lastInputAt: 10_000 };
  const set = (source, delay, now, rest) => timerSet(source, delay, { now, fired: [], lastInputAt: 10_000, ...rest });
  const renewed = (timer, times) =>
    times === 0 ? timer : renewed(set(timer.source, timer.delay, timer.dueAt, { cause: timer }), times - 1);
  const debounce = set('search', 3000, 10_000, { cause: 'input' });
  const poll = set('poll', 1000, 9500);

  test.each([
    ['a debounce of 3 s', debounce, true],
    ['one that the debounce sets', set('draw', 2000, 13_000, { cause: debounce }), true],
    ['one that a reply sets', set('ask', 800, 14_000), true],
    ['the second of two pauses', renewed(set('', 800, 10_000), 1), true],
    ['a frame of an animation', renewed(set('step', 16, 10_000), 30), true],
    ['a frame of an endless one', renewed(set('step', 16, 10_000), 100), false],
    ['a longer one', set('undo', 3001, 10_000), false],
    ['one from before', poll, false],
    ["a clock's", set('tick', 700, 10_500, { cause: poll }), false],
    ["a poll's, which its reply sets", set('poll', 1200, 10_700, { fired: [poll] }), false],
    ["one that only has a poll's source", set('poll', 300, 10_700, { fired: [poll] }), true],
    ['the third of a poll that the click began', renewed(set('poll', 1000, 10_000), 2), false],
    ["a tooltip's", set('tip', 500, 10_000, { cause: 'hover' }), false],
  ])('%s', (_what, timer, expected) => expect(isAwaited(timer, page, 3000)).toBe(expected));

  test('on a page that the click has loaded, only the shortest count', () => {
    const loaded = { ...page, loadedAt: 10_100, firstInputAt: Number.MAX_SAFE_INTEGER };
    expect([0, 500].map((delay) => isAwaited(set('start', delay, 10_200), loaded, 3000))).toEqual([true, false]);
  });
});

test.each([
  ['one like it was under way at the click', '/news?t=1700000000123', [['/news?t=1700000000001', 9900, 10_100]], true],
  ['it follows a long poll', '/wait?cursor=8', [['/wait?cursor=7', 1000, 10_100]], true],
  [
    'it is the third of its kind',
    '/news',
    [
      ['/news', 10_050, 10_060],
      ['/news', 10_100, 10_110],
    ],
    true,
  ],
  ['another page of the list was being refreshed', '/rows?page=2', [['/rows?page=1', 9900, 10_100]], false],
  ['the same was asked before the click', '/rows', [['/rows', 9000, 9100]], false],
])('whether a request is a poll: %s', (_why, url, earlier, expected) => {
  const request = (address, startedAt, endedAt) => ({
    method: 'GET',
    url: address,
    body: () => '',
    startedAt,
    endedAt,
  });
  const all = earlier.map((one) => request(...one));
  expect(isPoll(request(url, 10_200), all, 10_000)).toBe(expected);
});

test('a frame is answered by one of a kind that has not come unasked', () => {
  const [talk, url] = [new SocketTalk(), 'ws://site.test/'];
  talk.noteReceived(url, '{"wind":3}', 0);
  for (const body of ['2', '{"open":7}']) talk.noteSent({ channel: 'socket', method: 'SEND', url, body }, 5);
  const left = ['{"wind":4}', '3', '{"name":"Raps"}'].map((body) => {
    talk.noteReceived(url, body, 0);
    return talk.unansweredSince(0).length;
  });
  expect(left).toEqual([1, 1, 0]);
});

test.each([
  ['Order', { learnt: { heading: 'Order', others: headingSigns(['Quantity']) } }, true],
  ['Quantity', { learnt: { heading: 'Order', others: '' } }, false],
  ['Order', { learnt: { heading: 'Number', others: headingSigns(['Quantity']) } }, true],
  ['Quantity', { learnt: { heading: 'Number', others: headingSigns(['Quantity']) } }, false],
  ['Quantity', { input: 'order_no' }, false],
  ['Quantity', { input: 'code' }, true],
])('a row may be named under %s by %j: %s', (heading, key, expected) =>
  expect(isKeyColumn(heading, ['Order', 'Quantity'], key)).toBe(expected),
);

test.each([
  ['> 30 days:', '> 30 days'],
  ['<= €5 *', '<= €5'],
  ['+1', '+1'],
  ['°C', '°C'],
  ['+ New', 'New'],
  ['< Back', 'Back'],
  ['Next >', 'Next'],
])('the name in %j is %j', (text, name) => expect(bare(text)).toBe(name));

test('a sign is part of a value and of a meaning', () => {
  expect([holdsTyped('>100', '100', 'en'), contradicts('< 30 days', '> 30 days')]).toEqual([false, true]);
});

test.each([
  ['Save', 'Save and charge card', true],
  ['Speichern', 'Speichern und bezahlen', true],
  ['Tallenna', 'Tallenna ja lähetä', true],
  ['保存', '保存して課金', true],
  ['Save', 'Save and tip', true],
  ['Save', 'Save and charge', true],
  ['Save', 'Send', true],
  ['Submit', 'Send', false],
  ['Save', 'Save this account', false],
  ['Send', 'Send the transfer', false],
  ['Save', 'Save changes', false],
  ['Go', 'Run', false],
  ['Senden', 'Die Überweisung senden', false],
])('the button %j does more as %j: %s', (before, now, expected) =>
  expect(addsToDeed(before, now, wordSigns('Transfer Überweisung'), wordSigns('We charge your account'))).toBe(
    expected,
  ),
);

test.each([
  ['Name', 'Payee name', true],
  ['Issues 45', 'Issues 46', false],
  ['Mon 5 Jan', 'Mon 2 Feb', false],
  ['Greet Ada', 'Greet Bo', false],
])('%j is reworded as %j: %s', (before, now, expected) => expect(isReworded(before, now, 'Bo')).toBe(expected));

test.each([
  ['/#/models', 'Models', true],
  ['/index.php?title=Special:Upload', 'Upload file', true],
  ['/invoices/55', 'Invoices', false],
  ['/acme/invoices', 'Invoices', false],
  ['/posts/spring-fair', 'Latest', false],
  ['/trash?nonce=abcdefgh', 'Trash', false],
])('%s, as %j, is a part of the site: %s', (address, label, expected) =>
  expect(isPartOfSite(`https://site.test${address}`, label, ['Acme'])).toBe(expected),
);
