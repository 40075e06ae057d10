import { FILE_PARTS } from '../base/downloaded-file.js';
import { LIMITS } from '../base/limits.js';
import { originOf } from '../base/origin.js';
import { quote, suggestion } from '../base/text.js';
import { columnsOf } from './columns.js';
import { type Definition, stepsOf } from './definition.js';
import type { Input } from './inputs.js';
import { nameFrom } from './names.js';
import { verifiedLoop } from './order.js';
import { fitValue } from './parameters.js';
import {
  isGathering,
  isWrite,
  mayWrite,
  runsParts,
  type Step,
  type StepOf,
  unforked,
  unnested,
  WHOLE_PAGE,
} from './steps.js';
import { longForm } from './target.js';
import { DATE_PARTS, type Reference, referencesIn, wholeReference } from './template.js';
import { patternProblem } from './text-pattern.js';

/** The type of each value that a step may name: inputs, and what earlier steps collect. */
type Known = Map<string, Kind>;

interface Kind {
  type: string;
  /** What each row has. A table with no `columns` has whatever the page shows. */
  inputs?: readonly (Kind & { name: string })[];
}

/** Where in a definition a step stands. */
interface Place {
  known: Known;
  /** What was known at the end of each loop, by its id. */
  insides: Map<string, Known>;
  /** How many loops are around it. */
  loops: number;
  /** Why it may not write there. */
  noWrite?: string;
}

const NOT_IN_FORMS = ['navigate', 'collect', 'download', 'call', 'stop'];
const ANY_PART = 'item.*';

function ownReferences(step: Step): Reference[] {
  return referencesIn({ ...step, description: undefined, pattern: undefined, steps: undefined, otherwise: undefined });
}

export function referencesOfStep(step: Step): Reference[] {
  return unnested([step]).flatMap(ownReferences);
}

function inputProblems(input: Input, earlier: readonly Input[]): string[] {
  const problems: string[] = [];
  if (earlier.some(({ name }) => name === input.name))
    problems.push(`Two inputs are named "${input.name}". Rename one.`);
  if (input.options && !['choice', 'choices', 'text'].includes(input.type)) {
    problems.push('"options" go with the types "choice" and "choices".');
  }
  if ((input.type === 'rows') !== (input.inputs !== undefined))
    problems.push('The type "rows" and the key "inputs" go together: it lists what each row has.');
  for (const [index, inner] of (input.inputs ?? []).entries()) {
    problems.push(
      ...inputProblems(inner, input.inputs?.slice(0, index) ?? []).map((found) => `${inner.name}: ${found}`),
    );
  }
  for (const key of ['example', 'default'] as const) {
    const fitted = input[key] === undefined ? undefined : fitValue(input, input[key]);
    if (fitted && 'problem' in fitted) problems.push(`Its ${key} does not fit. ${fitted.problem}`);
  }
  return problems;
}

function referenceProblem({ name, part }: Reference, known: Known, takesData: boolean): string[] {
  const type = known.get(name)?.type;
  if (type === 'answer' || (takesData && (type === 'rows' || type === 'table'))) return [];
  if (takesData && type === 'download' && part === undefined) return [];
  if (type === undefined && name.startsWith('item.') && known.has(ANY_PART)) return [];
  if (type === undefined && /^item(\.|$)/.test(name)) {
    const parts = [...known.keys()].filter((other) => /^item(\.|$)/.test(other)).map((other) => `{{${other}}}`);
    if (parts.length > 0) return [`There is no {{${name}}} here, only ${parts.join(', ')}.`];
    return [`{{${name}}} can stand only inside an "each".`];
  }
  if (type === 'rows' || type === 'table') return [`{{${name}}} is a list of rows. Go through it with an "each" step.`];
  if (type === undefined) {
    const mend =
      suggestion(name, [...known.keys()]) || ' Add it to "inputs", or write \\{{ for the characters themselves.';
    return [`{{${name}}} is neither an input nor a value collected earlier.${mend}`];
  }
  if (type === 'download' && FILE_PARTS.includes(part ?? '')) return [];
  if (type === 'download') return [`{{${name}}} is a file. Name one of its parts: ${FILE_PARTS.join(', ')}.`];
  if (part === undefined || (type === 'date' && DATE_PARTS.includes(part))) return [];
  return [`{{${name}.${part}}} names no part. A date has the parts ${DATE_PARTS.join(', ')}.`];
}

