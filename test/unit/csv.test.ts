import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { asCsv, csvOf, withoutGuard } from '../../dist/runs/csv.js';

const linesOf = (csv) => parse(csv, { bom: true, record_delimiter: '\r\n' });
const cellOf = (value) => linesOf(csvOf([[value, 'next']]))[0][0];

test.each(['-5.00', '-1,234.50', '-1.234,50 €', '-$5.00', '-5%', '+5.00', '-5.00 EUR', '-', "'tis"])(
  '%s stays as it is',
  (text) => expect(cellOf(text)).toBe(text),
);

test.each(['=1+1', '-1+1', '-A1', '-A$5', '-5+SUM(A1)', '@SUM(A1)', ' =1', '\t1', '+49 30 1234567', "'=1", "'-5.00"])(
  '%j gets an apostrophe',
  (text) => expect(cellOf(text)).toBe(`'${text}`),
);

test('every text reads back as it was', () => {
  const unit = fc.constantFrom(...'\'=+-@ \t\r\n",;5.0a€\u001b');
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 6 }), (text) => withoutGuard(cellOf(text)) === text),
    { seed: 1, numRuns: 3000 },
  );
});

test('an amount that an earlier version guarded reads back too', () => {
  expect(withoutGuard("'-5.00")).toBe('-5.00');
});

test("a run's file has the mark, and the single values beside each row", () => {
  const file = { name: 'a.pdf', bytes: 1, path: '/a.pdf', others: [{ name: 'b.pdf', bytes: 1, path: '/b.pdf' }] };
  const rows = [
    { who: 'Łukasz', sum: '-5.00' },
    { who: 'Bo', sum: -2 },
  ];
  expect(asCsv({ sum: 7, rows, file }, undefined)).toBe(
    '\ufeffwho,sum,sum (run),file\r\nŁukasz,-5.00,7,"/a.pdf, /b.pdf"\r\nBo,-2,7,"/a.pdf, /b.pdf"\r\n',
  );
});

test.each([
  [{ total: 0, rows: [] }, undefined, [['total'], ['0']]],
  [{ total: 0 }, undefined, [['total'], ['0']]],
  [{ rows: [] }, undefined, []],
  [
    { tags: ['a'], rows: [{ no: 1 }], shop: 'North' },
    'tags',
    [
      ['tags', 'shop'],
      ['a', 'North'],
    ],
  ],
  [{ note: 'a\u001b[2J\u009b\rb\nc' }, undefined, [['note'], ['a\ufffd[2J\ufffd\ufffdb\nc']]],
])('%j as CSV', (data, list, lines) => expect(linesOf(asCsv(data, list))).toEqual(lines));
