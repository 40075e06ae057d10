import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { lessonOf, withLesson } from '../../src/decide/lessons.js';
import { PAGE_STATES } from '../../src/decide/page-reading.js';
import { TRANSPORTS, transportOf } from '../../src/decide/transport.js';
import { judge } from '../../src/decide/verdict.js';
import { afterReadBack, endingOf, readBackState } from '../../src/decide/verdict-table.js';

const ENDINGS = {
  OK: { status: 'succeeded', written: 'yes' },
  Vn: { status: 'validation_error', written: 'no' },
  Vm: { status: 'validation_error', written: 'maybe' },
  Sn: { status: 'submit_error', written: 'no' },
  Sm: { status: 'submit_error', written: 'maybe' },
  Bn: { status: 'broken', written: 'no' },
  Um: { status: 'unknown', written: 'maybe' },
};

const [[, ...columns], ...rows] = `
  -        fits confirms shows_record as_taught refuses remarks fails declined blocked reviews moved other
  none     Sn   Sn       Sn           Sn        Vn      Vn      Sn    Bn       Sn      Sn      Sn    Sn
  faint    OK   Um       Um           Um        Vn      Vm      Sm    Bn       Um      Um      Um    Um
  invalid  Sm   Sm       Sm           Sm        Vn      Vn      Vn    Vn       Vn      Vn      Vn    Vn
  refused  Sm   Sm       Sm           Sm        Vn      Vn      Sn    Sn       Sn      Sn      Sn    Sn
  accepted OK   OK       OK           OK        Vn      Vm      Sm    Um       Um      Um      Um    Um
  unproven OK   Um       Um           Um        Vm      Vm      Sm    Um       Um      Um      Um    Um
  failed   Sm   Sm       Sm           Sm        Sm      Sm      Sm    Sm       Sm      Sm      Sm    Sm
  lost     Um   Um       Um           Um        Um      Um      Um    Um       Um      Um      Um    Um`
  .trim()
  .split('\n')
  .map((line) => line.trim().split(/\s+/));
const cells = rows.flatMap(([transport, ...codes]) => codes.map((code, index) => [transport, columns[index], code]));

describe('the table', () => {
  test('is all here', () => {
    expect([rows.map(([transport]) => transport), columns]).toEqual([TRANSPORTS, PAGE_STATES]);
  });

  test.each(cells)('wire %s, page %s: %s', (transport, page, code) => {
    const ending = endingOf(transport, page);
    const isContradicted = code === 'OK' || (code === 'Um' && transport !== 'lost');
    expect(ending).toEqual(ENDINGS[code]);
    expect(afterReadBack(ending, transport, 'new')).toEqual(ENDINGS.OK);
    expect(afterReadBack(ending, transport, 'unclear')).toEqual(ending);
    expect(afterReadBack(ending, transport, 'absent')).toEqual(isContradicted ? ENDINGS.Sm : ending);
  });

  test.each([
    [0, 1, 'new'],
    [2, 3, 'new'],
    [1, 1, 'unclear'],
    [undefined, 1, 'unclear'],
    [0, undefined, 'unclear'],
    [0, 0, 'absent'],
    [undefined, 0, 'absent'],
  ])('a read-back of %s records before and %s after is %s', (before, after, state) => {
    expect(readBackState(before, after)).toBe(state);
  });
});

const sent = (answer, rest) => ({ operation: 'POST /pets', rank: 'form', answer, isDocument: false, ...rest });
const banner = (text, tone) => ({ text, tone, isBanner: true });

function evidence({ says = [], ...rest }) {
  return {
    requests: [sent('redirected', { isDocument: true })],
    urlBefore: 'https://pets.test/new',
    url: 'https://pets.test/pets',
    headline: '',
    isNewDocument: true,
    isUnreadable: false,
    newLines: [...says, ...(rest.newMessages ?? []).map(({ text }) => text)],
    newProse: says,
    newMessages: [],
    standingErrors: [],
    form: 'gone',
    hasNewDialog: false,
    values: ['Biscuit'],
    ...rest,
  };
}

