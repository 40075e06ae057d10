import { isRecord } from '../base/json.js';
import { isSealed, MASK } from '../base/secret.js';
import { type Input, type Parameter, type Values, valueNamed } from '../definition/inputs.js';

/** A text keeps its quotes and escapes, so that it cannot pass for a further parameter. */
function valueInWords({ type, secret, inputs = [] }: Input, value: Parameter): string {
  if ((secret && value !== '') || isSealed(value)) return MASK;
  if (!Array.isArray(value)) return JSON.stringify(value);
  if (value.length === 0) return 'none';
  if (type !== 'rows') return value.map((item) => JSON.stringify(item)).join(' and ');
  const rows = value.map((row, index) => `row ${index + 1}: ${isRecord(row) ? parametersInWords(inputs, row) : row}`);
  return `${rows.length} ${rows.length === 1 ? 'row' : 'rows'} (${rows.join('; ')})`;
}

export function parametersInWords(inputs: readonly Input[], values: Values): string {
  const given = inputs.flatMap((input) => {
    const value = valueNamed(values, input.name);
    return value === undefined ? [] : `${input.name} = ${valueInWords(input, value)}`;
  });
  return given.join(', ') || 'no parameters';
}
