import { beforeAll, describe, expect, test } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { page, startSite } from '../support/site.js';

const wbt = useWbt();
const site = await useSite(
  startSite({
    'GET /': page(`<form method="post"><label>Code <input name="code"></label>
      <label>Deliver by <input name="due"></label> <label>Amount <input name="amount"></label> <button>Save</button></form>`),
    'POST /': page('<p role="status">It was saved.</p>'),
  }),
);

beforeAll(() => {
  const steps = [fill('Code', '{{code}}'), fill('Deliver by', '{{due_date}}'), fill('Amount', '{{amount}}')];
  const inputs = [
    { name: 'code', type: 'text' },
    { name: 'due_date', type: 'date' },
    { name: 'amount', type: 'number', default: 1 },
    { name: 'urgent', type: 'boolean', required: false },
    { name: 'note', type: 'text', required: false },
    { name: 'at', type: 'time', required: false },
  ];
  return wbt.import(definitionOf('add', [navigate(`${site.origin}/`), ...steps, submit('Save')], { inputs }));
});

const check = (content, rest) => wbt.operate('batch_check', { wbt: 'add', path: wbt.file('rows', content), ...rest });
const valuesOf = ({ sample, faults }) => (faults.length > 0 ? faults : sample.map(({ parameters }) => parameters));
const workbook = (data) => writeWorkbook(data).toBuffer();
const day = (iso) => ({ value: new Date(iso), type: Date, format: 'dd/mm/yyyy' });

const ROWS = [
  { code: '007', due_date: '2031-04-03', amount: 1234.5, urgent: true, note: 'Café €\n5" nails', at: '14:30' },
  { code: '120', due_date: '2031-03-15', amount: 2.25, urgent: false },
];
const HEADINGS = 'code,due_date,amount,urgent,note,at';
const CLEAN = `${HEADINGS}\n007,2031-04-03,1234.5,true,"Café €\n5"" nails",14:30\n120,2031-03-15,2.25,false,,\n`;
const GERMAN = `sep=;\r\nBestellungen, März;;\r\n;;\r\n CODE ;Due Date;Amount;Urgent?;Note;At;\r\n="007";3.4.2031;1.234,50 €;WAHR;"Café €\r\n5"" nails";14:30:00;\r\n;;;;\r\n120;15.03.2031;2,25;nein\r\n`;
const AMERICAN = `code\tDeliver by\tamount\turgent\tnote\tat\n007\t4/3/2031\t$1,234.50\tYes\t"Cafe\u0301\u00a0€\n5"" nails"\t2:30 PM\n120\t3/15/2031\t2.25E+00\tFALSE\t\t\n`;

const SAVED_AS = {
  'CSV with a byte order mark and CRLF': `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`,
  'German CSV in Windows-1252, under a title': Buffer.from(GERMAN.replaceAll('€', '\x80'), 'latin1'),
  'American TSV in UTF-16': Buffer.from(`\ufeff${AMERICAN}`, 'utf16le'),
  'JSON in a wrapper': { orders: ROWS },
  'JSON Lines with a remark': `// March\n${ROWS.map((row) => JSON.stringify(row)).join('\r\n\r\n')}`,
  'a workbook with a format for the zeros': await workbook([
    { sheet: 'Read me', data: [['Fill in the next sheet']] },
    {
      sheet: 'Orders',
      data: [
        ['Orders'],
        [],
        HEADINGS.split(','),
        [
          ...[{ value: 7, format: '000' }, day('2031-04-03'), 1234.5000000000002, true, ROWS[0].note],
          { value: 14.5 / 24, format: 'h:mm' },
        ],
        [120, day('2031-03-15'), 2.25, 'no'],
      ],
    },
  ]),
};

