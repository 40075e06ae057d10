import { describe, expect, test } from 'vitest';
import { useFaultWorld } from '../support/fault-trial.js';
import { collect, definitionOf, navigate } from '../support/fixtures.js';
import { page } from '../support/site.js';
import { eventually } from '../support/wbt.js';

const { wbt, ledger, timers, agent } = await useFaultWorld({ reply_seconds: 90, parallel_runs: 3 });

const add = (reference, rest, caller = agent) => caller.call('unverified', { reference, ...rest });

/** Holds the site's answer to a form until the returned function is called. */
function holdReply(reference) {
  const held = {};
  ledger.faults.set(reference, ({ save, confirm }) => {
    save();
    held.release = confirm;
  });
  return async () => (await eventually(() => held.release))();
}

describe('promise 6: one key means at most one attempt', () => {
  test('through 20 concurrent calls from two clients', async () => {
    const callers = [agent, await wbt.httpAgent('second')];
    const results = await Promise.all(
      Array.from({ length: 20 }, (_, index) => add('K-1', { idempotency_key: 'k1' }, callers[index % 2])),
    );
    expect(new Set(results.map(({ run_id, status }) => `${run_id} ${status}`))).toEqual(
      new Set([`${results[0].run_id} succeeded`]),
    );
    expect([results.filter(({ repeated }) => !repeated).length, ledger.attempts('K-1')]).toEqual([1, 1]);
  });

  test('through a client that disconnects and resends; the run outlives it', async () => {
    const release = holdReply('K-2');
    const leaving = await wbt.agent();
    const lost = add('K-2', { idempotency_key: 'k2' }, leaving).catch(() => 'lost');
    await eventually(() => ledger.saved('K-2'));
    await leaving.client.close();
    expect(await lost).toBe('lost');
    const resent = add('K-2', { idempotency_key: 'k2' });
    await release();
    expect(await resent).toMatchObject({ status: 'succeeded', repeated: true });
    expect(ledger.attempts('K-2')).toBe(1);
  });

  test('across revisions; with other parameters it is refused', async () => {
    await wbt.import(ledger.definition('unverified', { verifies: false, description: 'A new revision.' }));
    expect(await add('K-1', { idempotency_key: 'k1', amount: '5' })).toMatchObject({ repeated: true });
    expect(await add('K-other', { idempotency_key: 'k1' })).toMatchObject({
      status: 'invalid_input',
      errors: [{ field: 'idempotency_key' }],
    });
    expect([ledger.attempts('K-1'), ledger.attempts('K-other')]).toEqual([1, 0]);
  });

  test('only "written": "no" frees it: after a refusal, or when the owner settles so', async () => {
    ledger.faults.set('K-3', 'refused').set('K-4', 'not_saved_drop');
    expect(await add('K-3', { idempotency_key: 'k3' })).toMatchObject({ status: 'validation_error', written: 'no' });
    const doubt = await add('K-4', { idempotency_key: 'k3' });
    ledger.faults.clear();
    expect(await add('K-4', { idempotency_key: 'k3' })).toMatchObject({ status: 'unknown', repeated: true });
    expect(await wbt.json('settle', doubt.run_id, '--written', 'no')).toMatchObject({
      status: 'failed',
      written: 'no',
    });
    expect(await add('K-4', { idempotency_key: 'k3' })).toMatchObject({ status: 'succeeded' });
    await expect(wbt.json('settle', doubt.run_id, '--written', 'yes')).rejects.toThrow('not in doubt');
  });
});

