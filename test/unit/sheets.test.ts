import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { afterAll, describe, expect, test } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { homeAt } from '../../src/base/home.js';
import { checkFile } from '../../src/runs/batches/check.js';
import { addsUpOtherRows } from '../../src/runs/batches/files/formulas.js';
import { DEFINITION } from '../fixtures/sheets/site.js';

const folder = mkdtempSync(join(tmpdir(), 'wbt-sheets-'));
afterAll(() => rmSync(folder, { recursive: true }));
const fixture = (kind: string) => readFileSync(new URL(`../fixtures/sheets/kinds.${kind}`, import.meta.url));

function check(content, answers = {}) {
  const path = join(folder, 'rows');
  writeFileSync(path, content);
  const services = { home: homeAt(join(folder, 'home')), settings: () => ({}) };
  return checkFile(services, { definition: DEFINITION }, { path, ...answers });
}

/** The rows' values, or else the faults. */
async function read(content, answers = {}) {
  const { rows, faults } = await check(content, answers);
  if (faults.length === 0) return rows.map(({ values }) => values);
  return faults.map(({ row = 'file', ask = 'mend', message }) => `${row} ${ask}: ${message}`);
}

const namesIn = (rows) => rows.map((row) => row.name ?? row);

describe.each(['xlsx', 'ods'])('a workbook as %s', (kind) => {
  const sheet = (name: string, answers = {}) => read(fixture(kind), { sheet: name, ...answers });

  test('gives what its cells show, also in grouped rows and when it counts from 1904', async () => {
    const day = '2029-12-10';
    expect(await sheet('Formats')).toEqual([
      { name: 'Birch', code: 'PO-00042', amount: 1250.5, day, at: '09:05', note: 'December 2029' },
      { name: 'Cedar', code: '(207) 555-0123', amount: -8, day, note: '50:15' },
      { name: 'Larch', code: '00815', amount: 0.1, day, note: 'TRUE' },
      { name: 'Rowan', code: '987654321012', amount: 2.5, note: 'two  spaces\nand a line' },
    ]);
    expect(namesIn(await sheet('Twins'))).toEqual(['Box', 'Box', 'Box', 'Fig']);
  });

  test('asks which is meant where a number is shown rounded', async () => {
    expect(await sheet('Rounded')).toEqual([
      '2 rounded: It shows "15.46 €" and holds 15.4581.',
      '3 rounded: It shows "7" and holds 6.5.',
    ]);
    expect(await sheet('Rounded', { rounded: 'shown' })).toMatchObject([{ amount: 15.46 }, { amount: 7 }]);
    expect(await sheet('Rounded', { rounded: 'stored' })).toMatchObject([{ amount: 15.4581 }, { amount: 6.5 }]);
  });

  test('gives nothing that is hidden unless the owner says so', async () => {
    expect(await sheet('Filtered')).toEqual([expect.stringMatching(/^3 hidden: "Beech"/)]);
    expect(namesIn(await sheet('Filtered', { hidden: 'skip' }))).toEqual(['Aspen', 'Holly']);
    expect(namesIn(await sheet('Filtered', { hidden: 'send' }))).toEqual(['Aspen', 'Beech', 'Holly']);
    expect(await sheet('Hidden column')).toEqual(['file mend: The column "code" is hidden.']);
    expect(await sheet('Hidden column', { columns: { code: '' } })).toEqual([{ name: 'Poplar', amount: 5 }]);
    expect(await sheet('Hidden column', { columns: { code: 'code' } })).toMatchObject([{ code: 'H1' }]);
    expect(await read(fixture(kind))).toEqual([expect.stringMatching(/^file sheet: The sheets "Formats", "Rounded"/)]);
    expect(namesIn(await sheet('Old'))).toEqual(['Stale']);
  });

  test('has totals that their formulas tell, in any language', async () => {
    expect(await sheet('Totals')).toEqual([3, 5, 6].map((row) => expect.stringMatching(`^${row} totals:`)));
    expect(namesIn(await sheet('Totals', { totals: 'skip' }))).toEqual(['Ida', 'Olaf']);
    expect(await sheet('Totals', { totals: 'send' })).toHaveLength(5);
  });

  test('gives a merged text to each of its rows, but no merged amount, heading or error', async () => {
    expect(await sheet('Merged')).toMatchObject([{ note: 'Harbour job' }, { note: 'Harbour job' }]);
    expect(await sheet('Merged badly')).toEqual([
      expect.stringMatching(/^2 mend: It is merged with the cell on its left/),
      expect.stringMatching(/^4 mend: It is merged with the cell above/),
    ]);
    expect(await sheet('Errors')).toEqual([`2 mend: "#DIV/0!" is a spreadsheet's error, not a value.`]);
  });
});

test.for([
  ['amount', 12.5, '0.00 "m2"', 12.5],
  ['amount', 7.5, '0.0\\h', 7.5],
  ['amount', 15, '0"%"', 15],
  ['amount', 0, '#,##0.00;-#,##0.00;"-"', 0],
  ['amount', 1.005, '0.00', /shows "1.01" and holds 1.005/],
  ['amount', 1_234_567, '#,##0,"k"', /shows "1,235k"/],
  ['amount', 1234.5, '0.00E+00', /shows "1.23E\+03"/],
  ['amount', 0.01, '0%', /is a percentage/],
  ['amount', 0.3125, '[h]:mm', /"7:30" is not a number/],
  ['at', 1.5625, '[h]:mm', /"37:30" is not a time/],
  ['at', 0.6044, 'h:mm:ss AM/PM', '14:30:20'],
  ['day', 0.5, 'h:mm', /"12:00" is not a date/],
  ['note', 47_932, '[$-407]d. mmmm yyyy', '25. März 2031'],
  ['note', 47_932, 'm/d/yyyy', '2031-03-25'],
])('%s from %s in the format %s', async ([input, value, format, expected]) => {
  const content = await writeWorkbook([
    ['name', input],
    ['Elder', { value, format }],
  ]).toBuffer();
  const isFault = expected instanceof RegExp;
  expect(await read(content)).toEqual([
    isFault ? expect.stringMatching(expected) : { name: 'Elder', [input]: expected },
  ]);
});

