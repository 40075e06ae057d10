import { expect, test } from 'vitest';
import { Redactor } from '../../src/base/redactor.js';
import { Secret } from '../../src/base/secret.js';

const password = `Tr0ub4dor &3'é/"x`;
const redactor = new Redactor();
redactor.add(new Secret(password));

test.each([
  ['as it is', password],
  ['in a URL', encodeURIComponent(password)],
  ['in a form', new URLSearchParams({ p: password }).toString().slice(2)],
  ['in JSON with every escape', `Tr0ub4dor \\u00263'\\u00E9\\/\\"x`],
  ['in HTML', 'Tr0ub4dor &amp;3&#x27;&eacute;&#47;&quot;x'],
  ['in hex', Buffer.from(password).toString('hex').toUpperCase()],
  ['in base64', Buffer.from(password).toString('base64url')],
])('promise 2: a password is masked %s', (_name, spelling) => {
  expect(redactor.clean({ said: [`Was: ${spelling}.`] })).toEqual({ said: ['Was: [secret].'] });
});

test.each(['a:', 'ab:', 'abc:'])('promise 2: and in base64 after "%s"', (prefix) => {
  expect(redactor.finds(Buffer.from(prefix + password).toString('base64'))).toBe(true);
});

test('other text is left alone', () => {
  expect(redactor.clean('Tr0ub4dor and friends')).toBe('Tr0ub4dor and friends');
});

test.each([
  ['http://shop.example/admin/orders', 'http://shop.example/admin/orders'],
  ['Site administration', 'Site administration'],
  ['Welcome to the admin pages', 'Welcome to the admin pages'],
  ['Hasło: admin', 'Hasło: [secret]'],
  ['Your password is admin for now', 'Your password is [secret] for now'],
  ['/in?pw=admin&next=/admin/', '/in?pw=[secret]&next=/admin/'],
  ['admin', '[secret]'],
])('a password that is a word of the address is masked only as a value: %s', (text, masked) => {
  const own = new Redactor();
  own.add(new Secret('admin'));
  own.notePublic('http://shop.example/admin/');
  expect(own.clean(text)).toBe(masked);
});

test('another plain word is masked wherever it stands as a word', () => {
  const own = new Redactor();
  own.add(new Secret('tulipan'));
  expect(own.clean('Twoje hasło to tulipan, nie tulipany.')).toBe('Twoje hasło to [secret], nie tulipany.');
});

test("a value that only looks like a token is readable once a page's address has it", () => {
  const own = new Redactor();
  own.addSuspect(new Secret('9f2c41d7a8b3e6f01c5d'));
  expect(own.clean('9f2c41d7a8b3e6f01c5d')).toBe('[secret]');
  own.notePublic('https://shop.example/teams/9f2c41d7a8b3e6f01c5d/orders');
  expect(own.clean('9f2c41d7a8b3e6f01c5d')).toBe('9f2c41d7a8b3e6f01c5d');
});