describe('promise 7: without a key, the same write returns the earlier run', () => {
  test('while it is recent and the last on its site; a new key does it again', async () => {
    const { run_id } = await add('N-1');
    expect(await add('N-1')).toMatchObject({ run_id, repeated: true });
    expect((await add('N-1', { idempotency_key: 'on purpose' })).repeated).toBeUndefined();
    await add('N-2');
    expect((await add('N-1')).repeated).toBeUndefined();
    expect(ledger.saved('N-1')).toBe(3);
  });

  test('for five minutes, but an unknown one for good', async () => {
    ledger.faults.set('N-3', 'saved_then_drop');
    await add('N-3');
    await add('N-4');
    await wbt.withDatabase((query) => query(`update runs set wrote_at = wrote_at - interval '301 seconds'`));
    expect((await add('N-4')).repeated).toBeUndefined();
    expect(await add('N-3')).toMatchObject({ status: 'unknown', repeated: true });
    expect([ledger.saved('N-3'), ledger.saved('N-4')]).toEqual([1, 2]);
  });
});

test('a write that lands late settles its unknown run on request', async () => {
  let land;
  ledger.faults.set('late', ({ save, drop }) => {
    land = save;
    drop();
  });
  const { run_id, status } = await agent.call('verified', { reference: 'late' });
  expect(status).toBe('unknown');
  land();
  expect(await agent.call('wbt_run_status', { run_id })).toMatchObject({
    status: 'succeeded',
    written: 'yes',
    verified: 'read_back',
  });
});

test('writes on one account go one at a time, and can be cancelled in the queue and in flight', async () => {
  holdReply('Q-1');
  const calls = [add('Q-1')];
  await eventually(() => ledger.saved('Q-1'));
  calls.push(add('Q-2'));
  const [queued, running] = await eventually(async () => {
    const { runs } = await wbt.operate('runs', { limit: 2 });
    return runs[0].parameters.reference === 'Q-2' && runs;
  });
  expect([queued.status, running.status]).toEqual(['queued', 'running']);
  expect(await agent.call('wbt_run_cancel', { run_id: queued.run_id })).toMatchObject({
    status: 'cancelled',
    written: 'no',
  });
  expect(await agent.call('wbt_run_cancel', { run_id: running.run_id })).toMatchObject({
    status: 'unknown',
    written: 'maybe',
  });
  await Promise.all(calls);
  expect([ledger.attempts('Q-1'), ledger.attempts('Q-2')]).toEqual([1, 0]);
});

test('reads go side by side up to the limit, and can be cancelled while a page loads', async () => {
  const waiting = [];
  const { url } = ledger.serve(({ reply }) => void waiting.push(() => reply(200, page('<p>Total: 1</p>'))));
  await wbt.import(definitionOf('slow', [navigate(url), collect('total', 'Total')]));
  const calls = Array.from({ length: 4 }, () => agent.call('slow'));
  await eventually(() => waiting.length === 3);
  const { runs } = await wbt.operate('runs', { wbt: 'slow' });
  expect(runs.map(({ status }) => status).sort()).toEqual(['queued', 'running', 'running', 'running']);

  await agent.call('wbt_run_cancel', { run_id: runs.find(({ status }) => status === 'running').run_id });
  await eventually(() => waiting.length === 4);
  for (const answer of waiting) answer();
  expect((await Promise.all(calls)).map(({ status }) => status).sort()).toEqual([
    'cancelled',
    'succeeded',
    'succeeded',
    'succeeded',
  ]);
});

test('a call that would take too long returns its run_id, and sends progress meanwhile', async () => {
  const release = holdReply('L-1');
  const progress = [];
  const calling = agent.client.callTool(
    { name: 'unverified', arguments: { reference: 'L-1' } },
    { onprogress: (note) => progress.push(note) },
  );
  await eventually(() => ledger.saved('L-1'));
  for (const notes of [1, 2, 3]) {
    await timers.skip(5);
    await eventually(() => progress.length >= notes);
  }
  await timers.skip(25);
  const { structuredContent: early } = await calling;
  expect(early).toMatchObject({ status: 'running', written: 'maybe', next: expect.stringContaining('wbt_run_status') });
  expect(progress.length).toBeGreaterThan(2);
  await release();
  expect((await agent.finished(early)).status).toBe('succeeded');
});
