import { expect, test } from 'vitest';
import { unfilledFieldIn } from '../../src/engine/unfilled-fields.js';
import { repairShownBy } from '../../src/runs/health.js';

const steps = [
  { id: 'open', do: 'navigate', url: 'https://site.example/tickets/{{id}}' },
  { id: 'read', do: 'collect', name: 'notes', target: 'Notes' },
  { id: 'save', do: 'submit', target: 'Save' },
];
const definition = { inputs: [{ name: 'id', example: 1 }], pages: [{ steps }] };
const ENDINGS = {
  ok: { status: 'succeeded' },
  open: { status: 'broken', step_id: 'open' },
  read: { status: 'broken', step_id: 'read' },
  save: { status: 'broken', step_id: 'save' },
  value: { status: 'validation_error', errors: [{ field: 'id' }] },
  field: { status: 'validation_error', errors: [{ field: 'Centre', unfilled: 'Centre' }] },
};

/** Each run is how it ended, and the record that it was for. */
test.each([
  ['save:2', true],
  ['open:2', false],
  ['read:2 read:2 read:2', false],
  ['read:2 read:3 read:4', true],
  ['read:2 read:3 ok:5 read:4', false],
  ['read:2 ok:2', true],
  ['read:1', true],
  ['value:2 value:2 value:2', false],
  ['field:2 field:3', false],
  ['field:2 value:5 field:3 field:4', true],
  ['field:2 field:3 ok:5 field:4', false],
])('after %s, the latest first, a WBT needs repair: %s', (history, isNeeded) => {
  const [run, ...earlier] = history.split(' ').map((word) => {
    const [ending, id] = word.split(':');
    const result = { ...ENDINGS[ending], message: 'No.' };
    return { status: result.status, result, parameters: { id: Number(id) } };
  });
  expect(repairShownBy(definition, run, earlier) !== undefined).toBe(isNeeded);
});

test.each([
  ['Company name cannot be blank', 'Company name'],
  ['Name is taken', undefined],
  ['Due date is in the past', undefined],
  ['Name must differ from Company name', undefined],
  ['Status is wrong', undefined],
])('"%s" is about the unfilled field %s', (text, expected) => {
  const values = { Name: 'Ada', 'Due date': '1 May', Date: '', 'Company name': '', Status: 'New' };
  const fields = Object.entries(values).map(([label, value]) => ({ identity: label, label, value }));
  expect(unfilledFieldIn(text, fields, [{ label: 'Name' }, { label: 'Due date' }])).toBe(expected);
});