test.each([
  ['nothing', [], 'none'],
  ['what looks like a read', [sent('accepted', { rank: 'faint' })], 'faint'],
  ['a form beside a failed read', [sent('accepted'), sent('failed', { rank: 'faint' })], 'accepted'],
  ['a refusal, and then the same with a new token', [sent('refused'), sent('accepted')], 'accepted'],
  ['one part taken and one refused', [sent('accepted'), sent('invalid', { operation: 'POST /tags' })], 'failed'],
  ['a form whose further change fails', [sent('accepted'), sent('failed', { rank: 'write' })], 'failed'],
  ['a refusal beside something unclear', [sent('invalid'), sent('accepted', { rank: 'unclear' })], 'failed'],
  ['an answer that is still out', [sent('accepted'), sent('pending')], 'lost'],
  ['a form that the browser sent again', [sent('accepted', { wasResent: true })], 'lost'],
  ['a frame with no answer', [sent('silent')], 'unproven'],
])('the wire: %s', (_what, requests, transport) => {
  expect(transportOf(requests)).toBe(transport);
});

describe('patterns', () => {
  const thanks = (name) =>
    evidence({ says: ['Kiitos', `${name} on nyt listalla, numero ${name.length}`], values: [name] });
  const settled = (patterns, seen, wasSaved) => withLesson(patterns, lessonOf('s', judge(seen), seen, {}), wasSaved);
  const statusOf = (seen, patterns) => judge(seen, { patterns: patterns.writes?.s.outcomes }).status;

  test('a page that was never seen is in doubt, until the owner has said once that it was saved', () => {
    expect(statusOf(thanks('Biscuit'), {})).toBe('unknown');
    expect(statusOf(thanks('Marmalade'), settled({}, thanks('Biscuit'), true))).toBe('succeeded');
  });

  test('they hold no text of the page, and no address', () => {
    expect(JSON.stringify(settled({}, thanks('Biscuit'), true))).not.toMatch(/kiitos|biscuit|pets/i);
  });

  test.each([
    ['other words', { says: ['Huolto', 'Palaamme pian asiaan'] }],
    ['a further line', { says: ['Kiitos', 'Biscuit on nyt listalla, numero 7', 'Paitsi ettei ole'] }],
    ['another address', { url: 'https://pets.test/closed' }],
    ['another answer', { requests: [sent('accepted', { isDocument: true })] }],
    ['a kind word alone', { says: ['Thank you for your patience'] }],
  ])('%s fits no pattern', (_what, change) => {
    const seen = evidence({ says: thanks('Biscuit').newProse, ...change });
    expect(statusOf(seen, settled({}, thanks('Biscuit'), true))).toBe('unknown');
  });

  test('a refusal that the owner has settled is known from then on, until it is settled the other way', () => {
    const refusal = evidence({ says: ['Nimi on varattu'], url: 'https://pets.test/oops' });
    const known = settled({}, refusal, false);
    expect(judge(refusal, { patterns: known.writes.s.outcomes })).toMatchObject(ENDINGS.Vn);
    const both = settled(known, refusal, true);
    expect([statusOf(refusal, both), statusOf(refusal, settled(both, refusal, true))]).toEqual(['unknown', 'unknown']);
  });

  test('a "no" for a page that says "saved" does not make a refusal of that page', () => {
    const seen = evidence({ newMessages: [banner('Saved', 'success')] });
    expect(statusOf(seen, settled({}, seen, false))).toBe('succeeded');
  });

  test('lines that differ between two saved records are no longer asked about', () => {
    const record = (owner) => evidence({ says: ['Lemmikki', owner], url: 'https://pets.test/pets/7', values: [] });
    const known = settled(settled({}, record('Aino'), true), record('Eero'), true);
    expect(statusOf(record('Helmi'), known)).toBe('succeeded');
  });

  test('a button that a success has offered is no sign of an unfinished write, and another one is', () => {
    const record = (name, button, url) =>
      evidence({
        says: [name],
        values: [name],
        url,
        isFreshFromServer: true,
        furtherSubmit: { button, holdsValues: false },
      });
    const known = settled({}, record('Biscuit', 'Seuraa', 'https://pets.test/aino/7'), true);
    const later = (button) => statusOf(record('Marmalade', button, 'https://pets.test/eero/8'), known);
    expect([later('Seuraa'), later('Vahvista')]).toEqual(['succeeded', 'unknown']);
  });

  test.each([
    ['a 5xx', { requests: [sent('failed', { status: 502 })] }],
    ['a broken answer', { requests: [sent('broken')] }],
    ['a pending answer', { requests: [sent('pending')] }],
    ['a sign-in page', { asksForSignIn: 'surely' }],
  ])('%s teaches nothing', (_what, change) => {
    expect(lessonOf('s', judge(evidence(change)), evidence(change), {})).toBeUndefined();
  });
});

