import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { linkSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { beforeAll, describe, expect, test } from 'vitest';
import { ENTRY_FILE } from '../../dist/base/installation.js';
import { collect, definitionOf, navigate, useSite, useWbt } from '../support/fixtures.js';
import { startLedger } from '../support/ledger.js';
import { atTerminal } from '../support/terminal.js';
import { eventually } from '../support/wbt.js';

const wbt = useWbt();
const ledger = await useSite(startLedger());

beforeAll(async () => {
  await wbt.addAccount('ledger', ledger);
  await wbt.import(ledger.definition('add', { verifies: false }));
});

const sheet = (name, ...lines) => wbt.file(name, ['reference,amount', ...lines, ''].join('\n'));
const attempts = (...references) => references.map(ledger.attempts);
const resultsIn = (name) => parse(readFileSync(join(wbt.folder, name)), { bom: true, columns: true });
const outcomes = (rows) => rows.map(({ status, repeated }) => (repeated ? `repeated ${status}` : status));

async function each(file, ...flags) {
  const { code, stdout } = await wbt.cli(['run', 'add', '--each', file, ...flags, '--json']);
  const rows = JSON.parse(stdout);
  return { code, rows, outcomes: Array.isArray(rows) ? outcomes(rows) : rows };
}

/** The site takes this entry, and answers only when told to. */
function holdAt(reference) {
  return new Promise((resolve) => {
    ledger.faults.set(reference, async ({ save, confirm }) => {
      ledger.faults.delete(reference);
      save();
      await new Promise((release) => resolve({ release }));
      return confirm();
    });
  });
}

describe('a file of rows', () => {
  test('identical rows are two writes, and a mended, sorted and re-saved file sends only what is missing', async () => {
    ledger.faults.set('A-3', 'refused');
    const first = await each(sheet('a.csv', 'A-1,10', '=A-2,2.5', 'A-3,999', 'A-1,10'));
    expect(first).toMatchObject({ code: 1, outcomes: ['succeeded', 'succeeded', 'validation_error', 'succeeded'] });
    expect(resultsIn('a.results.csv')).toMatchObject([
      { wbt_row: '2', wbt_status: 'succeeded', wbt_written: 'yes', reference: 'A-1', amount: '10' },
      { reference: "'=A-2" },
      { wbt_row: '4', wbt_written: 'no', wbt_message: expect.stringContaining('Too much') },
      { wbt_run_id: first.rows[3].run_id },
    ]);

    ledger.faults.delete('A-3');
    const mended = [
      { Amount: 9, Reference: 'A-3' },
      { Amount: '10.0', Reference: ' A-1' },
      { Amount: 10, Reference: 'A-1' },
      { Amount: '2,50', Reference: '=A-2' },
    ];
    expect(await each(wbt.file('other.json', mended))).toMatchObject({
      code: 0,
      outcomes: ['succeeded', ...Array(3).fill('repeated succeeded')],
    });
    expect((await each('other.results.csv')).outcomes).toEqual(Array(4).fill('repeated succeeded'));
    expect(ledger.entries.map(({ reference, amount }) => `${reference} ${amount}`)).toEqual([
      'A-1 10',
      '=A-2 2.5',
      'A-1 10',
      'A-3 9',
    ]);
  });

  test('a new default does not make written rows new, and a new column is not sent on a guess', async () => {
    const file = wbt.file('b.csv', 'reference\nB-1\n');
    await each(file);
    const definition = ledger.definition('add', { verifies: false });
    definition.inputs[1].default = 6;
    await wbt.import(definition);
    expect((await each(file)).outcomes).toEqual(['repeated succeeded']);
    const widened = await each(file, '--set', 'amount=7');
    expect(widened).toMatchObject({ code: 1, rows: [{ row: 2, message: expect.stringContaining('with no amount') }] });
    expect(attempts('B-1')).toEqual([1]);
  });

  test('every fault is named by row and column, and nothing is sent', async () => {
    const file = wbt.file('c.csv', 'Reference;Amount;Receipt\nC-1;1;\n\n;1,234;\nC-3;many;lost.pdf\n');
    const { code, stdout } = await wbt.cli(['run', 'add', '--each', file]);
    expect(code).toBe(1);
    expect(stdout.split('\n')).toEqual([
      'Row 4, column "Reference": It is empty, and a value is required.',
      'Row 4, column "Amount": "1,234" could be 1234 or 1.234. Say which is the decimal mark with --decimal point or --decimal comma.',
      expect.stringMatching(/^Row 5, column "Amount": "many" is not a number/),
      `Row 5, column "Receipt": There is no file ${join(wbt.folder, 'lost.pdf')}.`,
      expect.stringContaining('has 4 faults. Nothing was sent.'),
      '',
    ]);
    expect(attempts('C-1')).toEqual([0]);
  });

  test('a dry run sends nothing and spends no key; fixed values and files beside the sheet reach the site', async () => {
    mkdirSync(join(wbt.folder, 'march'));
    wbt.file('march/receipt.txt', 'paid');
    const file = wbt.file('march/d.tsv', 'No.\treceipt\nD-1\treceipt.txt\n');
    const flags = ['--set', 'Amount=1.250', '--decimal', 'comma', '--column', 'No.=reference'];
    expect(await each(file, ...flags, '--dry-run')).toMatchObject({ code: 0, outcomes: ['previewed'] });
    expect(resultsIn('march/d.preview.csv')).toHaveLength(1);
    expect(attempts('D-1')).toEqual([0]);
    await each(file, ...flags);
    expect(ledger.entries.at(-1)).toMatchObject({ reference: 'D-1', amount: '1250' });
    expect(JSON.stringify(ledger.entries.at(-1).receipt)).toContain('receipt.txt');
  });

  test('the results never replace the input or a file of another kind, and wrong usage is exit status 2', async () => {
    const file = sheet('e.csv', 'E-1,1');
    linkSync(file, join(wbt.folder, 'same.csv'));
    for (const flags of [
      ['--results', 'same.csv'],
      ['--results', wbt.file('notes.txt', 'mine')],
      ['--key', 'k'],
      ['--set', 'amont=1'],
    ])
      expect([flags, (await each(file, ...flags)).code]).toEqual([flags, 2]);
    expect(readFileSync(file, 'utf8')).toBe('reference,amount\nE-1,1\n');
    expect(attempts('E-1')).toEqual([0]);
  });

  test('a WBT that reads gives the data of each row, here from standard input', async () => {
    const steps = [
      navigate(`${ledger.origin}/entries?q={{reference}}`),
      collect('amount', { find: 'Amount', row: '{{reference}}' }, { as: 'number' }),
    ];
    await wbt.import(definitionOf('look', steps, { account: 'ledger', inputs: [{ name: 'reference', type: 'text' }] }));
    ledger.entries.push({ reference: 'F-1', amount: '11' }, { reference: 'F-2', amount: '12' });
    const input = '{"reference": "F-1"}\n{"reference": "F-2"}\n';
    expect((await wbt.cli(['run', 'look', '--each', '-', '--results', 'f.csv'], { input })).code).toBe(0);
    expect(resultsIn('f.csv').map(({ reference, amount }) => [reference, amount])).toEqual([
      ['F-1', '11'],
      ['F-2', '12'],
    ]);
  });
});

describe('a batch that does not reach its end', () => {
  test('after a crash, the row in doubt is not sent again until the owner has settled it', async () => {
    const file = sheet('g.csv', 'G-1,1', 'G-2,2', 'G-3,3');
    const held = holdAt('G-2');
    const cut = each(file);
    await held;
    await wbt.crash();
    expect(await cut).toMatchObject({ code: 1, rows: { next: expect.stringContaining('same command') } });
    expect(resultsIn('g.results.csv').at(-1)).toMatchObject({ wbt_status: 'pending', wbt_written: '' });
    expect((await wbt.json('batches'))[0]).toMatchObject({
      status: 'stopped',
      counts: { succeeded: 1, in_doubt: 1, remaining: 1 },
    });

    const second = await each(file);
    expect(second).toMatchObject({ code: 1, outcomes: ['repeated succeeded', 'repeated unknown', 'succeeded'] });
    expect(attempts('G-1', 'G-2', 'G-3')).toEqual([1, 1, 1]);
    await wbt.operate('settle', { run_id: second.rows[1].run_id, written: 'no' });
    expect((await each(file)).code).toBe(0);
    expect(attempts('G-1', 'G-2', 'G-3')).toEqual([1, 2, 1]);
  });

  test('Ctrl-C lets the row at work end, and only --again goes on with an --again', async () => {
    const file = sheet('h.csv', 'H-1,1', 'H-2,2');
    await each(file);
    const held = holdAt('H-1');
    const terminal = atTerminal(wbt, 'run', 'add', '--each', file, '--again');
    const { release } = await held;
    await terminal.shows(/░ 0\/2 {2}2 to go/);
    terminal.type('\x03');
    await eventually(async () => (await wbt.operate('batches', {})).batches[0].reason);
    release();
    expect(await terminal.ended()).toMatchObject({
      code: 1,
      screen: expect.stringContaining('1 succeeded, 1 not sent'),
    });
    expect((await each(file)).outcomes).toEqual(['repeated succeeded', 'repeated succeeded']);
    expect(attempts('H-1', 'H-2')).toEqual([2, 1]);
    expect((await each(file, '--again')).outcomes).toEqual(['repeated succeeded', 'succeeded']);
    expect(attempts('H-1', 'H-2')).toEqual([2, 2]);
  });

  test('an --again whose command was killed is not begun anew by the same command', async () => {
    const file = sheet('i.csv', 'I-1,1', 'I-2,2');
    await each(file);
    const held = holdAt('I-1');
    const command = spawn(process.execPath, [ENTRY_FILE, 'run', 'add', '--each', file, '--again'], { env: wbt.env });
    const { release } = await held;
    command.kill('SIGKILL');
    await once(command, 'exit');
    expect((await each(sheet('j.csv', 'J-1,1'))).rows).toMatchObject({ error: 'conflict' });
    release();
    await eventually(async () => (await wbt.operate('batches', {})).batches[0].status === 'finished');
    expect((await each(file, '--again')).outcomes).toEqual(['repeated succeeded', 'repeated succeeded']);
    expect(attempts('I-1', 'I-2', 'J-1')).toEqual([2, 2, 0]);
    expect((await each(file, '--again')).outcomes).toEqual(['succeeded', 'succeeded']);
    expect(attempts('I-1', 'I-2')).toEqual([3, 3]);
  });

  test('it stops when the site keeps failing, and when the WBT is broken', async () => {
    const references = ['K-1', 'K-2', 'K-3', 'K-4'];
    for (const reference of references) ledger.faults.set(reference, 'not_saved_500');
    const file = sheet('k.csv', ...references.map((reference) => `${reference},1`));
    expect((await each(file)).outcomes).toEqual([...Array(3).fill('submit_error'), 'not_sent']);
    expect(attempts('K-4')).toEqual([0]);

    const definition = ledger.definition('add', { verifies: false });
    definition.pages[0].steps.splice(1, 0, { do: 'click', target: 'Vanished wizard' });
    await wbt.import(definition);
    expect(await each(sheet('l.csv', 'L-1,1', 'L-2,2'))).toMatchObject({ code: 1, outcomes: ['broken', 'not_sent'] });
  });

  test('with no terminal to ask on it exits with 3; the batch can be cancelled, or goes on once the owner has answered', async () => {
    await wbt.operate('account_add', { name: 'second', url: ledger.url });
    await wbt.import(ledger.definition('add', { verifies: false, account: 'second' }));
    const file = sheet('m.csv', 'M-1,1', 'M-2,2');
    expect(await each(file)).toMatchObject({
      code: 3,
      rows: [{ status: 'waiting', request: { kind: 'secret' } }, { status: 'pending' }],
    });
    const [{ batch_id }] = await wbt.json('batches');
    expect(await wbt.json('cancel', batch_id)).toMatchObject({ status: 'stopped' });
    expect(outcomes(await wbt.json('batches', batch_id, '--results', 'late.csv'))).toEqual(['cancelled', 'not_sent']);
    expect(resultsIn('late.csv')).toHaveLength(2);
    expect(await wbt.json('requests')).toEqual([]);

    expect((await each(file)).code).toBe(3);
    await wbt.setSecrets('second', { username: ledger.username, password: ledger.password });
    expect((await each(file)).code).toBe(0);
    expect(attempts('M-1', 'M-2')).toEqual([1, 1]);
  });
});
