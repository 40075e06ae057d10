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
    options && `one of ${quoteAll(options)}`,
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
    details: { ...step, id: undefined, steps: step.do === 'each' ? step.steps.length : undefined },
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

/** For each pair of places, how many lines the two lists have in common from there on, in order. */
function commonLengths(before: Line[], after: Line[]): (old: number, fresh: number) => number {
  const width = after.length + 1;
  const lengths = new Uint16Array((before.length + 1) * width);
  const at = (old: number, fresh: number): number => lengths[old * width + fresh] ?? 0;
  for (let old = before.length - 1; old >= 0; old -= 1) {
    for (let fresh = after.length - 1; fresh >= 0; fresh -= 1) {
      const isSame = before[old]?.words === after[fresh]?.words;
      lengths[old * width + fresh] = isSame
        ? at(old + 1, fresh + 1) + 1
        : Math.max(at(old + 1, fresh), at(old, fresh + 1));
    }
  }
  return at;
}

/** In the order of the definition. A step that has moved is removed in one place and added in another. */
export function differencesBetween(earlier: Definition, later: Definition): Difference[] {
  const [before, after] = [linesOf(earlier), linesOf(later)];
  const common = commonLengths(before, after);
  const differences: Difference[] = [];
  const note = (change: Difference['change'], { part, words }: Line): number =>
    differences.push({ change, part, words });
  let [old, fresh] = [0, 0];
  while (old < before.length || fresh < after.length) {
    const [was, is] = [before[old], after[fresh]];
    if (was && is && was.words === is.words) {
      if (fingerprint([was.details]) !== fingerprint([is.details])) note('adjusted', is);
      [old, fresh] = [old + 1, fresh + 1];
    } else if (was && (!is || common(old + 1, fresh) >= common(old, fresh + 1))) {
      note('removed', was);
      old += 1;
    } else if (is) {
      note('added', is);
      fresh += 1;
    }
  }
  return differences;
}
