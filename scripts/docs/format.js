import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { LIMITS } from '../../dist/base/limits.js';
import { definitionSchema } from '../../dist/definition/definition.js';
import { code, GENERATED_NOTE, keyRows, table } from './markdown.js';
import { PARTS, STEPS } from './meanings.js';

const definition = z.toJSONSchema(definitionSchema, { io: 'output' });
const page = definition.properties.pages.items;
const steps = Object.fromEntries(page.properties.steps.items.oneOf.map((step) => [step.properties.do.const, step]));
const isObject = ({ type }) => type === 'object';
const isCommon = (key) => key !== 'do' && Object.values(steps).every(({ properties }) => key in properties);

function withKeys(schema, isKept) {
  const kept = Object.entries(schema.properties).filter(([key]) => isKept(key));
  return { ...schema, properties: Object.fromEntries(kept) };
}

const SCHEMAS = {
  Definition: definition,
  Page: page,
  Input: definition.properties.inputs.items,
  Target: steps.click.properties.target.anyOf.find(isObject),
  Condition: steps.click.properties.when,
  Expectation: steps.submit.properties.expect,
  Column: steps.collect.properties.columns.items.anyOf.find(isObject),
  Step: withKeys(steps.click, isCommon),
};

const INTRODUCTIONS = {
  Definition:
    'An export also has `learnt`: what is [known of its elements](finding.md#what-is-learnt); and `patterns`: what is [known of its writes](writes.md#patterns).',
  Target: 'A [target](definitions.md#targets) is text, or this long form. It needs `find`, `row` or `nth`.',
  Condition: 'It has exactly one of `text`, `target` and `value`.',
  Expectation: 'It needs `text` or `url`.',
  Step: 'A step has `do`, which names one of the kinds below, and the keys of that kind. Any step may also have these.',
};

function link(part) {
  return `[${part.toLowerCase()}](#${part.toLowerCase()})`;
}

function partNamed({ properties }) {
  const hasItsKeys = (part) => isDeepStrictEqual(Object.keys(SCHEMAS[part].properties), Object.keys(properties ?? {}));
  return Object.keys(SCHEMAS).find(hasItsKeys);
}

function rangeOf({ minimum, maximum, maxLength }) {
  if (maxLength) return ` (${maxLength.toLocaleString('en')} characters at most)`;
  const from = minimum === undefined ? '' : ` from ${minimum}`;
  return maximum < Number.MAX_SAFE_INTEGER ? `${from} up to ${maximum.toLocaleString('en')}` : from;
}

function typeOf(schema) {
  if (isDeepStrictEqual(schema, steps.click.properties.target)) return link('Target');
  if (schema.oneOf) return link('Step');
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(' or ');
  if (schema.enum) return schema.enum.map(code).join(', ');
  if ('const' in schema) return code(schema.const);
  if (schema.pattern) return code(schema.pattern.slice(1, -1));
  if (schema.type === 'array') return `list of ${typeOf(schema.items)}`;
  const part = partNamed(schema);
  return part ? link(part) : `${schema.type.replace('string', 'text')}${rangeOf(schema)}`;
}

function keyTable(name, schema, meanings) {
  const [keys, explained] = [schema.properties, meanings].map((each) => Object.keys(each).sort());
  if (!isDeepStrictEqual(keys, explained))
    throw new Error(`scripts/docs/meanings.js must explain exactly these keys of ${name}: ${keys.join(', ')}.`);
  return table(
    ['Key', 'Type', 'Meaning'],
    keyRows(schema, typeOf, (_schema, key) => meanings[key]),
  );
}

function partSection([part, schema]) {
  return [`## ${part}`, INTRODUCTIONS[part], keyTable(part, schema, PARTS[part])].filter(Boolean).join('\n\n');
}

function stepSection([kind, schema]) {
  const { do: does, ...meanings } = STEPS[kind] ?? {};
  const own = withKeys(schema, (key) => key !== 'do' && !isCommon(key));
  return `### ${kind}\n\n${does}\n\n${keyTable(kind, own, meanings)}`;
}

export function formatPage() {
  return `# The definition format

${GENERATED_NOTE} [Definitions](definitions.md) tells how to write one.

An unknown key is refused. \`idempotency_key\` and \`item\` are reserved names. A definition has at most
${LIMITS.definitionBytes / 2 ** 20} MB, ${LIMITS.steps} steps and ${LIMITS.nestedLoops} nested loops.

${Object.entries(SCHEMAS).map(partSection).join('\n\n')}

${Object.entries(steps).map(stepSection).join('\n\n')}
`;
}
