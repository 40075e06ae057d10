import { expect, test } from 'vitest';
import { compose } from '../../dist/assistant/composition.js';
import { parseDefinition } from '../../dist/definition/parse.js';
import { collect, definitionOf, navigate, submit } from '../support/fixtures.js';

const open = navigate('https://desk.example/');
const tool = (name, steps, inputs = {}) =>
  parseDefinition(
    definitionOf(name, [open, ...steps], { inputs: Object.entries(inputs).map(([name, type]) => ({ name, type })) }),
  );
const table = (rest) => [collect('rows', 'Mails', { as: 'table', ...rest })];
const mails = (rows, rest) => ({ part: tool('mails', table(rest)), parameters: {}, data: { rows } });
const newIssue = tool('new_issue', [submit('Save')], { subject: 'text', amount: 'number' });
const issue = (parameters, data = {}) => ({ part: newIssue, parameters, data });
const note = (text) => ({ part: tool('note', [submit('Save')], { text: 'text' }), parameters: { text }, data: {} });
const ROWS = [
  { From: 'Acme', Total: '1,200.50' },
  { From: 'Birch', Total: '7' },
];
const inputsOf = ({ steps }) => steps.map((step) => step.input ?? step.steps?.map(({ input }) => input));

test("what the person said becomes an input, and a call's data feeds the next", () => {
  const calls = [issue({ subject: 'Roof', amount: 2 }, { number: '131', count: 2 }), note('See 131 for Roof {{x}}')];
  const made = compose(calls, 'An issue "roof" over 2 euros, and a note');
  expect(made.inputs.map(({ name, example }) => [name, example])).toEqual([
    ['subject', 'Roof'],
    ['amount', 2],
  ]);
  expect(inputsOf(made)).toEqual([
    { subject: '{{subject}}', amount: '{{amount}}' },
    { text: 'See {{new_issue.number}} for {{subject}} \\{{x}}' },
  ]);
});

test('the same calls for every row become one loop', () => {
  const first = [issue({ subject: 'From Acme', amount: 1200.5 }, { number: '1' }), note('1')];
  const second = [issue({ subject: 'From Birch', amount: 7 }, { number: '2' }), note('2')];
  const made = compose([mails(ROWS), ...first, ...second, note('All filed')], 'File them, then note "all filed"');
  expect(made.steps[1]).toMatchObject({ do: 'each', of: '{{mails.rows}}', at_most: undefined });
  expect(inputsOf(made).slice(1)).toEqual([
    [{ subject: 'From {{item.From}}', amount: '{{item.Total}}' }, { text: '{{new_issue.number}}' }],
    { text: '{{text}}' },
  ]);
});

test.each([
  ['the model chose', [note('Birch')], 'Note the best one', ['text']],
  ['the person named', [note('Acme'), note('Birch')], 'Note Acme and Birch', ['text', 'text_2']],
])('rows that %s make no loop', (_who, calls, said, names) => {
  const made = compose([mails(ROWS), ...calls], said);
  expect([made.steps.some((step) => step.do === 'each'), made.inputs.map(({ name }) => name)]).toEqual([false, names]);
});

test.each([
  [{}, 1],
  [{ only_new: 'From' }, undefined],
])('one row stands for all only where the list brings new rows: %o', (rest, at_most) => {
  expect(compose([mails(ROWS.slice(0, 1), rest), note('Acme')], 'Note it').steps[1]).toMatchObject({ at_most });
});

test('a downloaded file is passed on', () => {
  const file = { name: 'a.csv', bytes: 3, path: '/files/a.csv' };
  const attach = {
    part: tool('attach', [submit('Save')], { file: 'file' }),
    parameters: { file: file.path },
    data: {},
  };
  const made = compose([{ part: tool('report', table()), parameters: {}, data: { file } }, attach], 'Attach it');
  expect(inputsOf(made)[1]).toEqual({ file: '{{report.file}}' });
});
