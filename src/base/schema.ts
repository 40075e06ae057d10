import { z } from 'zod';
import { type ErrorCode, WbtError } from './errors.js';
import { isRecord } from './json.js';
import { requireShallow } from './nesting.js';
import { clip, quote, quoteAll, suggestion } from './text.js';

type Issue = z.core.$ZodIssue;
type RawIssue = z.core.$ZodRawIssue;

const MOST_PROBLEMS_SHOWN = 8;
/** Larger data is read only up to its first fault: a list of all its faults could fill the memory. */
const MOST_VALUES_JUDGED = 20_000;
const TYPE_WORDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};

/** An object that refuses an unknown key and names the nearest known one. */
export function closed<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape);
  const advice = (key: string): string => suggestion(key, known) || ` The keys here are ${known.join(', ')}.`;
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.map((key) => `Unknown key ${quote(key)}.${advice(key)}`).join(' ')
        : undefined,
  });
}

function notAmong(given: unknown, values: readonly unknown[]): string {
  const known = values.map(String);
  if (given === undefined) return `This is required. Use one of ${quoteAll(known)}.`;
  return `${JSON.stringify(clip(String(given), 200))} is not one of ${quoteAll(known)}.${suggestion(String(given), known)}`;
}

function wording(issue: RawIssue): string | undefined {
  if (issue.code === 'invalid_value') return notAmong(issue.input, issue.values);
  if (issue.input === undefined) return 'This is required.';
  if (issue.code === 'invalid_type') return `This must be ${TYPE_WORDS[issue.expected] ?? issue.expected}.`;
  if (issue.code === 'too_small' && issue.minimum === 1 && issue.origin !== 'number') return 'This must not be empty.';
  if (issue.code === 'invalid_union' && issue.discriminator && isRecord(issue.input) && Array.isArray(issue.options)) {
    return notAmong(issue.input[issue.discriminator], issue.options);
  }
  return undefined;
}

export function placeOf(path: readonly PropertyKey[]): string {
  return path
    .map((part) => (typeof part === 'number' ? `[${part}]` : `.${String(part)}`))
    .join('')
    .replace(/^\./, '');
}

function problemsOf(issue: Issue, parent: readonly PropertyKey[]): string[] {
  const path = [...parent, ...issue.path];
  if (issue.code === 'invalid_union') {
    // Of a union's branches, the one that took the value's type is the one that was meant.
    const isWrongType = (inner: Issue): boolean => inner.code === 'invalid_type' && inner.path.length === 0;
    const meant = issue.errors.find((branch) => !branch.some(isWrongType));
    if (meant) return meant.flatMap((inner) => problemsOf(inner, path));
  }
  return [path.length > 0 ? `${placeOf(path)}: ${issue.message}` : issue.message];
}

/** One argument is at fault. A form shows `problem` by itself, beside that field. */
export class InvalidField extends WbtError {
  constructor(
    field: string,
    readonly problem: string,
    next?: string,
  ) {
    super('invalid_arguments', `${field}: ${problem}`, next);
  }
}

export function refusal(code: ErrorCode, problems: readonly string[], next?: string): WbtError {
  const more = problems.length - MOST_PROBLEMS_SHOWN;
  const lines = [...problems.slice(0, MOST_PROBLEMS_SHOWN), ...(more > 0 ? [`And ${more} more.`] : [])];
  return new WbtError(code, lines.join('\n'), next);
}

/** Parses, or throws an error that names each place and its mend. */
export function parse<Schema extends z.ZodType>(schema: Schema, value: unknown, code: ErrorCode): z.output<Schema> {
  const values = requireShallow(value);
  const manner = { error: wording, abortEarly: values > MOST_VALUES_JUDGED };
  const result = schema.safeParse(value, manner);
  if (result.success) return result.data;
  const [issue, other] = result.error.issues;
  if (code === 'invalid_arguments' && !other && issue?.path.length === 1 && issue.code !== 'invalid_union')
    throw new InvalidField(placeOf(issue.path), issue.message);
  throw refusal(
    code,
    result.error.issues.flatMap((issue) => problemsOf(issue, [])),
  );
}
