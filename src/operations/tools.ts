import { z } from 'zod';
import { type Finder, isSupervised, partsUsedBy } from '../catalog/parts.js';
import { toolLimit } from '../catalog/tool-limit.js';
import { WholeOutput } from '../catalog/whole-output.js';
import { inputSchemaOf, type JsonSchema, type ObjectSchema, outputsOf } from '../definition/contract.js';
import type { Wbt } from '../store/wbts.js';
import { OPERATIONS } from './list.js';
import type { Effect, Operation, Services } from './operation.js';
import { idempotencyKey } from './runs.js';

export interface Tool {
  name: string;
  description: string;
  inputSchema: ObjectSchema;
  outputSchema?: ObjectSchema;
  annotations: { readOnlyHint: boolean; destructiveHint: boolean; openWorldHint: boolean };
}

/** Some clients refuse a schema with these, and the limits are long to read; the server checks them all the same. */
const LEFT_OUT = [
  '$schema',
  'additionalProperties',
  'propertyNames',
  'pattern',
  'minLength',
  'maxLength',
  'minItems',
  'minimum',
  'maximum',
];

function plainSchema(schema: z.ZodType): JsonSchema {
  const full = z.toJSONSchema(schema, { io: 'input' });
  return JSON.parse(JSON.stringify(full), (key, value) => {
    if (LEFT_OUT.includes(key) && !(key === 'pattern' && typeof value === 'object')) return undefined;
    // A schema can name a shorter outline to be shown in its place.
    return value?.outline ? { ...value.outline, description: value.description } : value;
  });
}

function annotationsOf(effect: Effect, reachesSites: boolean): Tool['annotations'] {
  return {
    readOnlyHint: effect === 'reads',
    destructiveHint: effect === 'acts',
    openWorldHint: reachesSites,
  };
}

export const BUILT_IN: Tool[] = (OPERATIONS as readonly Operation[])
  .filter(({ who, isResource }) => who !== 'owner' && !isResource)
  .map(({ name, description = '', input, effect, reachesSites = effect === 'acts' }) => ({
    name,
    description,
    inputSchema: plainSchema(input) as ObjectSchema,
    annotations: annotationsOf(effect, reachesSites),
  }));

const KEY_SCHEMA = plainSchema(idempotencyKey);

/** Nothing is required, since some clients hold an error to this schema too. */
function envelopeOf(catalog: Finder, { definition }: Wbt): ObjectSchema | undefined {
  const output = new WholeOutput(catalog);
  const ofRow = output.ofGivenRows(definition);
  if (!ofRow && outputsOf(definition).length === 0) return undefined;
  const rows = ofRow && { rows: { type: 'array', items: { type: 'object', properties: { data: ofRow } } } };
  const complete = { type: 'boolean', description: 'False if the end of a list was not proven; "message" says why.' };
  return {
    type: 'object',
    properties: {
      status: { type: 'string' },
      message: { type: 'string' },
      data: output.of(definition),
      complete,
      ...rows,
    },
  };
}

function toolOf(catalog: Finder, wbt: Wbt): Tool {
  const { definition } = wbt;
  const schema = inputSchemaOf(definition);
  const outputs = outputsOf(definition).map(({ name }) => name);
  const isWriting = definition.wbt_type === 'submitting_form';
  const parts = partsUsedBy(catalog, definition).map(({ name }) => name);
  const notes = [
    definition.description.replace(/(?<![.!?])$/, '.'),
    parts.length > 0 && `It runs ${parts.join(', ')}.`,
    outputs.length > 0 && `Returns data: ${outputs.join(', ')}.`,
    isWriting && 'It saves on a real website: when "written" is not "no", never send it again.',
    isSupervised(catalog, wbt) && "Each run waits for the owner's approval.",
  ];
  return {
    name: wbt.name,
    description: notes.filter(Boolean).join(' '),
    inputSchema: { ...schema, properties: { ...schema.properties, idempotency_key: KEY_SCHEMA } },
    outputSchema: envelopeOf(catalog, wbt),
    annotations: annotationsOf(isWriting ? 'acts' : 'reads', true),
  };
}

/** A page has no limit on its tools, so it offers every WBT. */
export function everyTool({ catalog }: Pick<Services, 'catalog'>): Tool[] {
  return [...BUILT_IN, ...catalog.all().map((wbt) => toolOf(catalog, wbt))];
}

/** What agents are offered: the operations that they may call, then as many WBTs as there is room for. */
export function listTools({ catalog, settings }: Pick<Services, 'catalog' | 'settings'>): Tool[] {
  return [...BUILT_IN, ...catalog.featured(toolLimit(settings)).map((wbt) => toolOf(catalog, wbt))];
}
