import { expect, test } from 'vitest';
import { type Attempt, binds, spentCallsOf } from '../../src/runs/site-tools/plan-attempts.js';
import type { Run } from '../../src/store/runs.js';

const NOW = Date.parse('2031-06-15T12:00:00Z');
const MINUTE = 60_000;

function call(tool: string, rest: Partial<Run> = {}): Run {
  const ended = { status: 'succeeded', written: 'no', finished_at: new Date(NOW - MINUTE) };
  return { parameters: { tool }, submitted: {}, ...ended, ...rest } as Run;
}

function attempt(runs: Run[], minutesAgo = 1, hasWorked?: true): Attempt {
  return { attempt: 'try_1', plan: 'first', at: NOW - minutesAgo * MINUTE, hasWorked, runs };
}

const search = call('search');
const book = call('book', { written: 'yes' });

test.each([
  ['only reads', attempt([search, call('list')]), []],
  ['a write between reads', attempt([search, book, call('list')]), ['search for book', 'book for book']],
  [
    'two writes',
    attempt([book, search, call('pay', { written: 'maybe' })]),
    ['book for book', 'search for pay', 'pay for pay'],
  ],
  ['a write that waits', attempt([call('book', { status: 'waiting', finished_at: null })]), ['book for book']],
  ['a write that the site refused', attempt([search, call('book', { status: 'submit_error' })]), []],
  ['a write that was just denied', attempt([call('book', { status: 'denied' })]), ['book for book']],
  [
    'a write denied long ago',
    attempt([call('book', { status: 'denied', finished_at: new Date(NOW - 6 * MINUTE) })]),
    [],
  ],
  ['a write of yesterday', attempt([search, book], 24 * 60), []],
])('the calls that are spent by an attempt with %s', (_what, earlier, spent) => {
  expect(spentCallsOf(earlier, NOW).map(({ run, writer }) => `${run.parameters.tool} for ${writer}`)).toEqual(spent);
});

test.each([
  [undefined, 600, 'other', false, true],
  [true, 1, 'first', false, true],
  [true, 6, 'first', false, false],
  [true, 600, 'first', true, true],
  [true, 1, 'other', true, false],
] as const)(
  'worked: %s, %s minutes ago; the plan "%s", saving: %s, is bound: %s',
  (hasWorked, minutes, plan, isSaving, isBound) => {
    expect(binds(attempt([book], minutes, hasWorked), plan, isSaving, NOW)).toBe(isBound);
  },
);
