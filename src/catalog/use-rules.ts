import { suggestion, unique } from '../base/text.js';
import { type Definition, namesUsedBy } from '../definition/definition.js';
import { type Input, isRequired } from '../definition/inputs.js';
import { nameFrom } from '../definition/names.js';
import { fitValue } from '../definition/parameters.js';
import { isGathering, type Step, type StepOf } from '../definition/steps.js';
import { type Reference, referencesIn, renderData, wholeReference } from '../definition/template.js';
import { type Finder, partsUsedBy, supposing } from './parts.js';
import { type DataSchema, eitherOf, WholeOutput } from './whole-output.js';

/** Whether a definition fits the WBTs that it uses. */

/** What a step can name of its parts' data. `item` is there in a loop over such data. */
type Known = Map<string, DataSchema>;

interface Scope {
  catalog: Finder;
  definition: Definition;
  output: WholeOutput;
  known: Known;
  /** The inputs, with those of a row as `item.…`. */
  inputs: readonly Input[];
}

const ANYTHING: DataSchema = {};

function shapesOf(schema: DataSchema): (DataSchema & { type?: string })[] {
  return schema.anyOf?.flatMap(shapesOf) ?? [schema.type].flat().map((type) => ({ ...schema, type }));
}

/** Of data that a site's tool gives, nothing is known. */
function canBe(schema: DataSchema, ...types: string[]): boolean {
  return shapesOf(schema).some(({ type }) => type === undefined || types.includes(type));
}

function keysOf(schema: DataSchema): string[] {
  return unique(shapesOf(schema).flatMap(({ properties = {} }) => Object.keys(properties)));
}

function memberOf(schema: DataSchema, key: string): DataSchema | undefined {
  const members = shapesOf(schema).flatMap<DataSchema>(
    ({ type, properties = {}, items = ANYTHING, additionalProperties }) => {
      if (type === 'array' && key === 'length') return { type: 'number' };
      if (type === 'array') return /^\d+$/.test(key) ? items : [];
      if (Object.hasOwn(properties, key)) return properties[key] ?? [];
      return type === undefined || additionalProperties ? ANYTHING : [];
    },
  );
  return members.length > 0 ? eitherOf(members) : undefined;
}

function lackInWords(holder: string, schema: DataSchema, key: string): string {
  const keys = keysOf(schema);
  if (keys.length > 0) return `{{${holder}}} has ${keys.join(', ')}.${suggestion(key, keys)}`;
  if (canBe(schema, 'object')) return `The WBT behind {{${holder}}} returns no data. Teach it to collect that.`;
  return shapesOf(schema).every(({ type }) => type === 'array')
    ? `{{${holder}}} is a list. Go through it with an "each" step.`
    : `{{${holder}}} is one value, with no parts.`;
}

/** What a reference names, or why there is no such thing. Undefined if it is not about a part's data. */
function lookUp({ name, part }: Reference, known: Known): DataSchema | string | undefined {
  const column = /^item\.(.+)/s.exec(name)?.[1];
  let holder = column === undefined ? name : 'item';
  let schema = known.get(holder);
  if (!schema) return undefined;
  const heading = keysOf(schema).find((key) => nameFrom(key) === column) ?? column;
  for (const key of heading === undefined ? (part?.split('.') ?? []) : [heading]) {
    const member = memberOf(schema, key);
    if (!member)
      return `There is no {{${[name, part].filter(Boolean).join('.')}}}. ${lackInWords(holder, schema, key)}`;
    schema = member;
    holder = `${holder}.${key}`;
  }
  return schema;
}

function secretProblems(wbt: string, input: Input, given: unknown, { inputs }: Scope): string[] {
  const references = referencesIn(given);
  if (references.length === 0)
    return [`"${input.name}" is a secret of ${wbt}, and cannot be written here. Give it an input with "secret": true.`];
  return inputs
    .filter(({ name, secret }) => !secret && references.some((reference) => reference.name === name))
    .map(({ name }) => `{{${name}}} goes into a secret of ${wbt}. Give that input "secret": true.`);
}

function valueProblems(wbt: string, input: Input, given: unknown, scope: Scope): string[] {
  const about = `"${input.name}" of ${wbt}`;
  if (given === '' || given === null) return [];
  if (input.secret) return secretProblems(wbt, input, given, scope);
  if (referencesIn(given).length === 0) {
    const fitted = fitValue(input, renderData(given, {}));
    return 'problem' in fitted ? [`${about}: ${fitted.problem}`] : [];
  }
  const whole = typeof given === 'string' ? wholeReference(given) : undefined;
  const data = whole && lookUp(whole, scope.known);
  if (typeof data !== 'object' || ['rows', 'choices'].includes(input.type)) return [];
  if (canBe(data, 'string', 'number', 'boolean') || keysOf(data).includes('path')) return [];
  const mend = canBe(data, 'array') ? 'Go through it with an "each" step' : `Name one of ${keysOf(data).join(', ')}`;
  return [`${about} takes one value, and ${given} holds several. ${mend}.`];
}

/** The names on a way from one WBT to another. */
function wayTo(catalog: Finder, goal: string, from: string, seen = new Set<string>()): string[] | undefined {
  if (from === goal) return [goal];
  const definition = seen.has(from) ? undefined : catalog.find(from)?.definition;
  seen.add(from);
  for (const next of definition ? namesUsedBy(definition) : []) {
    const way = wayTo(catalog, goal, next, seen);
    if (way) return [from, ...way];
  }
  return undefined;
}

