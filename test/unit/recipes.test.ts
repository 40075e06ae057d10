import { expect, test } from 'vitest';
import { lessonOf } from '../../dist/teaching/demonstration/recipe.js';

const clicked = (on, text = '', more = {}) => ({ does: 'click', count: 1, on, text, ...more });
const inPopUp = (text, more) => clicked('opened', text, { target: { find: text }, ...more });
const typed = (text) => ({ does: 'type', text });
const pressed = (key) => ({ does: 'press', key });
const PLACE = clicked('place');
const [CLICK, TYPE, CHOOSE] = [{ do: 'click' }, { do: 'type' }, { do: 'choose' }];
const OK = { do: 'click', target: 'OK' };
const lesson = (moves, shown, more) =>
  lessonOf({ aim: {}, before: { value: '', language: 'de' }, moves, shown, ...more });

test.each([
  ['a choice', [PLACE, inPopUp('Oslo')], 'Oslo', [CLICK, CHOOSE], 'Oslo'],
  ['a first try is dropped', [PLACE, inPopUp('Rome'), PLACE, inPopUp('Oslo')], 'Oslo', [CLICK, CHOOSE], 'Oslo'],
  [
    'a tab before the choice, and a button after it',
    [PLACE, inPopUp('All'), inPopUp('Oslo'), inPopUp('OK')],
    'Oslo',
    [CLICK, { do: 'click', target: 'All' }, CHOOSE, OK],
    'Oslo',
  ],
  ['a search', [PLACE, typed('Os'), inPopUp('Oslo')], 'Oslo', [CLICK, TYPE, CHOOSE], 'Oslo'],
  [
    'a search by keys',
    [PLACE, typed('Os'), pressed('ArrowDown'), pressed('Enter')],
    'Oslo',
    [CLICK, TYPE, CHOOSE],
    'Oslo',
  ],
  ['a path', [PLACE, inPopUp('Norway'), inPopUp('Oslo')], 'Norway / Oslo', [CLICK, CHOOSE], 'Norway / Oslo'],
  [
    'chips',
    [PLACE, typed('cold'), pressed('Enter'), typed('dry'), pressed('Enter')],
    ['cold', 'dry'],
    [CLICK, TYPE, { do: 'press', key: 'Enter' }],
    undefined,
  ],
  [
    'a typed date',
    [PLACE, typed('24.05.2031')],
    '24.05.2031',
    [CLICK, { do: 'type', pattern: 'dd.mm.yyyy' }],
    '2031-05-24',
  ],
  [
    'a calendar, whose months are not counted',
    [PLACE, inPopUp('›'), clicked('day', '24'), inPopUp('OK')],
    '24.05.2031',
    [CLICK, CHOOSE, OK],
    '2031-05-24',
  ],
])('%s', (what, moves, shown, recipe, value = shown) => {
  expect(lesson(moves, shown), what).toMatchObject({ recipe, value });
});

test('a value that shows elsewhere is looked for there', () => {
  expect(lesson([PLACE, inPopUp('Oslo')], '', { elsewhere: { find: 'Port' } }).recipe).toEqual([
    CLICK,
    CHOOSE,
    { do: 'check', target: 'Port' },
  ]);
});

test('moves that put no value in teach nothing', () => {
  expect([lesson([PLACE, inPopUp('Cancel')], ''), lesson([PLACE, typed('Oslo')], '')]).toEqual([undefined, undefined]);
});
