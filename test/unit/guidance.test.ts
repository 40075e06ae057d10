import { expect, test } from 'vitest';
import { adviceOn } from '../../src/teaching/guided/agent-advice.js';
import { afterFailedStep, afterFailedSubmit, progressOf } from '../../src/teaching/guided/guidance.js';

const open = { do: 'navigate', url: 'https://example.com/' };
const click = { do: 'click', target: 'Orders' };
const fill = { do: 'fill', target: 'Name', value: 'Ada' };
const submit = { do: 'submit', target: 'Save' };
const collect = { do: 'collect', target: 'Total', name: 'total' };
const loop = { do: 'each', of: '{{lines}}', steps: [{ ...fill, id: 'inner' }] };

function draftOf(steps, { wbt_type = 'submitting_form', verify = [], untested = '', isEdit = false } = {}) {
  const numbered = steps.map((step, index) => ({ ...step, id: `s${index + 1}` }));
  const marks = Object.fromEntries(
    [...numbered, ...loop.steps].map(({ id }) => [id, id === untested ? 'untested' : 'passed']),
  );
  const pages = steps.length > 0 ? [{ name: 'Start', steps: numbered }] : [];
  return { definition: { wbt_type, verify, inputs: [], pages }, marks, submissions: {}, isEdit };
}

const READS = { wbt_type: 'getting_data' };
const WHOLE = [open, fill, submit];

test.each([
  ['no step', draftOf([]), 'not_opened', 'change_address', 'start'],
  ['only an address', draftOf([open]), 'find_form', 'pick_element submit', 'write'],
  ['a field', draftOf([open, fill]), 'filling', 'pick_element submit', 'write'],
  ['a submit', draftOf(WHOLE), 'written', 'pick_element submit set_verify publish', undefined],
  ['a read-back', draftOf(WHOLE, { verify: [open] }), 'write_verified', 'pick_element submit publish', undefined],
  ['a click after the write', draftOf([...WHOLE, click]), 'find_form', 'pick_element submit publish', undefined],
  ['a field after the write', draftOf([...WHOLE, fill]), 'filling', 'pick_element submit', 'submit'],
  ['lines after the write', draftOf([...WHOLE, loop]), 'filling', 'pick_element submit', 'submit'],
  ['a loop with no write yet', draftOf([open, { ...loop, at_most: 5 }]), 'in_loop', 'pick_element submit', 'row_write'],
  ['another tool alone', draftOf([{ do: 'use', wbt: 'other' }]), 'composing', 'pick_element submit publish', undefined],
  ['an edit', draftOf(WHOLE, { isEdit: true }), 'editing', 'pick_element submit publish', undefined],
  ['a step to test', draftOf(WHOLE, { untested: 's3' }), 'needs_test', 'pick_element submit test publish', undefined],
  ['no data', draftOf([open, click], READS), 'find_data', 'pick_element', 'data'],
  ['data', draftOf([open, collect], READS), 'data_read', 'pick_element publish', undefined],
])('a draft with %s', (_name, work, code, moves, lacks) => {
  expect(progressOf(work)).toEqual({ code, moves: moves.split(' '), lacks });
});

test.each([
  ['form', 'sign_in_needed'],
  ['entrance', 'find_data'],
])('a page with a sign-in %s', (shown, code) => {
  expect(progressOf(draftOf([open], READS), shown)).toMatchObject({ code, moves: ['sign_in', 'pick_element'] });
});

test.each([
  [{}, 'step_failed', 'pick_element retry', 'how they do this by hand'],
  [{ nearest: [] }, 'element_missing', 'pick_element', '"nearest"'],
  [{ nearest: [], cause: 'foreign_frames' }, 'element_missing', 'pick_element', '"origins"'],
  [{ candidates: ['a', 'b'], cause: 'ambiguous_target' }, 'several_match', 'pick_element', '"within"'],
  [{ errors: [{ message: 'No.' }] }, 'value_refused', 'change_example retry', 'a value that fits'],
  [{ cause: 'covered' }, 'step_failed', 'pick_element retry', '"optional": true'],
  [{ cause: 'posts_form' }, 'step_failed', 'set_option pick_element', '"writes": false'],
  [{ cause: 'unanswered_dialog' }, 'step_failed', 'set_option pick_element', '"dialog"'],
  [{ cause: 'ambiguous_date' }, 'step_failed', 'set_option pick_element', '"date_order"'],
  [{ cause: 'already_sent' }, 'step_failed', 'change_example', 'new examples'],
])('a step that failed with %j', (details, code, moves, advice) => {
  const guidance = afterFailedStep(details, { do: 'click' });
  expect(guidance).toEqual({ code, moves: moves.split(' '), cause: details.cause });
  expect(adviceOn(guidance)).toContain(advice);
});

test.each([
  [{ status: 'validation_error', written: 'no' }, 'form_refused', 'change_example pick_element submit'],
  [{ status: 'submit_error', written: 'no' }, 'not_saved', 'pick_element retry'],
  [{ status: 'broken', written: 'no', cause: 'unanswered_dialog' }, 'not_saved', 'set_option pick_element'],
])('a submit that saved nothing: %j', (verdict, code, moves) => {
  expect(afterFailedSubmit(verdict, 'run_1')).toEqual({ code, moves: moves.split(' '), cause: verdict.cause });
});

test.each([
  { status: 'unknown', written: 'maybe' },
  { status: 'validation_error', written: 'maybe' },
  { status: 'submit_error', written: 'maybe' },
  { status: 'unknown', written: 'maybe', cause: 'unanswered_dialog' },
])('a submit that may have saved can only be settled: %j', (verdict) => {
  const guidance = afterFailedSubmit(verdict, 'run_1');
  expect(guidance).toMatchObject({ code: 'write_in_doubt', moves: ['settle'], run_id: 'run_1' });
  expect(adviceOn(guidance)).toContain('wbt settle run_1');
});
