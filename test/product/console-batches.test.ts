import { readFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { packageFile } from '../../dist/base/installation.js';
import { inspectScreen, useOwnersBrowser } from '../support/console.js';
import { useSite, useWbt } from '../support/fixtures.js';
import { startLedger } from '../support/ledger.js';

const wbt = useWbt();
const ledger = await useSite(startLedger());
const owner = await useOwnersBrowser(wbt);
afterAll(() => expect(owner.faults).toEqual([]));

test('a file is checked, confirmed once, stopped, and finished by choosing it again', async () => {
  await wbt.addAccount('ledger', ledger);
  await wbt.import(ledger.definition('add', { verifies: false, wbt_automation_mode: 'supervised' }));
  const file = wbt.file('march.csv', 'Entries of March\r\nNo.;Amount\r\n007;1,250\r\nA-2;900\r\nA-3;3\r\nA-4;4\r\n');
  const page = await owner.open();
  await page.getByRole('link', { name: 'Tools' }).click();
  await page.getByRole('link', { name: /^add/ }).click();
  await page.getByRole('link', { name: 'From a file' }).click();
  const confirm = async (name) => {
    await page.getByRole('button', { name }).click();
    await page.getByRole('dialog').getByRole('button', { name }).click();
  };
  const choose = async () => {
    await page.getByLabel('A file with one row for each run').setInputFiles(file);
    await page.getByText('No column gives reference').waitFor();
    await page.getByLabel('Column “No.”').selectOption('Reference');
    await page.getByText('Row 3, Amount: "1,250" could be 1250 or 1.25.').waitFor();
  };
  await choose();
  await inspectScreen(page, 'batch-faults');
  await page.getByLabel('one and a half').selectOption('comma');
  await page.getByText('4 rows checked, 4 to run').waitFor();
  await inspectScreen(page, 'batch-check');
  expect(ledger.entries).toEqual([]);

  ledger.faults.set('A-2', 'refused');
  const held = new Promise((resolve) => {
    let forms = 0;
    ledger.onForm = () => ledger.attempts('A-2') > 0 && forms++ === 0 && new Promise((release) => resolve({ release }));
  });
  await confirm('Run 4 rows');
  const { release } = await held;
  await page.getByRole('progressbar', { name: '2 of 4 rows' }).waitFor();
  await page.getByRole('button', { name: 'Stop after this row' }).click();
  await page.getByRole('heading', { name: 'Stopping' }).waitFor();
  release();
  await page.getByRole('heading', { name: 'Stopped' }).waitFor();
  await inspectScreen(page, 'batch-stopped');
  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Download the results' }).click();
  expect((await download).suggestedFilename()).toBe('march.results.csv');
  expect(readFileSync(await (await download).path(), 'utf8')).toMatch(/^5,succeeded,yes.*\r\n6,not_sent,no/m);

  ledger.faults.clear();
  await page.getByRole('link', { name: 'choose the file again' }).click();
  await choose();
  await page.getByLabel('one and a half').selectOption('comma');
  await page.getByText('Written earlier, and not sent now: 2 rows.').waitFor();
  await inspectScreen(page, 'batch-again');
  await confirm('Run 2 rows');
  await page.getByRole('heading', { name: 'Done' }).waitFor();
  expect(ledger.entries.map(({ reference, amount }) => `${reference} ${amount}`)).toEqual([
    '007 1.25',
    'A-3 3',
    'A-2 900',
    'A-4 4',
  ]);
  expect(await wbt.requests()).toEqual([]);
});

test("a workbook's questions are answered, its preview leads to running it, and a new file's repeats are chosen", async () => {
  ledger.entries.length = 0;
  const page = await owner.open();
  await page.getByRole('link', { name: 'Tools' }).click();
  await page.getByRole('link', { name: /^add/ }).click();
  await page.getByRole('link', { name: 'From a file' }).click();
  const chooser = page.getByLabel('A file with one row for each run');
  const run = async (name) => {
    await page.getByRole('button', { name }).click();
    await page.getByRole('dialog').getByRole('button', { name }).click();
    await page.getByText(/^One run of add/).waitFor();
    await page.getByRole('heading', { name: 'Done' }).waitFor();
  };
  await chooser.setInputFiles(packageFile('test/fixtures/sheets/kinds.ods'));
  await page.getByLabel('Which sheet?').selectOption('Filtered');
  await page.getByLabel('Column “code”').selectOption('Reference');
  await page.getByText('Row 3: "Beech" is hidden').waitFor();
  await page.getByLabel('Are the hidden rows meant too?').selectOption('skip');
  await page.getByText('Left out as hidden: row 3.').waitFor();
  await page.getByLabel('Which sheet?').selectOption('Rounded');
  await page.getByText('It shows "15.46 €" and holds 15.4581.').waitFor();
  await inspectScreen(page, 'batch-questions');
  await page.getByLabel('shown rounded').selectOption('shown');
  await page.getByText('2 rows checked, 2 to run').waitFor();
  await page.getByRole('button', { name: 'Preview' }).click();
  await page.getByRole('heading', { name: 'Run it' }).waitFor();
  await page.reload();
  await page.getByRole('button', { name: 'Run 2 rows' }).waitFor();
  await inspectScreen(page, 'batch-previewed');
  expect(ledger.entries).toEqual([]);
  await run('Run 2 rows');

  await page.getByRole('link', { name: 'add', exact: true }).click();
  await chooser.setInputFiles(
    wbt.file('may.csv', Buffer.from('reference;amount\nR1;15,46\nR2;7\n\xaf-3;1\n', 'latin1')),
  );
  await page.getByLabel('Which of these is spelt right?').selectOption('Ż-3 (Central European)');
  await page.getByLabel('Are they meant once more?').selectOption('skip');
  await page.getByLabel('Row 3').check();
  await page.getByText('3 rows checked, 2 to run').waitFor();
  await inspectScreen(page, 'batch-repeats');
  await run('Run 2 rows');
  expect(ledger.entries.map(({ reference, amount }) => `${reference} ${amount}`)).toEqual([
    'R1 15.46',
    'R2 7',
    'R2 7',
    'Ż-3 1',
  ]);
});
