import { expect, test } from 'vitest';
import { isResend, isSameCall } from '../../src/runs/repeats.js';

const NOW = Date.parse('2031-06-15T12:00:00Z');
const minutesAgo = (minutes: number): Date => new Date(NOW - minutes * 60_000);
const holder = { submitted: { title: 'A', pages: 1 }, submitted_hash: 'checked' };

test.each([
  ['the same checked parameters', { hash: 'checked' }, true],
  ['the same checked parameters, spelt otherwise', { hash: 'checked', asSent: { title: 'A', pages: '1' } }, true],
  ['the same as sent, after a default has changed', { hash: 'other', asSent: { pages: 1, title: 'A' } }, true],
  ['the same as sent, and no longer valid', { hash: 'invalid', asSent: { title: 'A', pages: 1 } }, true],
  ['other parameters', { hash: 'other', asSent: { title: 'B', pages: 1 } }, false],
  ['other parameters that are invalid', { hash: 'invalid', asSent: { title: 'A' } }, false],
  ['another hash, from a kind of run whose record masks its values', { hash: 'other' }, false],
])('under a spent key, %s', (_what, call, isSame) => {
  expect(isSameCall(call, holder)).toBe(isSame);
});

test.each([
  ['queued', null, false, true],
  ['waiting', null, true, true],
  ['running', 60, true, true],
  ['unknown', 60 * 24 * 365, true, true],
  ['succeeded', 4.9, false, true],
  ['succeeded', 5, false, false],
  ['succeeded', 1, true, false],
  ['submit_error', 1, false, true],
  ['submit_error', 6, false, false],
] as const)(
  'with no key, after a %s run that wrote %s minutes ago (later write: %s), a resend: %s',
  (status, minutes, hasLaterWrite, expected) => {
    const wrote_at = minutes === null ? null : minutesAgo(minutes);
    const finished_at = ['queued', 'waiting', 'running'].includes(status) ? null : wrote_at;
    expect(isResend({ status, written: 'yes', wrote_at, finished_at }, hasLaterWrite, NOW)).toBe(expected);
  },
);

test('with no key, a write in doubt holds the same call back for as long as it is not settled', () => {
  const long = minutesAgo(60 * 24 * 365);
  expect(isResend({ status: 'submit_error', written: 'maybe', wrote_at: long, finished_at: long }, true, NOW)).toBe(
    true,
  );
});
