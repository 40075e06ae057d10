import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { startHelpdesk } from '../support/helpdesk.js';
import { eventually } from '../support/wbt.js';

const wbt = useWbt({ settings: { step_seconds: 3 } });
const site = await useSite(startHelpdesk());
const path = join(inject('scratch'), 'first-orders.csv');

async function send(...rows) {
  writeFileSync(path, ['name,quantity', ...rows, ''].join('\n'));
  const { batch_id } = await wbt.operate('batch_start', { wbt: 'first_order', path });
  const status = () => wbt.operate('batch_status', { batch_id });
  return (await eventually(() => status().then((batch) => batch.status !== 'running' && batch))).counts;
}

test('a row whose second write was refused goes on when its file is run again, mended or not', async () => {
  const steps = [fill('Name', '{{name}}'), submit('Save'), fill('Quantity', '{{quantity}}'), submit('Save')];
  const inputs = ['name', 'quantity'].map((name) => ({ name, type: 'text' }));
  await wbt.import(definitionOf('first_order', [navigate(`${site.origin}/customer`), ...steps], { inputs }));
  site.desk.trouble = { 0: 'refuse', 9: 'refuse' };
  expect(await send('Ann,0', 'Bob,9')).toMatchObject({ succeeded: 0 });
  delete site.desk.trouble[9];
  expect(await send('Bob,9', 'Ann,2')).toMatchObject({ succeeded: 2 });
  expect(await send('Bob,9', 'Ann,2')).toMatchObject({ repeated: 2 });
  expect(site.desk.customers).toEqual(['Ann', 'Bob']);
  expect(site.desk.orders).toEqual([
    ['Bob', '9'],
    ['Ann', '2'],
  ]);
});
