import fc from 'fast-check';
import { expect, test } from 'vitest';
import { namesSecret } from '../../src/base/secret.js';
import { render } from '../../src/channels/telegram/message.js';
import { looksLikeCode } from '../../src/channels/telegram/secrets.js';

const asCode = (body) => {
  const { text, entities } = render({ title: 'Title', body, foot: '/cancel ends this.' });
  return entities
    .filter(({ type }) => type === 'code')
    .map(({ offset, length }) => text.slice(offset, offset + length));
};

test("what Telegram would make tappable in a page's text is set as code, and nothing else", () => {
  expect(asCode('😀 Press /run pay, ask @helper or see "evil.example/x" and https://1.2.3.4/a (tg://x)')).toEqual([
    '/run',
    '@helper',
    'evil.example/x',
    'https://1.2.3.4/a',
    'tg://x)',
  ]);
  expect(asCode('It costs 12.50, on 3/4/2031. *Done*')).toEqual([]);
});

test('any message fits the limits', () => {
  const piece = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('😀', '\ud83d', ' /a ', 'a.bc ', '\u202e'));
  const long = fc.tuple(fc.array(piece), fc.nat(400)).map(([pieces, times]) => pieces.join('').repeat(times));
  fc.assert(
    fc.property(long, fc.constantFrom(1024, 4096), (body, most) => {
      const { text, entities, reply_markup } = render(
        { title: 'Title', body, foot: 'req_1', buttons: [[body, 'x']] },
        most,
      );
      expect([text.length <= most, text.isWellFormed(), text.includes('\u202e')]).toEqual([true, true, false]);
      expect(text).toMatch(/\nreq_1$/);
      expect(entities.length).toBeLessThanOrEqual(100);
      expect(entities.filter(({ offset, length }) => length < 1 || offset + length > text.length)).toEqual([]);
      expect(reply_markup.inline_keyboard[0][0].text).toMatch(/\S/);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test('a code and a password are told from a need', () => {
  expect(['482913', '482 913', 'G-482913', 'a1b2c3'].filter(looksLikeCode)).toHaveLength(4);
  expect(['hello', 'order 12', 'ship 12 boxes', 'what is the status of ORD-12'].filter(looksLikeCode)).toEqual([]);
  const secrets = [
    'my password for the shop is x',
    'Password: x',
    'pwd=x',
    'bob with password abc',
    'password hunter2',
  ];
  expect([...secrets, 'otpauth://totp/a'].filter((text) => !namesSecret(text))).toEqual([]);
  expect(['reset the password of Ana, she is locked out', 'add a password policy'].filter(namesSecret)).toEqual([]);
});
