import { beforeAll, describe, expect, test } from 'vitest';
import { collect, definitionOf, navigate, useSite, useWbt } from '../support/fixtures.js';
import { startLedger } from '../support/ledger.js';

const wbt = useWbt();
const ledger = await useSite(startLedger());
const supervised = (rest) =>
  ledger.definition('entry', { verifies: false, wbt_automation_mode: 'supervised', ...rest });
const statusOf = ({ run_id }) => agent.call('wbt_run_status', { run_id });
let agent;

beforeAll(async () => {
  await wbt.addAccount('ledger', ledger);
  await wbt.import(supervised());
  agent = await wbt.agent();
});

describe('an approval', () => {
  test('shows the exact parameters, holds no browser, survives a restart, takes edits and is used once', async () => {
    await wbt.stop();
    const waiting = await agent.call('entry', { reference: 'A-1' });
    expect(waiting).toMatchObject({
      status: 'waiting',
      written: 'no',
      isError: false,
      request: { kind: 'approval', parameters: { reference: 'A-1', amount: 5 } },
    });
    expect(wbt.browserPids()).toEqual([]);
    await wbt.crash();
    expect(await agent.call('entry', { reference: 'A-1' })).toMatchObject({
      run_id: waiting.run_id,
      status: 'waiting',
      repeated: true,
    });

    expect((await wbt.cli(['approve', waiting.request.id, '--set', 'amount=lots'])).code).toBe(2);
    const answers = await Promise.all([1, 2].map(() => wbt.cli(['approve', waiting.request.id, '--set', 'amount=9'])));
    expect(answers.map(({ code }) => code).sort()).toEqual([0, 1]);
    expect((await agent.finished(waiting)).status).toBe('succeeded');
    await expect(wbt.json('approve', waiting.request.id)).rejects.toThrow('already approved');
    expect(ledger.entries).toMatchObject([{ reference: 'A-1', amount: '9' }]);
    expect(await agent.call('entry', { reference: 'A-1' })).toMatchObject({ run_id: waiting.run_id, repeated: true });
  });

  test('can be refused, with a note for the agent', async () => {
    const waiting = await agent.call('entry', { reference: 'A-2' });
    await wbt.json('reject', waiting.request.id, '--note', 'Wrong month');
    expect(await statusOf(waiting)).toMatchObject({
      status: 'denied',
      isError: true,
      message: 'The owner said no: Wrong month',
    });
    expect(ledger.attempts('A-2')).toBe(0);
  });

  test('is needed for a dry run too, and ends with its run when that is cancelled', async () => {
    const waiting = await agent.call('wbt_executor', { wbt: 'entry', parameters: { reference: 'A-3' }, dry_run: true });
    expect(await agent.call('wbt_run_cancel', { run_id: waiting.run_id })).toMatchObject({ status: 'cancelled' });
    await expect(wbt.json('approve', waiting.request.id)).rejects.toThrow('withdrawn');
  });

  test('does not outlive an edit of the WBT', async () => {
    const waiting = await agent.call('entry', { reference: 'A-4' });
    await wbt.import(supervised({ description: 'Changed.' }));
    await expect(wbt.json('approve', waiting.request.id)).rejects.toThrow();
    expect(await statusOf(waiting)).toMatchObject({ status: 'cancelled', written: 'no' });
    expect(ledger.attempts('A-4')).toBe(0);
  });

  test('lasts a day', async () => {
    const waiting = await agent.call('entry', { reference: 'A-5' });
    const [{ hours }] = await wbt.withDatabase((query) =>
      query(
        `update requests set expires_at = expires_at - interval '1 day' where id = $1 returning extract(epoch from expires_at - created_at) / 3600 + 24 as hours`,
        [waiting.request.id],
      ),
    );
    expect(Number(hours)).toBe(24);
    await expect(wbt.json('approve', waiting.request.id)).rejects.toThrow('has expired');
    expect((await statusOf(waiting)).status).toBe('cancelled');
    expect(ledger.attempts('A-5')).toBe(0);
  });

  test('is given by a client only with the right "answer", which learns of it from wbt_requests', async () => {
    const orchestrator = await wbt.httpAgent('orchestrator', ['answer']);
    const listening = orchestrator.call('wbt_requests', { wait_seconds: 30 });
    const waiting = await agent.call('entry', { reference: 'A-6' });
    const [request] = (await listening).requests;
    expect(request.message).toContain('reference = "A-6", amount = 5');

    const answer = { request_id: request.id, decision: 'approve', parameters: { amount: 6 } };
    expect(await agent.call('wbt_answer', answer)).toMatchObject({ error: 'forbidden' });
    expect(await orchestrator.call('wbt_answer', answer)).toMatchObject({ status: 'approved' });
    await agent.finished(waiting);
    expect(ledger.entries.at(-1)).toMatchObject({ reference: 'A-6', amount: '6' });
  });
});

