import { expect, test } from 'vitest';
import { StepFailure } from '../../src/engine/failure.js';
import { interruptedOutcome, recoveryOf } from '../../src/runs/recovery.js';
import { outcomeOfFailure } from '../../src/runs/run-recorder.js';

test.each([
  ['queued', null, null, false, 'end'],
  ['running', null, null, true, 'end'],
  ['waiting', null, 'approval', false, 'keep_waiting'],
  ['waiting', null, 'held page', true, 'end'],
  ['queued', 'queue', null, true, 'follow_worker'],
  ['running', 'worker', null, true, 'follow_worker'],
  ['waiting', 'worker', 'held page', true, 'follow_worker'],
  ['running', 'worker', null, false, 'end'],
  ['waiting', 'worker', 'held page', false, 'end'],
] as const)(
  'a %s run with holder %s and request %s (workers: %s): %s',
  (status, holder, request_id, hasWorkers, fate) => {
    expect(recoveryOf({ status, holder, request_id }, { hasWorkers, lostPages: new Set(['held page']) })).toBe(fate);
  },
);

test.each([
  ['no', 'failed', 'cancelled'],
  ['yes', 'unknown', 'cancelled'],
  ['maybe', 'unknown', 'unknown'],
] as const)('with written "%s", a crash leaves a run %s, and a cancellation %s', (written, crashed, cancelled) => {
  expect(interruptedOutcome({ written }, 'server').status).toBe(crashed);
  expect(outcomeOfFailure({ written }, new StepFailure('cancelled', 'It was cancelled.')).status).toBe(cancelled);
});
