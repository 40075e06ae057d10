import { resolve } from 'node:path';
import { explain, WbtError } from '../../base/errors.js';
import { isRecord } from '../../base/json.js';
import { parseLenientJson } from '../../base/lenient-json.js';
import { caseless, quote } from '../../base/text.js';
import type { Input } from '../../definition/inputs.js';
import { aspectOf, type Notation, readUnder } from '../../definition/notation.js';

export function collectOption(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function fromJson(text: string | undefined, flag = '--input'): Record<string, unknown> {
  try {
    const given = parseLenientJson(text ?? '{}');
    if (isRecord(given)) return given;
    throw new Error('It must be an object.');
  } catch (error) {
    throw new WbtError('invalid_arguments', `${flag}: ${explain(error)}`, `Write it like '{"name": "value"}'.`);
  }
}

/** A value from a shell loop over a file with CRLF ends in a carriage return. */
function assignmentOf(inputs: readonly Input[], assignment: string): [string, string] {
  const [, key, value] = /^\s*([^=]+?)\s*=(.*?)\r?$/s.exec(assignment) ?? [];
  if (key === undefined || value === undefined)
    throw new WbtError('invalid_arguments', `--set ${quote(assignment)} has no "=".`, 'Write it as --set KEY=VALUE.');
  const name = caseless(key).replace(/[ -]/g, '_');
  return [inputs.some((input) => input.name === name) ? name : key, value];
}

/** Reads dates and numbers as `--dates` and `--decimal` say. */
export function applyNotation(
  inputs: readonly Input[],
  parameters: Record<string, unknown>,
  notation: Notation,
): Record<string, unknown> {
  const settled = { ...parameters };
  for (const input of inputs) {
    const aspect = aspectOf(input);
    const text = parameters[input.name];
    if (!aspect || !notation[aspect] || typeof text !== 'string') continue;
    const read = readUnder(aspect, notation[aspect], text);
    if ('problem' in read) throw new WbtError('invalid_arguments', `${input.name}: ${read.problem}`, read.usage);
    settled[input.name] = read.value;
  }
  return settled;
}

/** The parameters of `--input` and `--set`. A file is found from the current folder, which the server does not share. */
export function parametersFrom(
  inputs: readonly Input[],
  assignments: readonly string[] = [],
  json?: string,
): Record<string, unknown> {
  const typeOf = (name: string): string | undefined => inputs.find((input) => input.name === name)?.type;
  const set = new Map<string, string[]>();
  for (const assignment of assignments) {
    const [name, value] = assignmentOf(inputs, assignment);
    if (set.has(name) && typeOf(name) !== 'choices')
      throw new WbtError('invalid_arguments', `--set ${name} is given twice.`, 'Give it once.');
    set.set(name, collectOption(value, set.get(name)));
  }
  const assigned = [...set].map(([name, values]): [string, unknown] => [name, values.length > 1 ? values : values[0]]);
  const given = [...Object.entries(fromJson(json)), ...assigned];
  return Object.fromEntries(
    given.map(([name, value]) => [
      name,
      typeOf(name) === 'file' && value && typeof value === 'string' ? resolve(value) : value,
    ]),
  );
}
