import { describe, expect, test } from 'vitest';
import { compareColumns, holdsData } from '../../dist/decide/list-columns.js';
import { countsIn, isPastStart } from '../../dist/decide/list-counts.js';
import { judgeEnd, judgeIdleTurn } from '../../dist/decide/list-end.js';
import { failureOfData } from '../../dist/decide/list-requests.js';
import { wayOf } from '../../dist/decide/page-address.js';

const below = (text) => [{ text, isBelow: true }];

describe('the line beside ten rows', () => {
  test.each([
    ['1–10 of 1,204', { kind: 'firm', total: 1204 }],
    ['Einträge 1 bis 10 von 1.204', { kind: 'firm', total: 1204 }],
    ['عرض ١ إلى ١٠ من أصل ٣٠', { kind: 'firm', total: 30 }],
    ['全30件中 1〜10件', { kind: 'firm', total: 30 }],
    ['Up to 10 results in range 1 to 10', { kind: 'loose', total: 10 }],
    ['Strona 1 z 4', { kind: 'pages', left: 3 }],
    ['Limited to 10', { kind: 'cut' }],
    ['37 results', { kind: 'loose', total: 37 }],
  ])('"%s" counts', (text, count) => {
    expect(countsIn(below(text), { seen: 10, shown: 10, page: 1 })).toEqual([{ text, ...count }]);
  });

  test.each([
    '10 open, 30 closed',
    'Sum 3 12 40',
    'Updated 2031-01-10 at 10:30',
    '25 rows per page',
    'Total: $1,204',
    '© 2010–2031',
  ])('"%s" does not', (text) => {
    expect(countsIn(below(text), { seen: 10, shown: 10, page: 1 })).toEqual([]);
  });

  test('what was searched for does not', () => {
    const position = { seen: 10, shown: 10, page: 1 };
    expect(countsIn(below('Search results for: Notice 12'), position, [], ['Notice 12'])).toEqual([]);
    expect(countsIn(below('37 results for Notice 12'), position, [], ['Notice 12', '37'])).toMatchObject([
      { total: 37 },
    ]);
  });

  test.each([
    ['Messages 21 to 30 of 120', true],
    ['1-10 / 120', false],
    ['120 messages', undefined],
  ])('"%s" has rows before it: %s', (text, isLate) => {
    expect(isPastStart(below(text), 10)).toBe(isLate);
  });
});

describe('the end of ten rows', () => {
  const BASE = {
    stop: { is: 'ended', by: 'nothing_more' },
    rows: 10,
    repeats: 0,
    counts: [],
    blankRows: 0,
    lacksColumns: false,
    emptied: [],
  };
  const firm = (total) => [{ kind: 'firm', total, text: '' }];

  test.each([
    [{}, 'nothing_more'],
    [{ counts: firm(10), stop: { is: 'unknown', why: 'It is still offered.' } }, 'total'],
    [{ counts: firm(8), repeats: 2 }, 'total'],
    [{ counts: firm(10), repeats: 2 }, 'unknown'],
    [{ counts: firm(11) }, 'unknown'],
    [{ counts: firm(10), firstTotal: 11 }, 'unknown'],
    [{ counts: firm(10), lacksColumns: true }, 'unknown'],
    [{ counts: firm(30), stop: { is: 'ended', by: 'first_page' } }, 'first_page'],
    [{ counts: [{ kind: 'pages', left: 1, text: '' }] }, 'unknown'],
    [{ failure: 'HTTP 503.' }, 'unknown'],
    [{ blankRows: 1 }, 'unknown'],
    [{ usualPage: 10 }, 'unknown'],
    [{ usualPage: 20 }, 'nothing_more'],
    [{ emptied: ['Town'] }, 'unknown'],
  ])('with %j is %s', (evidence, end) => {
    expect(judgeEnd({ ...BASE, ...evidence }).end).toBe(end);
  });
});

test.each([
  [{ isStillOn: false }, 'ended'],
  [{ wasShort: true }, 'ended'],
  [{}, 'unknown'],
  [{ isStillOn: false, failure: 'HTTP 429.' }, 'unknown'],
  [{ isStillOn: false, hasList: false }, 'unknown'],
  [{ isGuess: true, fetched: 'nothing' }, undefined],
])('a click that brings no rows, with %j, answers %s', (turn, answer) => {
  expect(judgeIdleTurn({ name: '"Next"', hasList: true, fetched: 'data', isStillOn: true, ...turn })?.is).toBe(answer);
});

test.each([
  ['/a', '/a?strona=2', 'next'],
  ['/a?offset=10', '/a?offset=20', 'next'],
  ['/a/page/2', '/a/page/3', 'next'],
  ['/#/a?p=1', '/#/a?p=2', 'next'],
  ['/a?month=1', '/a?month=2', 'elsewhere'],
  ['/a?order=17', '/a?order=18', 'elsewhere'],
  ['/a', '/b?page=2', undefined],
])('from %s, %s leads %s', (here, there, way) => {
  expect(wayOf(`https://shop.example${here}`, `https://shop.example${there}`, 10)).toBe(way);
});

test('a failed request counts against a list if it was for its rows, and was not made good', () => {
  const asked = (path, status) => ({ url: `https://shop.example${path}`, status, done: true });
  const failureOf = (...requests) => failureOfData(requests, 'https://shop.example/', 10);
  expect(failureOf(asked('/rows?p=1', 200), asked('/rows?p=2', 503))).toContain('503');
  expect(failureOf(asked('/rows?p=1', 200), asked('/rows?p=2', 503), asked('/rows?p=2', 200))).toBeUndefined();
  expect(failureOf(asked('/rows?offset=10', 429))).toContain('429');
  expect(failureOf(asked('/rows?p=1', 200), asked('/weather', 503))).toBeUndefined();
});

test('a column of commands is no data, and one that was always filled is missed', () => {
  const controls = (...texts) => texts.map((text) => ({ text, isControl: true }));
  expect([controls('Edit', 'Edit'), controls('true', 'false'), controls('K-1', 'K-2')].map(holdsData)).toEqual([
    false,
    false,
    true,
  ]);
  const columns = new Map([
    ['Code', ['1', '2', '3']],
    ['Town', ['', '', '']],
  ]);
  expect(compareColumns(columns, undefined)).toEqual({ filled: ['Code'], emptied: [] });
  expect(compareColumns(columns, ['Code', 'Town']).emptied).toEqual(['Town']);
});
