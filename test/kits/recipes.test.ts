import { expect, inject, test } from 'vitest';
import { shortForm } from '../../dist/definition/target.js';
import { lessonOf, showingIn } from '../../dist/teaching/demonstration/recipe.js';
import { click, definitionOf, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { startSite } from '../support/site.js';
import { serveKit } from './build.js';
import { kitsWith, withSortedLists } from './cases.js';
import { recorded } from './stand-in.js';

// A step with a recipe finds a place and follows the gestures. It does not ask what kind of field that is.

const wbt = useWbt({ settings: { step_seconds: 5 } });
const site = await useSite(startSite());
const receipt = wbt.file('receipt.txt', 'Paid');

/** By label: the value that is shown, which is not the one that the run then fills in. */
const SHOWN = {
  'Full name': 'Ada King',
  Notes: 'Three\nFour',
  Fruit: 'Quince',
  City: 'Oslo',
  Colours: ['Dark green', 'Yellow ochre'],
  Languages: ['Old English', 'Swiss German'],
  Extras: ['Insurance plus'],
  Tags: ['fragile goods'],
  Speed: 'Express plus',
  Volume: 40,
  Quantity: 7,
  Room: 'Room 198',
  Region: 'Dalarna',
  Tree: 'Silver birch',
  Bird: 'Sea eagle',
  Phone: '2025550199',
  'Pickup time': '09:15:00',
  Price: 2.5,
  Office: 'Norway / Oslo',
  Ends: '2031-09-24 08:15:00',
};

function shownValueOf({ target, value }) {
  if (typeof value === 'boolean') return value;
  return SHOWN[target] ?? (/^\d{4}-/.test(value) ? '2031-05-24' : 'Other words');
}

/** The engine would type this date in its three parts, where a person opens the calendar. */
const CLICKS = { 'MUI DatePicker': [click('Choose date'), click('24')] };

/** Moving options between two lists is beyond a recipe. */
const NOT_SHOWN = ['Transfer'];
const SAMPLE = ['Select2', 'multiple Tom Select', 'flatpickr', 'Cascader', 'CodeMirror'];

for (const { kit, page, initial, widgets } of kitsWith({ receipt })) {
  for (const [what, given, changes] of widgets.filter(([name]) =>
    inject('isInFull') ? !NOT_SHOWN.includes(name) : SAMPLE.includes(name),
  )) {
    test(`${kit}: ${what} is shown once, and then takes another value`, async () => {
      const before = [given].flat().slice(0, -1);
      const step = [given].flat().at(-1);
      const served = serveKit(site, page);
      const isFile = step.value === receipt;
      const showing = CLICKS[`${kit} ${what}`] ?? [
        isFile ? click(step.target) : { ...step, value: shownValueOf(step) },
      ];
      const entries = await recorded(served.url, showing, true, before);
      const { aim, recipe } = lessonOf(showingIn(entries), isFile || typeof step.value === 'boolean');
      const steps = [...before, { ...step, target: shortForm(aim.target), recipe }];
      const save = submit('Save', { expect: { text: 'Saved.' } });
      const { status, message } = await wbt.tryOut(definitionOf('chore', [navigate(served.url), ...steps, save]));
      expect({ status, sent: served.sent().map(withSortedLists) }, `${message} ${JSON.stringify(steps)}`).toEqual({
        status: 'succeeded',
        sent: [withSortedLists({ ...initial, ...changes })],
      });
    });
  }
}
