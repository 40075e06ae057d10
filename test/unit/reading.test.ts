import fc from 'fast-check';
import { expect, test } from 'vitest';
import { datePatternIn, readDate, writeDate } from '../../src/base/dates.js';
import { readNumber } from '../../src/base/numbers.js';
import { holdsTyped, showsValue } from '../../src/decide/same-value.js';

const seeded = { seed: 1, numRuns: 200 };
const locales = fc.constantFrom('en-US', 'en-GB', 'de', 'fr', 'es', 'pt-BR', 'nl', 'ru');

test.each([
  ['Sept. 1, 2030', 'en', ['2030-09-01']],
  ['Monday, March 3, 2031, 2:15 p.m.', '', ['2031-03-03']],
  ['2031-03-04T10:00:00Z', '', ['2031-03-04']],
  ['03/04/2031', 'en', ['2031-04-03', '2031-03-04']],
  ['13/04/2031', 'en-US', ['2031-04-13']],
  ['ORD 12 2031', 'en', []],
])('the date %s, in "%s"', (text, language, expected) => {
  expect(readDate(text, language)).toEqual(expected);
});

test('a date as its locale writes it is read back', () => {
  const dates = fc.date({ min: new Date('1950-01-01'), max: new Date('2099-01-01'), noInvalidDate: true });
  fc.assert(
    fc.property(dates, locales, fc.constantFrom('long', '2-digit'), (date, locale, month) => {
      const text = date.toLocaleDateString(locale, { day: 'numeric', month, year: 'numeric', timeZone: 'UTC' });
      expect(readDate(text, locale)).toEqual([date.toISOString().slice(0, 10)]);
    }),
    seeded,
  );
});

test.each([
  ['DD/MM/YYYY', '04/03/2031'],
  ['e.g. m/d/yy', '3/4/31'],
  ['jj/mm/aaaa', '04/03/2031'],
  ['JJJJ-MM-TT', '2031-03-04'],
])('the hint %s', (hint, written) => {
  expect(writeDate('2031-03-04', datePatternIn(hint))).toBe(written);
});

test.each([
  ['(12.00)', 'en', [-12]],
  ['US$ 1,200', 'en', [1200]],
  ['1,234', '', [1234, 1.234]],
  ['12 kg', '', [12]],
  ['ORD-12', '', []],
  ['1.2.3', '', []],
])('the number %s, in "%s"', (text, language, expected) => {
  expect(readNumber(text, language)).toEqual(expected);
});

test('an amount as its locale writes it is read back', () => {
  fc.assert(
    fc.property(fc.integer({ min: -1e9, max: 1e9 }), locales, fc.boolean(), (cents, locale, isMoney) => {
      const text = (cents / 100).toLocaleString(locale, isMoney ? { style: 'currency', currency: 'EUR' } : {});
      expect(readNumber(text, locale)).toEqual([cents / 100]);
    }),
    seeded,
  );
});

test.each([
  ['5551234567', '(555) 123-4567', true],
  ['4111111111111111', '4111 1111 1111 1111', true],
  ['ab12cd', 'AB1 2CD', true],
  ['1200', '$1,200.00', true],
  ['1250', '12.50', false],
  ['1.5', '15', false],
  ['-5', '5', false],
  ['007', '7', false],
  ['a@b.c', 'abc', false],
  ['abcdef', 'abc', false],
])('%s is typed, and the box shows %s', (typed, held, expected) => {
  expect(holdsTyped(typed, held, 'en')).toBe(expected);
});

test.each([
  ['March 15, 2031', '2031-03-15', true],
  ['12.00', 12, true],
  ['True', true, true],
  ['b, a', ['a', 'b'], true],
  ['03/04/2031', '2031-03-04', false],
  ['7', '007', false],
  ['ORD-10', 'ORD-1', false],
])('a page that shows %j, for the value %j', (shown, value, expected) => {
  expect(showsValue(shown, value, 'en')).toBe(expected);
});
