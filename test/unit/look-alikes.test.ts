import { describe, expect, test } from 'vitest';
import { continuedFile } from '../../src/runs/batches/continuation.js';
import { lookAlikes } from '../../src/runs/batches/look-alikes.js';

describe('a row may be a correction of a written one', () => {
  const WRITTEN = { payee: 'Marlow Ltd', code: 'K-17', amount: 40, day: '2031-03-02' };
  const inputs = (identity?: string) =>
    Object.entries({ payee: 'text', code: 'text', amount: 'number', day: 'date', note: 'text' }).map(
      ([name, type]) => ({
        name,
        type,
        identity: name === identity,
      }),
    );
  const FROM = {
    'another file': { isFromThisFile: false },
    'this file': { isFromThisFile: true },
    'its place': { isFromThisFile: true, number: 2 },
  };

  test.for([
    ['another file', undefined, { payee: 'Malrow Ltd' }, true],
    ['another file', undefined, { amount: 400 }, true],
    ['another file', undefined, { note: 'paid' }, true],
    ['another file', undefined, { day: '2031-04-02' }, false],
    ['another file', undefined, { code: 'K-18' }, false],
    ['another file', undefined, { payee: 'Tindall Ltd' }, false],
    ['another file', 'code', { payee: 'Tindall', amount: 7 }, true],
    ['another file', 'code', { day: '2031-03-20' }, true],
    ['another file', 'code', { day: '2031-04-02', amount: 7 }, false],
    ['this file', undefined, { day: '2031-03-20', amount: 7 }, true],
    ['this file', undefined, { payee: 'Tindall', code: 'K-18', amount: 7 }, false],
    ['this file', 'code', { code: 'K-18' }, false],
    ['its place', 'code', { code: 'K-71' }, true],
    ['its place', undefined, { payee: 'Tindall', code: 'K-18', amount: 7 }, true],
  ])('from %s, with the identity %s, and %j: %s', ([from, identity, change, expected]) => {
    const rows = [{ number: 2, values: { ...WRITTEN, ...change } }];
    expect(lookAlikes(inputs(identity), [], rows, [{ values: WRITTEN, ...FROM[from] }]).has(2)).toBe(expected);
  });

  test('and the closest row is the one, not a new row above it', () => {
    const rows = [{ code: 'K-18', amount: 7 }, { amount: 4 }].map((change, number) => ({
      number,
      values: { ...WRITTEN, ...change },
    }));
    expect([...lookAlikes(inputs(), [], rows, [{ values: WRITTEN, isFromThisFile: true }]).keys()]).toEqual([1]);
  });

  test('also when a column is added to thousands of similar rows', () => {
    const grid = Array.from({ length: 4000 }, (_, at) => ({ payee: `P${at % 100}`, amount: Math.floor(at / 100) }));
    const rows = grid.map((values, number) => ({ number, values: { ...values, note: 'new' } }));
    const found = lookAlikes(
      inputs(),
      [],
      rows,
      grid.map((values) => ({ values, isFromThisFile: false })),
    );
    expect(rows.filter(({ number }) => found.get(number)?.values !== grid[number])).toEqual([]);
  });
});

describe('a file goes on with an earlier one', () => {
  const HOUR = 3_600_000;

  // A capital is a row that was written. Those of the present file were all in the earlier one, except n.
  test.for([
    ['AB', 'ABn', { isNamesake: true, hours: 900 }, true],
    ['AB', 'An', { isNamesake: true }, false],
    ['AB', 'ABn', {}, false],
    ['AB', 'AB', {}, true],
    ['AB', 'AB', { hours: 25 }, false],
    ['AB', 'A', {}, false],
    ['Ab', 'Ab', { hours: 900 }, true],
    ['Ab', 'An', {}, false],
    ['Ab', 'Ab', { isPiped: true }, true],
    ['Ab', 'A', { isPiped: true, acknowledged: false }, false],
    ['AB', 'AB', { isPiped: true }, false],
    ['AB', 'AB', { isPiped: true, acknowledged: false }, true],
  ])('%s, then %s, %j: %s', ([before, now, facts, expected]) => {
    const { isNamesake = false, isPiped = false, acknowledged = true, hours = 1 } = facts;
    const isSent = (key: string) => key === key.toUpperCase();
    const rows = [...before].map((rowKey) => ({ rowKey, isSent: isSent(rowKey) }));
    const earlier = { isNamesake, acknowledged, finished_at: new Date(0), rows };
    const file = {
      isPiped,
      rowKeys: new Set(now),
      unsettledKeys: new Set(),
      unsentCount: [...now].filter((key) => !isSent(key)).length,
      hasOnlyLeftovers: () => !now.includes('n'),
    };
    expect(continuedFile(file, [earlier], hours * HOUR) === earlier).toBe(expected);
  });
});