describe.each([
  ['an older protocol revision', 'OLD', {}],
  ['2026-07-28', 'NEW', { versionNegotiation: { mode: 'auto' } }],
])('elicitation on %s', (_name, prefix, options) => {
  async function answering(answer, connect = (all) => wbt.agent(all)) {
    const forms = [];
    const asking = await connect({ ...options, capabilities: { elicitation: { form: {} } } });
    asking.client.setRequestHandler('elicitation/create', ({ params }) => forms.push(params) && answer);
    return { forms, call: (reference) => asking.call('entry', { reference: `${prefix}-${reference}` }) };
  }

  test('approves, with an edit, within the call', async () => {
    const { forms, call } = await answering({ action: 'accept', content: { amount: 7, Decision: 'approve' } });
    expect(await call('1')).toMatchObject({
      status: 'succeeded',
      edited: { reference: `${prefix}-1`, amount: 7 },
      message: expect.stringContaining('The owner changed'),
    });
    expect(forms[0].requestedSchema.properties.Decision).not.toHaveProperty('default');
    expect(forms).toMatchObject([
      { message: expect.stringContaining('run entry'), requestedSchema: { properties: { amount: { default: 5 } } } },
    ]);
    expect(ledger.entries.at(-1)).toMatchObject({ reference: `${prefix}-1`, amount: '7' });
  });

  test.each([
    [{ action: 'accept', content: { Decision: 'reject', Note: 'No' } }, 'denied'],
    [{ action: 'cancel' }, 'waiting'],
    [{ action: 'decline' }, 'waiting'],
    [{ action: 'accept' }, 'waiting'],
    [{ action: 'accept', content: { amount: 7 } }, 'waiting'],
  ])('%j leaves it %s', async (answer, status) => {
    expect(await (await answering(answer)).call('2')).toMatchObject({ status });
    expect(ledger.attempts(`${prefix}-2`)).toBe(0);
  });

  test('is not offered to a client over HTTP', async () => {
    const { forms, call } = await answering({ action: 'accept', content: {} }, (all) =>
      wbt.httpAgent(prefix, undefined, all),
    );
    expect(await call('3')).toMatchObject({ status: 'waiting' });
    expect(forms).toEqual([]);
  });
});

describe('the problem record', () => {
  test('has the proposal, the edit, the decision, the steps and the result, with who did each', async () => {
    const { problem_id } = await agent.call('wbt_problem', { action: 'open', text: 'Book the taxi receipt' });
    await agent.call('wbt_problem', { action: 'note', problem_id, text: 'From an e-mail' });
    const waiting = await agent.call('wbt_executor', { wbt: 'entry', parameters: { reference: 'P-1' }, problem_id });
    await wbt.json('approve', waiting.request.id, '--set', 'amount=30');
    await agent.finished(waiting);

    const { status, solution_summary, events } = await agent.call('wbt_problem', { action: 'get', problem_id });
    expect({ status, solution_summary }).toEqual({
      status: 'resolved',
      solution_summary: 'entry: The entry was saved.',
    });
    expect([...new Set(events.map(({ kind, actor }) => `${kind} by ${actor}`))]).toEqual([
      'opened by stdio',
      'note by stdio',
      'proposal by stdio',
      'edit by owner',
      'decision by owner',
      'step by wbt',
      'result by wbt',
      'resolved by wbt',
    ]);
  });

  test('keeps collected data in a jsonb column, and drops old screenshots and step logs', async () => {
    const url = ledger.serve('<p>Total: 12</p>').url;
    const { problem_id } = await wbt.tryOut(
      definitionOf('total', [navigate(url), collect('total', 'Total', { as: 'number' })]),
    );
    const failed = await wbt.tryOut(definitionOf('sum', [navigate(url), collect('sum', 'Sum')]));
    expect(await wbt.json('runs', failed.run_id)).toMatchObject({ steps: [{ ok: true }, { ok: false }] });

    const rows = await wbt.withDatabase(async (query) => {
      expect(
        await query('update screenshots set taken_at = $1 where run_id = $2 returning run_id', [
          new Date(0),
          failed.run_id,
        ]),
      ).toHaveLength(1);
      await query('update problem_events set at = $1 where run_id = $2', [new Date(0), failed.run_id]);
      return query(`select status, jsonb_typeof(data -> 'total') as type, data from problems where id = $1`, [
        problem_id,
      ]);
    });
    expect(rows).toEqual([{ status: 'resolved', type: 'number', data: { total: 12 } }]);
    expect(await wbt.json('runs', failed.run_id)).toMatchObject({ status: 'broken', steps: [] });
    expect((await wbt.cli(['runs', failed.run_id, '--screenshot', 'x.jpg'])).stderr).toContain('no screenshot');
  });
});
