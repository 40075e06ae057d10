import { expect, test } from 'vitest';
import { differencesBetween } from '../../src/catalog/differences.js';
import type { Definition } from '../../src/definition/definition.js';
import { parseDefinition } from '../../src/definition/parse.js';

/** Each letter is a click on the link of that name. A capital one also has a description, which its sentence leaves out. */
function clicking(letters: string): Definition {
  const clicks = [...letters].map((letter) => ({
    do: 'click',
    target: letter.toLowerCase(),
    description: letter === letter.toUpperCase() ? 'It opens the list.' : undefined,
  }));
  const steps = [
    { do: 'navigate', url: 'https://example.com/' },
    ...clicks,
    { do: 'collect', name: 'total', target: 'Total' },
  ];
  return parseDefinition({
    format: 1,
    name: 'total',
    description: 'Read the total.',
    wbt_type: 'getting_data',
    wbt_automation_mode: 'supervised',
    pages: [{ name: 'Orders', steps }],
  });
}

test.each([
  ['abc', 'abc', []],
  ['abc', 'axc', ['removed b', 'added x']],
  ['abc', 'bca', ['removed a', 'added a']],
  ['abc', 'xabC', ['added x', 'adjusted c']],
  ['aBc', 'Bc', ['removed a']],
  ['aBc', 'bc', ['removed a', 'adjusted b']],
])('from %s to %s: %j', (earlier, later, expected) => {
  const differences = differencesBetween(clicking(earlier), clicking(later));
  expect(differences.map(({ change, words }) => `${change} ${/"(\w)"/.exec(words)?.[1]}`)).toEqual(expected);
});