test.for([
  ['SUM(C2:C4)', true],
  ['ROUND(SUM($C$2:$C$4),2)', true],
  ['SUM(C6:C9)', true],
  ['SUBTOTAL(109,Orders[amount])', true],
  ['SUMPRODUCT(A2:A4,B2:B4)', true],
  ['C2+C3+C4', true],
  ['SUM(A5:B5)', false],
  ['SUM(B$2:B5)', false],
  ['B5/SUM(B$2:B$9)', false],
  ['C4+7', false],
  ['MAX(C$2:C4)+1', false],
  ['SUM(Rates!C2:C4)', false],
  ['SUM(Orders[[#This Row],[net]:[tax]])', false],
])('%s in C5 is a total: %s', ([formula, isTotal]) => {
  expect(addsUpOtherRows(formula, 5, 2)).toBe(isTotal);
});

test.for([
  ['Ann,,7\nBob,,8\nRazem,,15', [4]],
  ['Ann,,7\nAnn,,1\nAnn Total,,8\nBob,,9\nBob Total,,9\nGrand Total,,17', [4, 6, 7]],
  ['Ann,A1,1.11\nBob,B2,2.25\nИтого,,3.37\nCy,C3,5', [4]],
  ['Ann,,1\nBob,,2\nCy,,3', []],
  ['Ann,A1,7\nBob,B2,8\nCy,C3,15', []],
  ['Ann,,7\nTotal Fitness,,30\nBob,,8', []],
])('without formulas, the figures tell the totals, case %#', async ([rows, totals]) => {
  const { faults } = await check(`name,code,amount\n${rows}`);
  expect(faults.map(({ row, ask }) => [row, ask])).toEqual(totals.map((row) => [row, 'totals']));
});

describe('a CSV in a code page', () => {
  const csv = (name: string) => Buffer.from(`name;amount\r\n${name};1\r\n`, 'latin1');

  test.for([
    ['windows-1250', 'Kami\xf1ski', 'Kamiński'],
    ['windows-1250', 'Dvo\xf8\xe1k', 'Dvořák'],
    ['windows-1251', '\xcf\xe5\xf2\xf0\xee\xe2\xe0', 'Петрова'],
    ['windows-1254', 'Y\xfdlmaz', 'Yılmaz'],
    ['windows-1252', 'S\xf8ren', 'Søren'],
    ['shift_jis', '\x8e\x52\x93\x63', '山田'],
    ['macintosh', 'Ren\x8ee', 'Renée'],
  ])('is shown in each, and read as %s once the owner has chosen', async ([encoding, bytes, name]) => {
    const { faults, choices } = await check(csv(bytes));
    expect(faults).toMatchObject([{ ask: 'encoding' }]);
    expect(choices.encodings).toContainEqual(expect.objectContaining({ name: encoding, sample: name }));
    expect(await read(csv(bytes), { encoding })).toEqual([{ name, amount: 1 }]);
  });

  test.for(['Jürgen Größe', 'José Muñoz', 'Hélène', 'São João'])('needs no question for %s', async (name) => {
    expect(await read(csv(name))).toEqual([{ name, amount: 1 }]);
  });

  test('is the only kind that an encoding counts for, and that must exist', async () => {
    expect(await read('name\nŻuk', { encoding: 'windows-1251' })).toEqual([{ name: 'Żuk' }]);
    await expect(check(csv('\xb3'), { encoding: 'polish' })).rejects.toThrow('There is no encoding "polish"');
  });
});

describe('a value for all rows', () => {
  test('is filled in from the columns that it names, as they are shown', async () => {
    const parameters = { name: 'From {{Sent by}}, \\{{x}}', amount: '{{ price }}' };
    expect(await read('sent_by;Price\nIda {{price}};1,5', { parameters })).toEqual([
      { name: 'From Ida {{price}}, {{x}}', amount: 1.5 },
    ]);
    const ofWorkbook = { sheet: 'Formats', columns: { note: '' }, parameters: { note: '{{code}} of {{day}}' } };
    expect((await read(fixture('xlsx'), ofWorkbook))[0].note).toBe('PO-00042 of 10.12.2029');
  });

  test('is refused if it names none', async () => {
    await expect(check('name,sender\nA,B', { parameters: { note: '{{sendr}}' } })).rejects.toThrow(
      'note: There is no column "sendr". Did you mean "sender"?',
    );
  });
});

describe('a workbook is refused whole', () => {
  const content = strFromU8(unzipSync(fixture('ods'))['content.xml']);
  const ods = (text: string) => zipSync({ 'content.xml': strToU8(text) });

  test('if it would unpack to too much', async () => {
    const archive = Buffer.from(zipSync({ 'content.xml': [new Uint8Array(400_000), { level: 0 }] }));
    archive.writeUInt32LE(400_000_000, archive.lastIndexOf('PK\x01\x02', undefined, 'latin1') + 24);
    await expect(check(archive)).rejects.toThrow('too large');
  });

  test('if it repeats a row too often, or is cut short', async () => {
    const repeated = content.replace('<table:table-row ', '$&table:number-rows-repeated="999999999" ');
    await expect(check(ods(repeated))).rejects.toThrow('more than 100,000 rows');
    await expect(check(ods(content.slice(0, -3000)))).rejects.toThrow('cut short');
  });
});
