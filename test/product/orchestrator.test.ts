import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { connect } from '../../examples/orchestrator.js';
import { click, collect, definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { CREDENTIALS } from '../support/gatehouse.js';
import { filesHolding } from '../support/leaks.js';
import { startOffice } from '../support/office.js';
import { sealByHand } from '../support/sealer.js';
import { startSite } from '../support/site.js';
import { eventually } from '../support/wbt.js';

const wbt = useWbt();
const office = await useSite(startOffice());
const receiver = await useSite(startSite());
const { secret } = await wbt.json('webhook', 'set', `${receiver.origin}/hook`);
const events = () => receiver.posts('/hook').map(({ body, headers }) => new Webhook(secret).verify(body, headers));

test('the example syncs, teaches with a sealed secret, passes on a grant and an edited approval, and runs', async () => {
  const { token } = await wbt.json('token', 'create', 'my_bot', '--rights', 'run,teach,answer');
  const asked = [];
  const orchestrator = await connect({
    url: wbt.server.url,
    token,
    askOwner({ kind, seal }) {
      asked.push(kind);
      if (kind === 'secret') return { sealed: sealByHand(seal, [CREDENTIALS.username, CREDENTIALS.password]) };
      return { decision: 'approve', parameters: kind === 'approval' ? { quantity: 7 } : undefined };
    },
  });
  const names = async () => [...(await orchestrator.sync()).values()].map(({ name }) => name);
  const start = (name, wbt_type) => ({
    action: 'start',
    name,
    description: name,
    wbt_type,
    wbt_automation_mode: 'supervised',
    url: office.url,
    account: 'office',
  });
  expect(await names()).toEqual([]);
  await orchestrator.teach([
    start('add_order', 'submitting_form'),
    { action: 'sign_in', account: 'office' },
    {
      action: 'add_steps',
      steps: [click('Add order'), fill('Reference', '{{reference}}'), fill('Quantity', '{{quantity}}'), submit('Save')],
      inputs: [
        { name: 'reference', type: 'text', example: 'ORD-1' },
        { name: 'quantity', type: 'number', example: 1 },
      ],
    },
    { action: 'publish' },
  ]);
  await orchestrator.teach([
    start('orders', 'getting_data'),
    { action: 'add_steps', steps: [collect('orders', 'Reference', { as: 'table' })] },
    { action: 'publish' },
  ]);
  expect(await names()).toEqual(['add_order', 'orders']);
  const order = () => orchestrator.run('add_order', { reference: 'ORD-2', quantity: 700 }, 'job-1');
  expect(await order()).toMatchObject({ status: 'succeeded', written: 'yes' });
  expect(await order()).toMatchObject({ status: 'succeeded', repeated: true });
  await wbt.operate('remove', { wbt: 'orders' });
  expect(await names()).toEqual(['add_order']);
  await orchestrator.close();

  expect(asked).toEqual(['origin', 'secret', 'publish', 'grant', 'publish', 'approval']);
  expect(office.orders.map(({ reference, quantity }) => [reference, quantity])).toEqual([
    ['ORD-1', '1'],
    ['ORD-2', '7'],
  ]);
  expect(filesHolding(wbt.home, [CREDENTIALS.password, secret])).toEqual([]);
});

test('the webhook gets a new request and its finished run, signed, through a failure, a restart and a new key', async () => {
  const { url } = office.serve('<p>Balance: 12</p>');
  await wbt.import(
    definitionOf('balance', [navigate(url), collect('balance', 'Balance')], { wbt_automation_mode: 'supervised' }),
  );
  await eventually(() =>
    events().some(({ data }) => data.client === 'my_bot' && data.written === 'yes' && data.wbt === 'add_order'),
  );
  receiver.routes['POST /hook'] = ({ redirect }) => redirect('/elsewhere');
  const agent = await wbt.agent();
  const { run_id, request } = await agent.call('balance');
  await eventually(async () => (await wbt.json('webhook')).problem === 'It answered with HTTP 303.');
  await wbt.json('secret', 'rotate');
  await wbt.stop();
  const failed = receiver.received.splice(0);
  receiver.routes['POST /hook'] = undefined;
  await wbt.start();
  await eventually(() => events().some(({ data }) => data.id === request.id));
  await wbt.approve(request);
  await eventually(() => events().at(-1).data.status === 'succeeded');

  expect(events().filter(({ data }) => data.run_id === run_id)).toMatchObject([
    { type: 'request.created', data: { id: request.id, kind: 'approval', message: request.message } },
    { type: 'run.finished', data: { wbt: 'balance', status: 'succeeded', client: 'stdio' } },
  ]);
  expect(events().at(-1).data.data).toBeUndefined();
  expect(failed.map(({ path }) => path)).not.toContain('/elsewhere');
  expect(receiver.received[0].headers['webhook-id']).toBe(failed.at(-1).headers['webhook-id']);
});

test('a webhook must be encrypted, and not WBT itself', async () => {
  for (const url of ['http://example.test/hook', 'hook', `${wbt.server.url}/api`, 'https://a:b@example.test/'])
    expect([url, (await wbt.cli(['webhook', 'set', url])).code]).not.toEqual([url, 0]);
  expect((await wbt.json('webhook')).url).toBe(`${receiver.origin}/hook`);
  await wbt.json('webhook', 'remove');
  expect(await wbt.json('webhook')).toEqual({});
});
