import { diffArrays } from 'diff';
import { fingerprint } from '../base/json.js';
import { quoteAll } from '../base/text.js';
import { type Definition, originsOf } from '../definition/definition.js';
import { type Input, isRequired } from '../definition/inputs.js';
import { type Step, unnested } from '../definition/steps.js';
import { ownWordsOf } from './outline.js';

export interface Difference {
  /** `adjusted`: it reads the same, and differs in something that its sentence leaves out. */
  change: 'added' | 'removed' | 'adjusted';
  /** Where it stands, such as "Inputs" or the name of a page. */
  part: string;
  words: string;
}

interface Line extends Omit<Difference, 'change'> {
  details?: unknown;
}

function inputLines(input: Input, prefix = ''): Line[] {
  const { name, type, options, default: fallback, inputs = [], ...details } = input;
  const facts = [
    type,
    !isRequired(input) && 'optional',
    options && `${input.only_hints ? 'such as' : 'one of'} ${quoteAll(options)}`,
    fallback !== undefined && type !== 'rows' && `${JSON.stringify(fallback)} unless given`,
  ];
  const words = `${prefix}${name} (${facts.filter(Boolean).join(', ')})`;
  return [
    { part: 'Inputs', words, details: [options, fallback, details] },
    ...inputs.flatMap((inner) => inputLines(inner, `${prefix}${name}: `)),
  ];
}

function stepLines(part: string, steps: readonly Step[]): Line[] {
  return unnested(steps).map((step) => ({
    part,
    words: ownWordsOf(step),
    details: {
      ...step,
      id: undefined,
      steps: 'steps' in step ? step.steps.length : undefined,
      otherwise: step.do === 'if' ? step.otherwise?.length : undefined,
    },
  }));
}

function linesOf(definition: Definition): Line[] {
  const { name, description, wbt_type, wbt_automation_mode, account, inputs, pages, verify } = definition;
  const about = [
    `Name: ${name}`,
    `Description: ${description}`,
    wbt_type === 'getting_data' ? 'It only reads' : 'It sends a form',
    `Mode: ${wbt_automation_mode}`,
    `Signed in as: ${account ?? 'nobody'}`,
    ...originsOf(definition).map((origin) => `Site: ${origin}`),
  ];
  return [
    ...about.map((words) => ({ part: 'About', words })),
    ...inputs.flatMap((input) => inputLines(input)),
    ...pages.flatMap((page) => [
      { part: page.name, words: `Page: ${page.name}${page.description ? ` (${page.description})` : ''}` },
      ...stepLines(page.name, page.steps),
    ]),
    ...stepLines('Reading back', verify),
  ];
}

/** In the order of the definition. A step that has moved is removed in one place and added in another. */
export function differencesBetween(earlier: Definition, later: Definition): Difference[] {
  const before = linesOf(earlier);
  const stretches = diffArrays(before, linesOf(later), { comparator: (old, fresh) => old.words === fresh.words });
  const earlierLines = before.values();
  return stretches.flatMap(({ added, removed, value: lines }) =>
    lines.flatMap(({ part, words, details }): Difference[] => {
      if (added) return [{ change: 'added', part, words }];
      const old = earlierLines.next().value;
      if (removed) return [{ change: 'removed', part, words }];
      return fingerprint([old?.details]) === fingerprint([details]) ? [] : [{ change: 'adjusted', part, words }];
    }),
  );
}
