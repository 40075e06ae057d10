import { expect, test } from 'vitest';
import { differenceInWords, showsTyped } from '../../dist/decide/same-value.js';
import {
  couldBeMisread,
  daysIn,
  marksToTry,
  patternShowing,
  prefixOf,
  showsDays,
  showsNumber,
  writeNumber,
} from '../../dist/decide/spellings.js';

test.each([
  ['0,25', 'en', ','],
  ['1.234,50', 'en', ','],
  ['0.25', 'de', '.'],
  ['1.234', 'de', ','],
  ['1,234', 'en', '.'],
  ['', 'fr', ','],
])('a box that holds "%s" on a page in %s is first given the mark "%s"', (held, language, mark) => {
  expect(marksToTry(held, language)[0]).toBe(mark);
});

test('a number is written and read with one mark', () => {
  expect([writeNumber(12.5, ',', 2), writeNumber(-3, '.'), writeNumber(1.125, '.', 2)]).toEqual([
    '12,50',
    '-3',
    '1.125',
  ]);
  expect([1.125, 1.25, 1125].map(couldBeMisread)).toEqual([true, false, false]);
  expect([
    showsNumber('1.125', 1.125, '.'),
    showsNumber('1.125', 1.125, ','),
    showsNumber('1,125.00', 1.125, '.'),
  ]).toEqual([true, false, false]);
});

test.each([
  ['+47 ___ __ ___', '47'],
  ['+1', '1'],
  ['(___) ___', ''],
])('the blank mask "%s" has the prefix "%s"', (blank, prefix) => {
  expect(prefixOf(blank)).toBe(prefix);
});

test.each([
  ['2031-03-15', ['2031-03-15']],
  ['2031-03-15 08:30', ['2031-03-15']],
  ['2031-03-15 - 2031-04-02', ['2031-03-15', '2031-04-02']],
  ['2031-02-30', []],
  ['2031-03-15 minutes of the meeting', []],
  ['Due 2031-03-15', []],
])('the days of "%s"', (text, days) => {
  expect(daysIn(text)).toEqual(days);
});

test.each([
  ['15.03.2031', '2031-03-15', 'dd.mm.yyyy'],
  ['03/15/2031', '2031-03-15', 'mm/dd/yyyy'],
  ['11/11/2031', '2031-11-11', undefined],
])('"%s" for %s shows the pattern %s', (shown, day, pattern) => {
  expect(patternShowing(shown, day, 'en')).toBe(pattern);
});

test.each([
  ['15/03/31', ['2031-03-15'], true],
  ['Mar 15, 2031 – Apr 2, 2031', ['2031-03-15', '2031-04-02'], true],
  ['Mar 15, 2031', ['2031-03-15', '2031-04-02'], false],
  ['16.03.2031', ['2031-03-15'], false],
])('whether "%s" shows %j', (shown, days, isSo) => {
  expect(showsDays(shown, days, 'en')).toBe(isSo);
});

test.each([
  ['bob@example.test', ['Bob <bob@example.test>'], true],
  ['one\ntwo', ['1', 'one', '2', 'two'], true],
  ['one\ntwo', 'one two', false],
  ['Salt', 'Salt fish', false],
])('whether %j is shown by %j', (typed, shown, isSo) => {
  expect(showsTyped(typed, shown, 'en')).toBe(isSo);
});

test.each([
  ['bob@example.test', ['bob@example.test']],
  ['one\ntwo', 'one two'],
  [['a', 'b'], ['a, b']],
  ['same', 'same'],
])('%j and %j are never named alike as different', (first, second) => {
  const [one, other] = differenceInWords(first, second);
  expect(one.replace(/\s+/g, ' ')).not.toBe(other.replace(/\s+/g, ' '));
});
