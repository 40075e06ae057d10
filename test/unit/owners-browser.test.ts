import { describe, expect, test } from 'vitest';
import { withoutDraft } from '../../src/decide/drafts.js';
import { nameIn, recognise, tokenMarks } from '../../src/decide/person.js';

describe('of what a site has stored', () => {
  const form = {
    stray: ['Dear Bob', 'boss@example.test'],
    all: ['Dear Bob', 'boss@example.test', 'normal'],
    names: ['body', 'urgent', 'priority'],
    given: ['Ours'],
  };
  const draft = { text: 'Dear Bob', cc: 'boss@example.test', at: 1930000000 };

  test.each([
    ['an object', 'szkic', JSON.stringify(draft)],
    ['a tick beside an empty text', 'szkic', JSON.stringify({ body: '', urgent: true })],
    ['one text', 'szkic', 'Dear Bob'],
    ["a form's encoding", 'szkic', 'text=Dear+Bob&cc=boss%40example.test'],
    ['names and values', 'szkic', JSON.stringify([{ name: 'text', value: '<p>Dear Bob</p>' }])],
    [
      'more than the form shows, under the name of a draft',
      'autosave',
      JSON.stringify({ ...draft, a: 'x', b: 'y', c: 'z' }),
    ],
  ])('%s is a draft', (_what, name, stored) => {
    expect(withoutDraft(name, stored, form)).toBeNull();
  });

  test.each([
    ['a profile', JSON.stringify({ name: 'Ann', mail: 'boss@example.test', town: 'Oslo', role: 'clerk' })],
    ['a choice that the form remembers', JSON.stringify({ priority: 'normal' })],
    ['what the run has typed on an earlier page', JSON.stringify({ body: 'Ours', urgent: true })],
    ['a token', 'Lx7Qm2Vt9Kd4Rb8Zn3Wc'],
  ])('%s is none', (_what, stored) => {
    expect(withoutDraft('state', stored, form)).toBeUndefined();
  });

  test('a draft is taken out of a larger entry, whose login stays', () => {
    const rest = { auth: { token: 'Lx7Qm2Vt9Kd4', user: 'Ann' }, theme: 'dark' };
    const stored = JSON.stringify({ ...rest, compose: JSON.stringify(draft) });
    expect(JSON.parse(withoutDraft('persist:root', stored, form))).toEqual(rest);
  });
});

describe('the person', () => {
  const seen = (marks, rest) => ({ marks, page: 'list', login: 'first', ...rest });
  const { person } = recognise(null, seen({ corner: ['Ann', 'Sign out'] }));

  test.each([
    ['Good morning, Ann Lee!', 'Ann Lee'],
    ['Inbox (12)', 'Inbox'],
    ['ようこそ、田中', '田中'],
  ])('is named in "%s" as %s', (text, name) => {
    expect(nameIn(text)).toBe(name);
  });

  test.each([
    ['after a new sign-in', seen({ corner: ['Ann', 'Sign out'] }, { login: 'second' })],
    ['beside a further link', seen({ corner: ['Ann', 'Admin', 'Sign out'] }, { login: 'second' })],
    ["where a page's own title stands in that corner", seen({ corner: ['Orders', 'Sign out'] }, { page: 'form' })],
  ])('is the same %s', (_when, sighting) => {
    expect(recognise(person, sighting)).toHaveProperty('person');
  });

  test.each([
    ['after a new sign-in', { login: 'second', page: 'form' }],
    ['on the same page with the same cookies', {}],
  ])('is another %s, where another name stands', (_when, rest) => {
    expect(recognise(person, seen({ corner: ['Bob', 'Sign out'] }, rest))).toEqual({ was: ['Ann'], is: ['Bob'] });
  });

  test('is told by a signed token before any name', () => {
    const token = (sub) =>
      tokenMarks([{ name: 'jwt', value: `eyJh.${btoa(`{"sub":"${sub}"}`).replaceAll('=', '')}.x` }], 0);
    const known = recognise(null, seen({ corner: ['Ann'], ...token('17') })).person;
    const later = (name, sub) => recognise(known, seen({ corner: [name], ...token(sub) }, { login: 'second' }));
    expect(later('Annie', '17')).toHaveProperty('person');
    expect(later('Ann', '18')).toEqual({ was: ['17'], is: ['18'] });
  });
});
