import { expect, test } from 'vitest';
import { stateOfRuns } from '../../src/runs/problem-state.js';

const run = (wbt_id, is_of_form) => (status, parameters, rest) => ({
  wbt_id,
  is_of_form,
  status,
  parameters: parameters ?? {},
  written: is_of_form && status === 'succeeded' ? 'yes' : 'no',
  finished_at: ['running', 'waiting'].includes(status) ? null : new Date(0),
  faults: null,
  ...rest,
});
const [read, pay, mail] = [run('read', false), run('pay', true), run('mail', true)];
const [ANN, ANN_MENDED, BOB] = [
  { who: 'Ann', sum: 1 },
  { who: 'Ann', sum: 2 },
  { who: 'Bob', sum: 3 },
];

test.each([
  ['no run', 'new', []],
  ['a read', 'collected', [read('succeeded')]],
  ['a read, then a write', 'done', [read('succeeded'), pay('succeeded')]],
  ['a write that found its record there', 'done', [pay('succeeded', ANN, { written: 'no' })]],
  ['a write that runs', 'under_way', [read('succeeded'), pay('running', ANN, { written: 'maybe' })]],
  ['a write that waits beside one that is done', 'waiting', [pay('waiting'), mail('succeeded')]],
  ['a write that fails', 'went_wrong', [read('succeeded'), pay('submit_error')]],
  ['a read after the failure', 'went_wrong', [pay('submit_error'), read('succeeded')]],
  ['another tool after the failure', 'went_wrong', [pay('submit_error'), mail('succeeded')]],
  ['another record after the failure', 'went_wrong', [pay('validation_error', ANN), pay('succeeded', BOB)]],
  ['a mended value', 'done', [pay('validation_error', ANN), pay('succeeded', ANN_MENDED)]],
  ['two values that were refused', 'done', [pay('validation_error', ANN, { faults: 2 }), pay('succeeded', BOB)]],
  ['a search that finds nothing, then the write', 'done', [read('not_found'), pay('succeeded')]],
  ['a doubt', 'in_doubt', [pay('unknown', ANN, { written: 'maybe' }), pay('succeeded', ANN)]],
  ['a denied write', 'stopped', [pay('denied'), read('succeeded')]],
  ['another proposal after a denial', 'done', [pay('denied'), mail('succeeded')]],
])('a stated need with %s is %s', (_name, state, runs) => expect(stateOfRuns('need', runs)).toBe(state));

test('reads meet a problem that was opened for them', () => {
  expect(stateOfRuns('runs', [read('failed'), read('succeeded')])).toBe('done');
});
