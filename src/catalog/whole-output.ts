import { jsonBytes } from '../base/json.js';
import type { JsonSchema } from '../definition/contract.js';
import { type Definition, stepsOf } from '../definition/definition.js';
import { outputSchemaOf } from '../definition/output.js';
import { runsParts, type Step, type StepOf, unforked, unnested } from '../definition/steps.js';
import { wholeReference } from '../definition/template.js';
import type { Finder } from './parts.js';

/** The output schema of a WBT with the data of its parts in it. */

export interface DataSchema extends JsonSchema {
  type?: string | string[];
  properties?: Record<string, DataSchema>;
  /** It has whatever the page shows, beside its `properties`. */
  additionalProperties?: true;
  items?: DataSchema;
  anyOf?: DataSchema[];
}

/** Parts that each use another twice would double the schema at every level. */
const MOST_PART_BYTES = 20_000;
const ANY_DATA: DataSchema = { type: 'object', additionalProperties: true };

export function eitherOf(schemas: readonly DataSchema[]): DataSchema {
  return schemas.length === 1 && schemas[0] ? schemas[0] : { anyOf: [...schemas] };
}

/** A list of texts stays one while no row has data. */
function joined(row: DataSchema, { properties = {} }: DataSchema): DataSchema {
  if (Object.keys(properties).length === 0) return row;
  if (row.anyOf) return { ...row, anyOf: row.anyOf.map((one) => joined(one, { properties })) };
  if (row.type === 'object') return { ...row, properties: { ...row.properties, ...properties } };
  return row.type ? { anyOf: [row, { type: 'object', properties: { item: row, ...properties } }] } : row;
}

function withRowData(schema: DataSchema, path: readonly string[], data: DataSchema): DataSchema {
  const [key, ...rest] = path;
  if (schema.anyOf) return { ...schema, anyOf: schema.anyOf.map((one) => withRowData(one, path, data)) };
  if (key === undefined) return schema.items ? { ...schema, items: joined(schema.items, data) } : schema;
  const inner = schema.properties?.[key];
  return inner ? { ...schema, properties: { ...schema.properties, [key]: withRowData(inner, rest, data) } } : schema;
}

/** It keeps what it has worked out, so make a new one for each question. */
export class WholeOutput {
  private readonly known = new Map<string, DataSchema>();

  constructor(private readonly catalog: Finder) {}

  of(definition: Definition): DataSchema {
    return this.ofSteps(definition, [...stepsOf(definition), ...definition.verify], false);
  }

  /** Of `data` in the result's `rows`, which a loop over an input fills. Undefined if there is none. */
  ofGivenRows(definition: Definition): DataSchema | undefined {
    const isGiven = ({ of }: StepOf<'each'>): boolean =>
      definition.inputs.some(({ name }) => name === wholeReference(of)?.name);
    const loops = unforked(stepsOf(definition)).filter((step) => step.do === 'each');
    const schemas = loops
      .filter((loop) => runsParts(loop) && isGiven(loop))
      .map((loop) => this.ofSteps(definition, loop.steps, false))
      .filter(({ properties = {} }) => Object.keys(properties).length > 0);
    return schemas.length > 0 ? eitherOf(schemas) : undefined;
  }

  ofPart(name: string): DataSchema {
    const definition = this.known.has(name) ? undefined : this.catalog.find(name)?.definition;
    if (definition) {
      this.known.set(name, ANY_DATA);
      const schema = this.ofSteps(definition, [...stepsOf(definition), ...definition.verify], true);
      if (jsonBytes(schema) <= MOST_PART_BYTES) this.known.set(name, schema);
    }
    return this.known.get(name) ?? ANY_DATA;
  }

  /** A part's data once a loop has gone through a list of it, and has added to its rows. */
  afterLoop(definition: Definition, loop: StepOf<'each'>, data: DataSchema): DataSchema {
    const path = wholeReference(loop.of)?.part?.split('.') ?? [];
    return withRowData(data, path, this.ofSteps(definition, loop.steps, true));
  }

  private ofSteps(definition: Definition, nested: Step[], isOfPart: boolean): DataSchema {
    let schema: DataSchema = outputSchemaOf({ ...definition, pages: [{ name: '', steps: nested }], verify: [] });
    const { properties = {} } = schema;
    const steps = unforked(nested);
    for (const [name, own] of Object.entries(properties)) {
      const givers = steps.filter((step) => 'name' in step && step.name === name);
      const isOpen = givers.some((step) => step.do === 'collect' && step.as === 'table' && !step.columns);
      if (isOpen && isOfPart) properties[name] = { ...own, items: { ...own.items, additionalProperties: true } };
      if (!givers.some((step) => step.do === 'use')) continue;
      const data = eitherOf(givers.map((step) => (step.do === 'use' ? this.ofPart(step.wbt) : {})));
      properties[name] = { ...data, description: own.description };
    }
    for (const loop of steps.filter((step) => step.do === 'each')) {
      const { name = '', part } = wholeReference(loop.of) ?? {};
      if (part === undefined && !isOfPart && !unnested(loop.steps).some((step) => step.do === 'use')) continue;
      schema = withRowData(schema, [name, ...(part?.split('.') ?? [])], this.ofSteps(definition, loop.steps, isOfPart));
    }
    return schema;
  }
}