export function urlProblem(url: string): string | undefined {
  const authority = /^https?:\/\/([^/?#\\]+)/i.exec(url)?.[1];
  if (authority?.includes('{{'))
    return 'A value cannot stand in the host of an address. Put {{…}} after the first "/".';
  if (authority?.includes('@')) return 'An address must not hold a user name or password. Use an account.';
  if (authority && originOf(url)) return undefined;
  return `${quote(url)} is not a web address. Write it in full, starting with http:// or https://.`;
}

function kindGathered(step: StepOf<'collect' | 'download' | 'call' | 'use'>): Kind {
  if (step.do !== 'collect') return { type: step.do === 'download' ? 'download' : 'answer' };
  const { as = 'text', columns } = step;
  const inputs = columnsOf(columns).flatMap((column) =>
    [column.name, nameFrom(column.name)].map((name) => ({ name, type: column.as })),
  );
  return { type: as, inputs: as === 'table' && columns ? inputs : undefined };
}

function collectProblems(step: StepOf<'collect'>): string[] {
  const { as, columns, only_new: key } = step;
  const isList = as === 'list' || as === 'table';
  const stray = (['columns', 'next', 'limit', 'only_new'] as const).filter((name) => step[name] !== undefined);
  if (step.target === WHOLE_PAGE && as !== 'markdown' && step.pattern === undefined)
    return ['A collect needs its "target", unless it has a "pattern" or reads the page "as": "markdown".'];
  if (step.pattern !== undefined) {
    const problem = isList || as === 'markdown' ? '"pattern" goes with a single value.' : patternProblem(step.pattern);
    if (problem) return [problem];
  }
  if (!isList) return stray.map((name) => `"${name}" goes with "as": "table" or "list".`);
  const wanted = columnsOf(columns);
  const twice = wanted.find(({ name }, index) => wanted.findIndex((other) => other.name === name) < index);
  return [
    twice && `Two columns are named ${quote(twice.name)}. Give one a "name".`,
    key === true && as === 'table' && '"only_new" names the column that tells one row from another.',
    as === 'list' && wanted.length > 1 && 'A list has one column. For several, use "as": "table".',
    longForm(step.target).row !== undefined && 'A list is named by its heading or a column, and not by a "row".',
  ].filter((problem) => typeof problem === 'string');
}

/** What the steps of a loop may name. Undefined if it goes through no list. */
function knownInside(step: StepOf<'each'>, known: Known): Known | undefined {
  const { name = '', part } = wholeReference(step.of) ?? {};
  const list = known.get(name);
  const isList = part === undefined && ['rows', 'choices', 'table', 'list'].includes(list?.type ?? '');
  if (!list || !(isList || (list.type === 'answer' && runsParts(step)))) return undefined;
  const outer = [...known].filter(([other]) => !/^item(\.|$)/.test(other));
  const own = list.inputs?.map((input): [string, Kind] => [`item.${input.name}`, input]);
  const open = list.type === 'answer' ? [ANY_PART, 'item'] : [list.type === 'table' ? ANY_PART : 'item'];
  return new Map([...outer, ...(own ?? open.map((other): [string, Kind] => [other, { type: 'link' }]))]);
}

function loopProblems(step: StepOf<'each'>, place: Place): string[] {
  const inside = knownInside(step, place.known);
  if (!inside)
    return [
      `"of" must name an input of the type "rows" or "choices", or a list collected earlier. ${step.of} is neither.`,
    ];
  if (place.loops === LIMITS.nestedLoops) return [`At most ${LIMITS.nestedLoops} loops may be nested.`];
  const isOverInput = ['rows', 'choices'].includes(place.known.get(wholeReference(step.of)?.name ?? '')?.type ?? '');
  const marks = referencesIn(step.once_by);
  const stray = runsParts(step) ? [] : (['once_by', 'at_most'] as const).filter((key) => step[key] !== undefined);
  const problems = [
    ...stray.map((key) => `"${key}" goes with a loop that writes or uses another WBT.`),
    ...marks.flatMap((reference) => referenceProblem(reference, inside, false)),
  ];
  if (step.once_by !== undefined && !marks.some(({ name }) => /^item(\.|$)/.test(name)))
    problems.push('"once_by" names what tells one row from all others, such as "{{item.link}}".');
  if (runsParts(step) && step.add !== undefined)
    problems.push('A loop with "add" fills the lines of one form. Put the submit after it.');
  const barred = runsParts(step) ? [] : [...(isOverInput ? NOT_IN_FORMS : ['stop'])];
  for (const inner of unforked(step.steps)) {
    if (barred.includes(inner.do)) problems.push(`A ${inner.do} step cannot stand inside this "each".`);
    if (isGathering(inner) && (inner.name === 'error' || inside.has(`item.${inner.name}`)))
      problems.push(`The rows have a "${inner.name}" already. Choose another name.`);
    if (inner.do === 'collect' && inner.only_new) problems.push('"only_new" cannot stand inside "each".');
  }
  const found = listProblems('steps', step.steps, { ...place, known: inside, loops: place.loops + 1 });
  place.insides.set(step.id, inside);
  return [...problems, ...found];
}

function listProblems(key: string, steps: readonly Step[], place: Place): string[] {
  return steps.flatMap((step, index) => stepProblems(step, place).map((problem) => `${key}[${index}]: ${problem}`));
}

/** The two branches may gather a value under one name. */
function forkProblems(step: StepOf<'if'>, place: Place): string[] {
  const before = new Map(place.known);
  return (['steps', 'otherwise'] as const).flatMap((key) => {
    const known = new Map(before);
    const problems = listProblems(key, step[key] ?? [], { ...place, known });
    for (const [name, kind] of known) place.known.set(name, kind);
    return problems;
  });
}

/** Also makes known what the step gathers. */
function stepProblems(step: Step, place: Place): string[] {
  const { known, noWrite } = place;
  const references = ownReferences(step.do === 'each' ? { ...step, of: '', once_by: undefined } : step);
  const takesData = step.do === 'call' || step.do === 'use';
  const problems = references.flatMap((reference) => referenceProblem(reference, known, takesData));
  if (step.do === 'each') problems.push(...loopProblems(step, place));
  if (step.do === 'if') problems.push(...forkProblems(step, place));
  if (step.do === 'collect') problems.push(...collectProblems(step));
  if (step.do === 'navigate') {
    const whole = wholeReference(step.url);
    const isLink = whole && ['link', 'answer'].includes((known.get(whole.name) ?? known.get(ANY_PART))?.type ?? '');
    const problem = isLink ? undefined : urlProblem(step.url);
    if (problem) problems.push(problem);
  }
  if (isGathering(step) && known.has(step.name)) problems.push(`The name "${step.name}" is in use. Choose another.`);
  if (step.do === 'download' && /[/\\]/.test(step.save_as ?? ''))
    problems.push('"save_as" is a file name, with no folder.');
  if (step.do === 'submit' && step.writes === false) {
    problems.push('A submit is always a write. For a search, use "click" or "press" with "writes": false.');
  }
  if (step.writes && ['wait', 'collect', 'download', 'check', 'stop', 'hover'].includes(step.do)) {
    problems.push(`A ${step.do} step cannot write. Take "writes" away.`);
  }
  if (step.writes && ['each', 'if', 'use'].includes(step.do))
    problems.push('Take "writes" away: the steps that it runs say whether they write.');
  if (step.optional && (step.do === 'if' || runsParts(step)))
    problems.push('This step cannot be "optional". Give it a condition: "when" or "unless".');
  if (isWrite(step) && noWrite) problems.push(noWrite);
  if (isGathering(step)) known.set(step.name, kindGathered(step));
  return problems;
}

function placedSteps(definition: Definition): [place: string, step: Step][] {
  return [
    ...definition.pages.flatMap((page, pageIndex) =>
      page.steps.map((step, index): [string, Step] => [`pages[${pageIndex}].steps[${index}]`, step]),
    ),
    ...definition.verify.map((step, index): [string, Step] => [`verify[${index}]`, step]),
  ];
}

/** What is wrong with the inputs and steps that are there. A draft is held to this at every change. */
export function problemsOfParts(definition: Definition, placeOf = (place: string, _step: Step) => place): string[] {
  const problems = definition.inputs.flatMap((input, index) =>
    inputProblems(input, definition.inputs.slice(0, index)).map(
      (problem) => `inputs[${index}] (${input.name}): ${problem}`,
    ),
  );
  const known: Known = new Map(definition.inputs.map((input) => [input.name, input]));
  const ids = new Set<string>();
  const searchAdvice = 'For a search button use "click" (with "writes": false if it posts a form).';
  const insides = new Map<string, Known>();
  for (const [place, step] of placedSteps(definition)) {
    const isVerify = place.startsWith('verify');
    let noWrite: string | undefined;
    if (definition.wbt_type === 'getting_data') noWrite = `A getting_data WBT has no writes. ${searchAdvice}`;
    if (isVerify) noWrite = `Verify steps only read. ${searchAdvice}`;
    const ofRow = isVerify ? insides.get(verifiedLoop(definition)?.id ?? '') : undefined;
    const found = stepProblems(step, { known: ofRow ?? known, insides, loops: 0, noWrite });
    if (isVerify && step.do === 'download') found.push('Verify steps are repeated, and cannot download.');
    if (isVerify && unnested([step]).some((inner) => inner.do === 'use' || inner.do === 'if'))
      found.push('Verify steps cannot hold a "use" or an "if".');
    for (const { id } of unnested([step])) {
      if (ids.has(id)) found.push(`Two steps have the id "${id}". Change one, or leave it out.`);
      ids.add(id);
    }
    problems.push(...found.map((problem) => `${placeOf(place, step)}: ${problem}`));
  }
  const { verify } = definition;
  if (verify.length > 0 && !verify.some((step) => step.do === 'check' && !step.optional)) {
    problems.push('verify: Add a "check" step; without one it proves nothing.');
  }
  const all = unnested(stepsOf(definition));
  if (verify.length > 0 && all.some((step) => step.do === 'use') && !all.some(isWrite))
    problems.push('verify: This WBT has no write of its own. Those that it uses read theirs back themselves.');
  if (verify.length > 0 && definition.wbt_type === 'getting_data') {
    problems.push('verify: It reads a write back, and a getting_data WBT has none. Put "check" steps in its pages.');
  }
  return problems;
}

/** What a definition can still lack before it may be published: the place, and the problem. */
export const GAPS = {
  start: ['pages[0].steps[0]', 'The first step must be a "navigate", or a "use".'],
  write: ['pages', 'A submitting_form WBT needs a "submit" step, or a step with "writes": true.'],
  data: ['pages', 'A getting_data WBT needs a "collect" step, a "download", or a "call" with a "name".'],
} as const;

export type Gap = keyof typeof GAPS;

/** Whether a step would act on a page before any has been opened. */
function lacksPage(steps: readonly Step[]): boolean {
  for (const step of steps) {
    if (step.do === 'navigate') return false;
    const isPageless = step.do === 'each' && runsParts(step) ? !lacksPage(unforked(step.steps)) : step.do === 'use';
    if (!isPageless && (step.do !== 'stop' || steps.length === 1)) return true;
  }
  return false;
}

export function gapsOf(definition: Definition): Gap[] {
  const steps = unforked(stepsOf(definition));
  const gaps: Gap[] = [];
  if (steps.length === 0 || lacksPage(steps)) gaps.push('start');
  if (definition.wbt_type === 'submitting_form' && !steps.some(mayWrite)) gaps.push('write');
  if (
    definition.wbt_type === 'getting_data' &&
    !steps.some((step) => isGathering(step) || runsParts(step) || step.do === 'check')
  )
    gaps.push('data');
  return gaps;
}
