import { expect, test } from 'vitest';
import { asksSite, canSearch, checksAll } from '../../src/runs/restored/record-search.js';

const VALUES = { name: 'Ada', hours: 3 };
const list = { do: 'navigate', url: 'https://site.test/list' };
const save = { do: 'submit', target: 'Save' };
const row = { do: 'check', target: { find: 'Hours', row: '{{name}}' }, equals: '{{hours}}' };
const check = (target, rest) => ({ do: 'check', target, ...rest });

function definitionOf(verify, steps = [save]) {
  return { inputs: [{ name: 'name' }, { name: 'hours' }, { name: 'note' }], pages: [{ steps }], verify };
}

test.each([
  ['a row of a list', true, [list, row]],
  ['no steps', false, []],
  ['the page that the write leads to', false, [row]],
  ['what the write yields', false, [list, row, check('{{number}}')]],
  ['words that any record has', false, [list, check('Saved')]],
  ['an input that was left out', false, [list, check('{{note}}')]],
  ['the last of two writes', false, [list, row], [save, save]],
  ['a write for each row', false, [list, row], [{ do: 'each', steps: [save] }]],
])('a record can be searched for by %s: %s', (_name, expected, verify, steps) => {
  expect(canSearch(definitionOf(verify, steps), VALUES)).toBe(expected);
});

test.each([
  ['an address', true, [{ ...list, url: 'https://site.test/list?q={{name}}' }, row]],
  ['a search box', true, [list, { do: 'fill', target: 'Search', value: '{{name}}' }, row]],
  ['a fixed filter', false, [list, { do: 'fill', target: 'Period', value: 'Today' }, row]],
])('the site is asked for the record by %s: %s', (_name, expected, verify) => {
  expect(asksSite(definitionOf(verify))).toBe(expected);
});

test.each([
  ['its row and its other value', true, [list, row]],
  ['its row alone', false, [list, check({ row: '{{name}}' })]],
  ['a part of a text', false, [list, check({ find: 'Hours', row: '{{name}}' }, { contains: '{{hours}}' })]],
  ['a check that may fail', false, [list, { ...row, optional: true }]],
])("a record is known to be the call's own by %s: %s", (_name, expected, verify) => {
  expect(checksAll(definitionOf(verify), VALUES)).toBe(expected);
});
