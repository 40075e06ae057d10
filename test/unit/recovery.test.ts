import { expect, test } from 'vitest';
import { StepFailure } from '../../src/engine/failure.js';
import { interruptedOutcome, recoveryOf } from '../../src/runs/recovery.js';
import { outcomeOfFailure } from '../../src/runs/run-recorder.js';

const lostPages = new Map(['closed', 'lapsed', 'left_to_owner'].map((fate) => [fate, fate]));
const UNWRITTEN = { revision: 1, written: 'no', writes: [], checkpoint: null };

test.each([
  ['queued', null, null, false, 'end'],
  ['running', null, null, true, 'end'],
  ['waiting', null, 'approval', false, 'keep_waiting'],
  ['waiting', null, 'closed', true, 'go_on'],
  ['waiting', null, 'lapsed', false, 'lapse'],
  ['waiting', null, 'left_to_owner', false, 'end'],
  ['queued', 'queue', null, true, 'follow_worker'],
  ['running', 'worker', null, true, 'follow_worker'],
  ['waiting', 'worker', 'closed', true, 'follow_worker'],
  ['running', 'worker', null, false, 'end'],
  ['waiting', 'worker', 'closed', false, 'go_on'],
] as const)(
  'a %s run with holder %s and request %s (workers: %s): %s',
  (status, holder, request_id, hasWorkers, fate) => {
    expect(recoveryOf({ ...UNWRITTEN, status, holder, request_id }, { hasWorkers, lostPages })).toBe(fate);
  },
);

const wrote = (...steps) => ({ written: 'yes', writes: steps.map((step_id) => ({ step_id })) });

test.each([
  ['is no run of a WBT', { revision: null }, 'end'],
  ['saw its write succeed', { ...wrote('a'), checkpoint: { after_step_id: 'a' } }, 'go_on'],
  ['sent something since', { ...wrote('a', 'b'), checkpoint: { after_step_id: 'a' } }, 'end'],
  ['sent something undeclared', wrote('a'), 'end'],
  ['has a write in doubt', { ...wrote('a', 'b'), written: 'maybe', checkpoint: { after_step_id: 'b' } }, 'end'],
])('a run that has lost its page and %s', (_name, rest, fate) => {
  const run = { ...UNWRITTEN, status: 'waiting', holder: null, request_id: 'closed', ...rest };
  expect(recoveryOf(run, { hasWorkers: false, lostPages })).toBe(fate);
});

test.each([
  ['no', 'failed', 'cancelled'],
  ['yes', 'unknown', 'cancelled'],
  ['maybe', 'unknown', 'unknown'],
] as const)('with written "%s", a crash leaves a run %s, and a cancellation %s', (written, crashed, cancelled) => {
  expect(interruptedOutcome({ written }, 'server').status).toBe(crashed);
  expect(outcomeOfFailure({ written }, new StepFailure('cancelled', 'It was cancelled.')).status).toBe(cancelled);
});