function useProblems({ wbt, input: given = {} }: StepOf<'use'>, scope: Scope): string[] {
  const { catalog, definition } = scope;
  const circle = wayTo(catalog, definition.name, wbt);
  if (circle) return [`That is a circle: ${[definition.name, ...circle].join(' uses ')}. Take one of these uses away.`];
  const part = catalog.find(wbt)?.definition;
  if (!part) return [`There is no WBT "${wbt}". Teach or import it first, or name one that the list of WBTs has.`];
  if (part.name !== wbt) return [`"${wbt}" is an id. Write its name, "${part.name}".`];
  const names = part.inputs.map(({ name }) => name);
  const takes = names.length > 0 ? ` It takes ${names.join(', ')}.` : ' It takes none.';
  const problems = Object.keys(given)
    .filter((name) => !names.includes(name))
    .map((name) => `${wbt} has no input "${name}".${suggestion(name, names) || takes}`);
  for (const input of part.inputs) {
    const value = Object.hasOwn(given, input.name) ? given[input.name] : null;
    if (value === null && isRequired(input)) problems.push(`${wbt} needs "${input.name}". Add it to "input".`);
    problems.push(...valueProblems(wbt, input, value, scope));
  }
  if (definition.wbt_type === 'getting_data' && part.wbt_type !== 'getting_data')
    problems.push(`${wbt} writes, and a getting_data WBT may not use it. Make this one a submitting_form WBT.`);
  return problems;
}

function loopProblems(step: StepOf<'each'>, scope: Scope): string[] {
  const reference = wholeReference(step.of);
  const list = reference && lookUp(reference, scope.known);
  if (typeof list === 'string') return [list];
  const known = new Map(scope.known);
  known.delete('item');
  if (list) {
    const lists = shapesOf(list).filter((shape) => canBe(shape, 'array') && !isLoneText(shape, list));
    const inner = keysOf(list).filter((key) => shapesOf(memberOf(list, key) ?? ANYTHING)[0]?.type === 'array');
    const mend = inner[0] ? `Write ${step.of.replace(/\s*\}\}$/, `.${inner[0]}}}`)}.` : '"of" must name one.';
    if (lists.length === 0) return [`${step.of} is no list. ${mend}`];
    known.set('item', eitherOf(lists.map(({ items = ANYTHING }) => items)));
  }
  const own = scope.inputs.find(({ name }) => name === reference?.name)?.inputs ?? [];
  const outer = scope.inputs.filter(({ name }) => !name.startsWith('item.'));
  const inputs = [...outer, ...own.map((input) => ({ ...input, name: `item.${input.name}` }))];
  return [...referenceProblems(step.once_by, known), ...listProblems('steps', step.steps, { ...scope, known, inputs })];
}

/** A collected text is declared as a list too, for the field that holds several choices. */
function isLoneText(shape: DataSchema, among: DataSchema): boolean {
  return shape.items?.type === 'string' && shapesOf(among).some(({ type }) => type === 'boolean');
}

function forkProblems(step: StepOf<'if'>, scope: Scope): string[] {
  const before = new Map(scope.known);
  return (['steps', 'otherwise'] as const).flatMap((key) => {
    const known = new Map(before);
    const problems = listProblems(key, step[key] ?? [], { ...scope, known });
    for (const [name, data] of known) {
      if (!before.has(name)) scope.known.set(name, eitherOf([scope.known.get(name) ?? [], data].flat()));
    }
    return problems;
  });
}

function referenceProblems(data: unknown, known: Known): string[] {
  const found = referencesIn(data).map((reference) => lookUp(reference, known));
  return unique(found.filter((one) => typeof one === 'string'));
}

function listProblems(key: string, steps: readonly Step[], scope: Scope): string[] {
  return steps.flatMap((step, index) => stepProblems(step, scope).map((problem) => `${key}[${index}]: ${problem}`));
}

/** Also makes known what the step gathers. */
function stepProblems(step: Step, scope: Scope): string[] {
  const { known, output } = scope;
  const own = { ...step, description: '', steps: [], otherwise: [], of: '', once_by: '' };
  const problems = referenceProblems(own, known);
  if (step.do === 'use') problems.push(...useProblems(step, scope));
  if (step.do === 'if') problems.push(...forkProblems(step, scope));
  if (step.do === 'each') {
    problems.push(...loopProblems(step, scope));
    const name = wholeReference(step.of)?.name ?? '';
    const data = known.get(name);
    if (data) known.set(name, output.afterLoop(scope.definition, step, data));
  }
  if (isGathering(step) && step.do === 'use') known.set(step.name, output.ofPart(step.wbt));
  return problems;
}

/** Each problem with its place and its mend. It holds for an unfinished draft too. */
export function problemsOfUses(
  published: Finder,
  definition: Definition,
  placeOf = (place: string, _step: Step) => place,
): string[] {
  if (namesUsedBy(definition).length === 0) return [];
  const catalog = supposing(published, [definition]);
  const { inputs, pages, verify } = definition;
  const scope: Scope = { catalog, definition, output: new WholeOutput(catalog), known: new Map(), inputs };
  const lists = pages.map(({ steps }, index): [string, Step[]] => [`pages[${index}].steps`, steps]);
  return [...lists, ['verify', verify] as const].flatMap(([key, steps]) =>
    steps.flatMap((step, index) =>
      stepProblems(step, scope).map((problem) => `${placeOf(`${key}[${index}]`, step)}: ${problem}`),
    ),
  );
}

/** Why a published WBT cannot run to its end, now that a part of it has been changed or removed. */
export function misfitOf(catalog: Finder, definition: Definition): string | undefined {
  for (const user of [definition, ...partsUsedBy(catalog, definition).map((part) => part.definition)]) {
    const [problem] = problemsOfUses(catalog, user);
    if (problem) return `${user.name} no longer fits what it uses, at ${problem}`;
  }
  return undefined;
}
