import { expect, inject, test } from 'vitest';
import { definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { startSite } from '../support/site.js';
import { serveKit } from './build.js';
import { kitsWith, withSortedLists } from './cases.js';

const wbt = useWbt({ settings: { step_seconds: 5 } });
const site = await useSite(startSite());

/** Runs steps and a submit on a page, and gives the result with what the site received. */
async function send(page, steps, { inputs, parameters } = {}) {
  const served = serveKit(site, page);
  const save = submit('Save', { expect: { text: 'Saved.' } });
  const definition = definitionOf('chore', [navigate(served.url), steps, save].flat(), { inputs });
  const result = await wbt.tryOut(definition, parameters);
  return { ...result, sent: served.sent().map(withSortedLists) };
}

const kits = kitsWith({ receipt: wbt.file('receipt.txt', 'Paid') });

for (const { kit, page, initial, widgets, variants, missing } of kits) {
  const wholeForm = [
    'the whole form',
    widgets.flatMap(([, steps]) => steps),
    Object.assign({}, ...widgets.map(([, , changes]) => changes)),
  ];

  // The whole form has each of the kit's widgets, so it is the sample.
  const parts = inject('isInFull') ? [['an untouched form', [], {}], ...widgets, ...variants] : [];

  for (const [what, steps, changes] of [...parts, wholeForm]) {
    test(`${kit}: ${what}`, async () => {
      const { status, message, sent } = await send(page, steps);
      expect({ status, sent }, message).toEqual({
        status: 'succeeded',
        sent: [withSortedLists({ ...initial, ...changes })],
      });
    });
  }

  for (const [what, { target, value }, candidate] of inject('isInFull') || page === 'mui' ? missing : []) {
    test(`${kit}: ${what} refuses an option that is not there`, async () => {
      // Only a parameter can be invalid input: a wrong value in the definition itself makes it broken.
      const { status, message, sent, candidates } = await send(page, fill(target, '{{value}}'), {
        inputs: [{ name: 'value', type: Array.isArray(value) ? 'choices' : 'choice' }],
        parameters: { value },
      });
      expect({ status, sent, candidates }, message).toEqual({
        status: 'invalid_input',
        sent: [],
        candidates: expect.arrayContaining([candidate]),
      });
    });
  }
}