describe('the same rows', () => {
  beforeAll(() => wbt.json('run', 'add', '--each', wbt.file('clean.csv', CLEAN)));

  test('reach the site as they were written', () => {
    expect(site.posts('/').map(({ fields }) => fields)).toEqual([
      { code: '007', due: '2031-04-03', amount: '1234.5' },
      { code: '120', due: '2031-03-15', amount: '2.25' },
    ]);
  });

  test.for(Object.entries(SAVED_AS))('are known again as %s', async ([, content]) => {
    const checked = await check(content);
    expect(valuesOf(checked)).toEqual(ROWS);
    expect(checked.counts).toMatchObject({ to_send: 0, repeated: 2 });
  });

  test('keep their key in every version', async () => {
    const keys = await wbt.withDatabase((query) => query('select idempotency_key from runs order by created_at'));
    expect(keys.map(({ idempotency_key }) => idempotency_key)).toMatchInlineSnapshot(`
      [
        "row:736ad25f2a7d9d4723ad36bbd8a5fe01:1",
        "row:2857af9b7e9960555436de5f9f9282bd:1",
      ]
    `);
  });
});

describe('what is not certain is a fault', () => {
  const cell = (value) => workbook([['code', 'due_date', 'amount'], [], ['A', '2031-03-15', value]]);

  test.for([
    ['code,due_date\nA,03/04/2031', 2, /2031-04-03 or 2031-03-04.*--dates day_first or --dates month_first/],
    ['code,due_date\nA,15/04/2031\nB,04/15/2031\nC,03/04/2031', 4, /--dates/],
    ['code,due_date\nA,15/04/31', 2, /four digits/],
    ['code;due_date;amount\nA;2031-03-15;1.234', 2, /1.234 or 1234.*--decimal/],
    ['code,due_date,amount\nA,2031-03-15,12,5', 2, /more cells than there are headings/],
    ['code,due_date\n1.23457E+15,2031-03-15', 2, /shortened/],
    ['code,due_date,note\nA,2031-03-15,#N/A', 2, /spreadsheet's error/],
    ['code,due_date\nA,2031-03-15\nTotal,2031-03-15', 3, /totals/],
    ['code,due_date,Amout\nA,2031-03-15,3', undefined, /--column "Amout=amount"/],
    ['code,Code,due_date\nA,B,2031-03-15', 2, /Two columns/],
    ['[{"code": 12345678901234567890, "due_date": "2031-03-15"}]', 1, /15 digits/],
    [() => cell({ value: 0.15, format: '0%' }), 3, /"15%" is a percentage/],
    [() => cell({ value: '1+1', type: 'Formula' }), 3, /no result yet/],
  ])('in its row, case %#', async ([content, row, words]) => {
    const { faults } = await check(typeof content === 'string' ? content : await content());
    expect(faults.map((fault) => [fault.row, `${fault.message} ${fault.usage}`])).toEqual([
      [row, expect.stringMatching(words)],
    ]);
  });

  test('that a flag settles, unless the file contradicts it', async () => {
    const content = 'code;due_date;amount\nA;03/04/2031;1.234';
    expect(valuesOf(await check(content, { dates: 'month_first', decimal: 'comma' }))).toEqual([
      { code: 'A', due_date: '2031-03-04', amount: 1234 },
    ]);
    expect(
      (await check(`${content}\nB;15/04/2031;1`, { dates: 'month_first', decimal: 'comma' })).faults,
    ).toMatchObject([{ row: 3, column: 'due_date' }]);
    const sheets = await workbook(
      ['March', 'April'].map((sheet) => ({ sheet, data: [HEADINGS.split(','), [sheet, '2031-03-15']] })),
    );
    expect((await check(sheets)).faults).toMatchObject([{ usage: expect.stringContaining('--sheet') }]);
    expect(valuesOf(await check(sheets, { sheet: 'april' }))).toMatchObject([{ code: 'April' }]);
  });

  test.for([
    ['an open quote', 'code,due_date\nA,2031-03-15\n"B,2031-03-15\nC,2031-03-15', /Row 3: a cell begins with a quote/],
    ['an empty file', '', /no rows/],
    ['half a workbook', SAVED_AS['a workbook with a format for the zeros'].subarray(0, 900), /not an xlsx/],
    ['too many lines', `code,due_date\n${'A,2031-03-15\n'.repeat(100_001)}`, /more than 100,000 rows/],
    ['too many objects', Array(100_001).fill({ code: 'A' }), /more than 100,000 rows/],
  ])('and %s is refused whole', async ([, content, words]) => {
    await expect(check(content)).rejects.toThrow(words);
  });
});
