import { expect, test } from 'vitest';
import { recordLink } from '../../src/decide/record-link.js';
import { withoutTokens } from '../../src/decide/tokens.js';
import { deleteReceiptPictures } from '../../src/store/pruning.js';
import { receiptPictures } from '../../src/store/schema.js';
import { storeRun, useStore } from '../support/store.js';

const db = await useStore();

const SITE = 'https://desk.test';
const inNotice = (said, ...links) => [
  links.map(([text, path]) => ({ text, url: SITE + path, around: said })),
  { said },
];
const onPage = (sent, ...links) => [links.map(([text, path]) => ({ text, url: SITE + path, around: text })), sent];

test.each([
  ['a number in the confirmation', '/issues/131', inNotice('Ticket #131 created.', ['#131', '/issues/131'])],
  ['a form that the confirmation links', '/c/9/change/', inNotice('“Ann” was added.', ['Ann', '/c/9/change/'])],
  ['its only link, in any language', '/?p=12', inNotice('公開しました。表示', ['表示', '/?p=12'])],
  ['an address made of a value', '/leaking-tap/', inNotice('Published. View', ['View', '/leaking-tap/'])],
  ['the telling one of two', '/t/7', inNotice('Ticket 7 saved. Print', ['Ticket 7', '/t/7'], ['Print', '/t/7/print'])],
  ['neither of two', undefined, inNotice('Saved. Open Print', ['Open', '/t/7'], ['Print', '/t/7/print'])],
  ['no way to another form', undefined, inNotice('Saved. Noch eins', ['Noch eins', '/projects/5/new'])],
  ['no command', undefined, inNotice('Gespeichert. Rückgängig', ['Rückgängig', '/t/7/delete'])],
  ['no guarded link', undefined, inNotice('Saved. Zurück', ['Zurück', '/t?id=7&_wpnonce=ab12cd34ef'])],
  ['no record that was only chosen', undefined, inNotice('Order for Acme saved.', ['Acme', '/customers/3'])],
  ['a row with a typed value', '/t/7', onPage({}, ['Leaking tap', '/t/7'], ['Leaking taps', '/t/6'], ['Acme', '/c/3'])],
  ['neither of two such rows', undefined, onPage({}, ['Leaking tap', '/t/7'], ['Leaking tap', '/t/2'])],
  ['no search for a value', undefined, onPage({}, ['Leaking tap', '/t?q=Leaking+tap'])],
  ['nothing that leads off its own page', undefined, onPage({ headline: 'Leaking tap' }, ['Ann', '/users/4'])],
  ['nothing that is merely new', undefined, onPage({ said: 'Saved.' }, ['#7', '/t/7'])],
])('the link of a record: %s', (_name, path, [links, sent]) => {
  const usual = {
    from: `${SITE}/projects/5/issues/new`,
    headline: '',
    typed: ['Leaking tap', 'Ann'],
    chosen: ['Acme'],
  };
  expect(recordLink(links, { ...usual, ...sent })).toBe(path && SITE + path);
});

test.each([
  ['/t/7?tab=notes&key=AB-12#top', '/t/7?tab=notes&key=AB-12#top'],
  ['/t?id=64b7f3a2c9e77a0012345678', '/t?id=64b7f3a2c9e77a0012345678'],
  ['/?_task=mail&_token=abcdefghij', '/?_task=mail&_token=[secret]'],
  ['/t;jsessionid=ABCDEFGH?sid=12345678', '/t;jsessionid=[secret]?sid=[secret]'],
  ['/in?t=9f8e7d6c5b4a39281706f5e4#access_token=abcdefghij', '/in?t=[secret]#access_token=[secret]'],
])('the tokens of %s are masked', (path, shown) => {
  expect(withoutTokens(SITE + path)).toBe(SITE + shown);
});

test('beyond the days of keeping, the newest pictures stay until they are too old', async () => {
  const daysAgo = (days) => new Date(Date.now() - days * 86_400_000);
  const { id: run_id } = await storeRun(db);
  const pictures = [1, 2, 40, 50, 500].map((age) => ({
    run_id,
    step_id: `${age}`,
    jpeg_base64: '',
    taken_at: daysAgo(age),
  }));
  await db.insert(receiptPictures).values(pictures);
  const left = async (days, most) => {
    await deleteReceiptPictures(db, daysAgo(days), most, daysAgo(400));
    return (await db.select().from(receiptPictures)).map(({ step_id }) => Number(step_id)).sort((a, b) => a - b);
  };
  expect(await left(600, 1)).toEqual([1, 2, 40, 50, 500]);
  expect(await left(30, 10)).toEqual([1, 2, 40, 50]);
  expect(await left(30, 3)).toEqual([1, 2, 40]);
  expect(await left(30, 1)).toEqual([1, 2]);
});
