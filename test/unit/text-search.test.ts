import { expect, test } from 'vitest';
import { finderOf } from '../../src/base/text-search.js';
import { filterOf } from '../../src/runs/run-search.js';

const DATA = {
  total: 1234.5,
  due: '2031-03-25',
  rows: [{ payee: 'ŁUKASZ  Müller', note: 'a "b"\\c 100%' }, { payee: 'Иванов' }],
  tags: ['red'],
  key: 'wbt-sealed:AbCdEf.123',
};

test.each([
  ['łukasz muller', 'payee'],
  ['ИВАНОВ', 'payee'],
  ['"b"\\c', 'note'],
  ['0%', 'note'],
  ['1.234,50 €', 'total'],
  ['25.03.2031', 'due'],
  ['RED', 'tags'],
  ['payee', undefined],
  ['r_d', undefined],
  ['wbt-sealed:A', undefined],
  ['abcdef', undefined],
])('%s is found in %s', (text, name) => expect(finderOf(text)(DATA)?.name).toBe(name));

test('a day is whole, in the time zone of this computer', () => {
  expect(filterOf({ from: '2031-03-25', to: '2031-03-25' })).toEqual({
    since: new Date(2031, 2, 25),
    until: new Date(2031, 2, 25, 23, 59, 59, 999),
  });
});