test.each([
  ['Approved', 'State: Approved', 'succeeded'],
  ['Approved', 'State: Unapproved', 'unknown'],
  ['approved', 'It is not yet approved', 'unknown'],
  ['承認', '状態: 未承認', 'unknown'],
])('"%s" is expected, and the page says "%s": %s', (text, line, status) => {
  expect(judge(evidence({ says: [line] }), { expected: { text } }).status).toBe(status);
});

describe('whatever was seen', () => {
  const some = (...values) => fc.constantFrom(...values);
  const texts = some('Saved', 'Biscuit', 'It could not be saved', 'Kiitos', 'Are you sure?', 'Name is too short');
  const request = fc.record({
    operation: some('POST /pets', 'PUT /tags'),
    rank: some('form', 'write', 'unclear', 'faint'),
    answer: some('accepted', 'redirected', 'invalid', 'refused', 'mixed', 'failed', 'broken', 'pending', 'silent'),
    isDocument: fc.boolean(),
    wasResent: some(false, false, false, true),
  });
  const message = fc.record({
    text: texts,
    tone: some('error', 'warning', 'success', 'neutral', 'plain'),
    field: some(undefined, 'name'),
    isBanner: fc.boolean(),
    isMarkedInvalid: fc.boolean(),
  });
  const seen = fc.record({
    requests: fc.array(request, { maxLength: 3 }),
    says: fc.array(texts, { maxLength: 2 }),
    newMessages: fc.array(message, { maxLength: 2 }),
    form: some('kept', 'cleared', 'gone', 'none'),
    url: some('https://pets.test/new', 'https://pets.test/pets/7'),
    isNewDocument: fc.boolean(),
    leadsOn: fc.boolean(),
    declinedDialog: some(undefined, undefined, '"Really?"'),
  });
  const holds = (property) =>
    fc.assert(
      fc.property(seen, some(undefined, { text: 'Saved' }), (drawn, expected) => {
        property(drawn.requests, judge(evidence(drawn), { expected }));
      }),
      { seed: 19, numRuns: 1500 },
    );
  const isTaken = ({ answer }) => answer === 'accepted' || answer === 'redirected';
  const isRefused = ({ answer }) => answer === 'invalid' || answer === 'refused';

  test('a write never succeeds unless the server accepted it', () => {
    holds((requests, { status, written }) => {
      const isProven = requests.some(isTaken) && !requests.every(({ wasResent }) => wasResent);
      expect(status === 'succeeded' && !isProven).toBe(false);
      expect(written === 'yes').toBe(status === 'succeeded');
    });
  });

  test('"written" is never "no" after a write that may have stored, but for a form that was sent back as refused', () => {
    holds((requests, { written, readings }) => {
      const stored = requests.filter((one) => one.rank !== 'faint' && !isRefused(one));
      const isSentBack = readings.page.state === 'refuses' && stored.every(isTaken);
      expect(written === 'no' && stored.length > 0 && !isSentBack).toBe(false);
    });
  });
});
