import { expect, test } from 'vitest';
import { z } from 'zod';
import { stepsAfter, stepsThrough } from '../../src/definition/order.js';
import { outputProblem } from '../../src/definition/output.js';
import { parseDefinition } from '../../src/definition/parse.js';
import { stepSchema } from '../../src/definition/steps.js';
import { rowMarks, testOfMark } from '../../src/engine/lists/row-identity.js';

const open = { do: 'navigate', id: 'open', url: 'https://site.test/' };
const save = (id) => ({ do: 'submit', id, target: 'Save' });
const parsed = (...steps) =>
  parseDefinition({
    format: 1,
    name: 'chore',
    description: 'A chore.',
    wbt_type: 'submitting_form',
    wbt_automation_mode: 'autonomous',
    pages: [{ name: 'Page', steps: [open, ...steps] }],
  });
const fork = (steps, otherwise) => ({ do: 'if', id: 'fork', when: { text: 'Found' }, steps, otherwise });
const list = { do: 'collect', name: 'names', target: 'Names', as: 'list' };
const total = (as) => ({ do: 'collect', name: 'total', target: 'Total', as });

test('the steps before and after one leave out the other branch', () => {
  const [{ steps }] = parsed(fork([save('a'), save('b')], [save('c')]), save('d')).pages;
  const ids = (found) => found.map(({ id }) => id).join();
  expect([stepsAfter(steps, 'a'), stepsAfter(steps, 'c'), stepsThrough(steps, 'c')].map(ids)).toEqual([
    'b,d',
    'd',
    'open,fork,c',
  ]);
});

test('data fits its contract whichever branch ran, and whether or not a row did', () => {
  const definition = parsed(fork([total('number')], [total('date')]), list, {
    do: 'each',
    of: 'names',
    steps: [save('a'), { do: 'collect', name: 'number', target: 'Number' }],
  });
  for (const data of [
    { total: 3 },
    { total: '2031-03-25' },
    { names: ['Ann'] },
    { names: [{ item: 'Ann', number: '7' }] },
  ])
    expect(outputProblem(definition, data)).toBeUndefined();
  expect(outputProblem(definition, { total: 'three' })).toContain('total');
});

test.each([
  ['once_by in a loop that only reads', { once_by: '{{item}}', steps: [total()] }, 'goes with a loop that writes'],
  [
    'a once_by that is the same for every row',
    { once_by: 'always', steps: [save('a')] },
    'tells one row from all others',
  ],
  ['a write in a loop that adds lines', { add: 'Add', steps: [save('a')] }, 'Put the submit after it'],
])('%s is refused', (_name, loop, words) => {
  expect(() => parsed(list, { do: 'each', of: 'names', ...loop }, save('z'))).toThrow(words);
});

test('a row is not taken for the one whose place, age or counting link it has inherited', () => {
  const entry = (place, age, name) =>
    new Map([
      ['place', { text: String(place) }],
      ['age', { text: age }],
      ['name', { text: name, link: `/row/${place}` }],
    ]);
  const before = [entry(1, '2 min', 'Alder Supplies'), entry(2, '1 min', 'Birch Supplies')];
  const [alder, birch] = before.map(rowMarks(before, ['name'])).map(testOfMark);
  const after = entry(1, '2 min', 'Birch Supplies');
  expect([alder(after), birch(after)]).toEqual([false, true]);
});

test('the JSON Schema of a step, which every server works out as it starts, does not multiply with its depth', () => {
  expect(JSON.stringify(z.toJSONSchema(stepSchema, { io: 'input' })).length).toBeLessThan(500_000);
});
