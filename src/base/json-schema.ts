import { runInNewContext } from 'node:vm';
import type { ErrorObject, ValidateFunction } from 'ajv';
import { headline } from './errors.js';
import { jsonBytes } from './json.js';
import { placeOf } from './schema.js';
import { clip } from './text.js';

/** Checks data against a JSON Schema that a site or an agent has written. */

export interface Mismatch {
  field?: string;
  message: string;
}

const MOST_MISMATCHES = 20;
const SCHEMA_BYTES = 100_000;
/** A pattern, or references that multiply, could otherwise hold the server for good. */
const CHECKING_MS = 2000;

export class UnusableSchema extends Error {}

function guarded<T>(work: () => T): T {
  try {
    return runInNewContext('work()', { work }, { timeout: CHECKING_MS });
  } catch (error) {
    const reason = headline(error);
    throw new UnusableSchema(/timed out/.test(reason) ? 'it takes too long to check' : clip(reason, 300));
  }
}

function mismatchOf({ instancePath, keyword, params, message = 'does not fit' }: ErrorObject): Mismatch {
  const path = instancePath.split('/').slice(1);
  const named: string | undefined = params.missingProperty ?? params.additionalProperty;
  const parts = [...path.map((part) => (/^\d+$/.test(part) ? Number(part) : part)), ...(named ? [named] : [])];
  const wording: Record<string, string> = {
    required: 'is required',
    additionalProperties: 'is not expected',
    enum: `must be one of ${clip(JSON.stringify(params.allowedValues ?? []), 500)}`,
  };
  return { field: placeOf(parts) || undefined, message: `It ${wording[keyword] ?? clip(message, 500)}.` };
}

async function compiled({ $schema, $async: _async, ...schema }: Record<string, unknown>): Promise<ValidateFunction> {
  if (jsonBytes(schema) > SCHEMA_BYTES) throw new UnusableSchema('it is longer than 100 KB');
  const isOld = /draft-0/.test(String($schema)) || JSON.stringify(schema).includes('"items":[');
  const Checker = isOld ? (await import('ajv')).Ajv : (await import('ajv/dist/2020.js')).Ajv2020;
  const { fullFormats } = await import('ajv-formats/dist/formats.js');
  // An <input type="time"> has no time zone, which the format of that name demands.
  const { time: _time, ...formats } = fullFormats;
  const checker = new Checker({
    allErrors: true,
    strict: false,
    logger: false,
    meta: false,
    validateSchema: false,
    unicodeRegExp: false,
    multipleOfPrecision: 9,
    formats,
  });
  return guarded(() => checker.compile(schema));
}

/** Making the check, and using it, can throw `UnusableSchema`. */
export async function checkerOf(schema: Record<string, unknown>): Promise<(data: unknown) => Mismatch[]> {
  const validate = await compiled(schema);
  return (data) =>
    guarded(() => validate(data)) ? [] : (validate.errors ?? []).slice(0, MOST_MISMATCHES).map(mismatchOf);
}
