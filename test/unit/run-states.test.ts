import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { endRun, recordWrite } from '../../src/runs/ledger.js';
import { eventsOfRun, problemById } from '../../src/store/problems.js';
import { runById, runHoldingKey, updateRun } from '../../src/store/runs.js';
import { storeRun, useStore } from '../support/store.js';

const db = await useStore();

const change = fc.oneof(
  { weight: 3, arbitrary: fc.record({ kind: fc.constant('write'), written: fc.constantFrom('yes', 'no', 'maybe') }) },
  fc.record({ kind: fc.constant('end'), status: fc.constantFrom('succeeded', 'failed', 'unknown', 'cancelled') }),
  fc.record({ kind: fc.constant('hand over') }),
);

test('in any order of writes, ends and losses of a run: it ends once, begins no write after, and keeps the key of one', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(change, { minLength: 1, maxLength: 6 }), async (changes) => {
      const key = randomUUID();
      let held = await storeRun(db, { idempotency_key: key, status: 'running' });
      const model = { status: 'running', isLost: false, writes: [] as string[] };

      for (const [index, next] of changes.entries()) {
        const mayAct = model.status === 'running' && !model.isLost;
        if (next.kind === 'hand over') {
          await updateRun(db, held.id, { holder: 'another worker' });
          model.isLost = true;
        } else if (next.kind === 'end') {
          expect((await endRun(db, held, { status: next.status, message: 'Ended.' }, [])) !== undefined).toBe(mayAct);
          if (mayAct) model.status = next.status;
        } else if (mayAct) {
          held = await recordWrite(db, held, `s${index}`, 'maybe');
          expect((await runById(db, held.id)).written).toBe('maybe');
          held = await recordWrite(db, held, `s${index}`, next.written);
          model.writes.push(next.written);
        } else {
          await expect(recordWrite(db, held, `s${index}`, 'maybe')).rejects.toThrow('ended or taken away');
        }
      }

      const written = ['maybe', 'yes'].find((state) => model.writes.includes(state)) ?? 'no';
      const hasEnded = model.status !== 'running';
      expect(await runById(db, held.id)).toMatchObject({ status: model.status, written });
      expect((await eventsOfRun(db, held)).filter(({ kind }) => kind === 'result')).toHaveLength(Number(hasEnded));
      expect((await problemById(db, held.problem_id)).status).toBe(model.status === 'succeeded' ? 'resolved' : 'open');
      const isKeyFree = hasEnded && written === 'no';
      expect((await runHoldingKey(db, held.wbt_id, key))?.id).toBe(isKeyFree ? undefined : held.id);
      const [second] = await Promise.allSettled([storeRun(db, { idempotency_key: key })]);
      expect(second.status).toBe(isKeyFree ? 'fulfilled' : 'rejected');
    }),
    { seed: 1, numRuns: 40 },
  );
});
