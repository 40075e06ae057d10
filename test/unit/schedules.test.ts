import { describe, expect, test } from 'vitest';
import { rowLinesOf, summaryOf } from '../../src/runs/schedules/change-words.js';
import { compareData } from '../../src/runs/schedules/data-changes.js';
import { needOf } from '../../src/runs/schedules/needs.js';

/** "1 Bolt 4; 2 Nut -" is two rows with the columns a, b and c. A dash is an empty cell. */
const rows = (text) =>
  text
    .split('; ')
    .filter(Boolean)
    .map((row) => Object.fromEntries(row.split(' ').map((cell, at) => ['abcd'[at], cell === '-' ? '' : cell])));
const inShort = (row) => Object.values(row).join(' ');

function read(known, text, report = {}) {
  const lists = [{ name: 'parts', end: 'last_page', rows: rows(text).length, ...report }];
  return compareData(known, { data: { parts: rows(text) }, lists, onlyNew: [] });
}

function told({ changes }) {
  return (changes?.lists ?? []).flatMap(({ added, changed, removed, unseen }) => [
    ...added.map((row) => `+ ${inShort(row)}`),
    ...changed.map(({ before, after }) => `${inShort(before)} > ${inShort(after)}`),
    ...removed.map((row) => `- ${inShort(row)}`),
    ...unseen.map((row) => `? ${inShort(row)}`),
  ]);
}

describe('the rows of a change alert', () => {
  test.each([
    [
      'by their number',
      'A7 open; A8 open; A9 open',
      'A10 open; A7 done; A9 open',
      ['+ A10 open', 'A7 open > A7 done', '- A8 open'],
    ],
    ['in another order', 'Bolt 4; Nut 5', 'Nut 5; Bolt 4', []],
    ['with a place in front', '1 Bolt 4; 2 Nut 4', '1 Pin 4; 2 Bolt 4; 3 Nut 5', ['+ 1 Pin 4', '2 Nut 4 > 3 Nut 5']],
    ['numbered from one', '1 Bolt 4; 2 Nut 4', '1 Bolt 4; 2 Nuts 4; 3 Pin 4', ['+ 3 Pin 4', '2 Nut 4 > 2 Nuts 4']],
    ['with a time in front', '9h Bolt; 8h Nut', '11h Bolt; 10h Nut', ['9h Bolt > 11h Bolt', '8h Nut > 10h Nut']],
    ['that share an amount', 'A7 50; A8 60', 'A9 50; A8 60', ['+ A9 50', '- A7 50']],
    ['one in place of another', 'A7 open', 'A8 open', ['+ A8 open', '- A7 open']],
    ['known by two columns', 'Mo Ada 8; Mo Bo 7; Tu Ada 6', 'Mo Ada 8; Mo Bo 5; Tu Ada 6', ['Mo Bo 7 > Mo Bo 5']],
    ['that are twins', 'Bolt 4; Bolt 4; Nut 4', 'Bolt 4; Nut 4', ['- Bolt 4']],
    ['of a list that has emptied', 'Bolt 4', '', ['- Bolt 4']],
    ['of a list that was empty', '', 'Bolt 4', ['+ Bolt 4']],
  ])('%s', (_name, before, after, expected) => {
    expect(told(read({ parts: rows(before) }, after))).toEqual(expected);
  });

  test.each([
    [{ end: 'unknown' }, ['+ Pin 6']],
    [{ end: 'limit' }, ['+ Pin 6', '? Nut 5']],
    [{ end: 'first_page' }, ['+ Pin 6', '? Nut 5']],
    [{ end: 'first_page', total: 2 }, ['+ Pin 6', '- Nut 5']],
  ])('a row is removed only from a list that was seen whole: %o', (report, expected) => {
    expect(told(read({ parts: rows('Bolt 4; Nut 5') }, 'Pin 6; Bolt 4', report))).toEqual(expected);
  });

  test('a gap is no change, neither when it opens nor when it closes, and hides none', () => {
    const cut = read({ parts: rows('Bolt 4; Nut 5; Cog 7') }, 'Pin 6; Bolt -', { end: 'unknown' });
    expect([told(cut), told(read(cut.known, 'Pin 6; Bolt 4; Nut 5'))]).toEqual([['+ Pin 6'], ['- Cog 7']]);
  });

  test('a first run sets what is compared, unless it has gaps', () => {
    expect(read(undefined, 'Bolt 4')).toEqual({ known: { parts: rows('Bolt 4') } });
    expect(read(undefined, 'Bolt 4', { end: 'unknown' })).toEqual({});
  });

  test('a row that could not be opened keeps what was known of it', () => {
    const data = { parts: [{ a: 'Bolt', error: 'It did not open.' }] };
    const reading = { data, errors: [{ message: 'It did not open.' }], onlyNew: [] };
    expect(compareData({ parts: rows('Bolt 4') }, reading)).toEqual({ known: { parts: rows('Bolt 4') } });
  });

  test('only new rows are added ones, and a file counts by its content', () => {
    const file = (name, sha256) => ({ name, bytes: 3, path: `/files/${name}`, sha256 });
    const compare = (data) => compareData({ report: file('may.csv', 'aa') }, { data, onlyNew: ['mail'] }).changes;
    expect(compare({ report: file('june.csv', 'aa'), mail: [] })).toBeUndefined();
    expect(summaryOf(compare({ report: file('june.csv', 'bb'), mail: ['Hi'] }))).toMatch(
      /^report: june.csv .*was may.csv .* mail: 1 added\.$/,
    );
  });

  test('of very many, all are counted and the first are given', () => {
    const many = Array.from({ length: 10_000 }, (_, at) => `P${at} 4`).join('; ');
    const { changes } = read({ parts: rows(many) }, many.replaceAll(' 4', ' 5'));
    expect([summaryOf(changes), changes.lists[0].changed.length]).toEqual(['parts: 10000 changed.', 100]);
    expect(rowLinesOf(changes, 1)).toEqual(['parts, changed:', '• a: P0 · b: 5 (was 4)', '… and 9999 more']);
  });
});

describe('a schedule is in the Inbox', () => {
  function firingOf(word) {
    if (word === 'missed') return { run: null };
    const isOpen = ['running', 'waiting'].includes(word);
    const lists = word === 'cut' ? [{ end: 'unknown' }] : [];
    const status = word === 'cut' ? 'succeeded' : word;
    const written = word === 'unknown' ? 'maybe' : 'no';
    return { run: { status, written, finished_at: isOpen ? null : new Date(0), result: { message: 'No.', lists } } };
  }

  test.each([
    ['', {}, undefined],
    ['failed', {}, 'failing'],
    ['failed succeeded', { catchesUp: true }, undefined],
    ['failed failed', { catchesUp: true }, 'failing'],
    ['broken', { catchesUp: true }, 'failing'],
    ['running failed failed', {}, 'failing'],
    ['succeeded failed failed', {}, undefined],
    ['failed failed', { isMended: true }, undefined],
    ['waiting failed failed', {}, undefined],
    ['unknown failed', {}, undefined],
    ['denied', {}, undefined],
    ['cancelled', {}, undefined],
    ['cancelled', { hasLapsed: true }, 'unanswered'],
    ['missed succeeded', {}, 'missed'],
    ['succeeded missed', {}, undefined],
    ['cut succeeded', { watchesChanges: true }, undefined],
    ['cut cut', { watchesChanges: true }, 'incomplete'],
  ])('after "%s", the latest first, with %o: %s', (history, rest, reason) => {
    const firings = history.split(' ').filter(Boolean).map(firingOf);
    expect(needOf({ firings, ...rest })?.reason).toBe(reason);
  });
});
