import { readDate } from '../base/dates.js';
import { isRecord, parsedIfJson } from '../base/json.js';
import { LIMITS } from '../base/limits.js';
import { isPlainFigure, readNumber } from '../base/numbers.js';
import { isSealed, MASK } from '../base/secret.js';
import { caseless, quote, quoteAll, squeeze, suggestion } from '../base/text.js';
import { type Input, isRequired, type Parameter, type Value, type Values, valueAsText } from './inputs.js';

export interface FieldError {
  field?: string;
  message: string;
  /** A required value was not given. */
  missing?: true;
  /** The label of the form's field that it is about, where no step fills that. */
  unfilled?: string;
}

type Fitted = { value: Parameter } | { problem: string; errors?: FieldError[] };
type Scalar = string | number | boolean;

const MOST_ROW_ERRORS = 20;
const CAN_BE_CLEARED: Input['type'][] = ['date', 'time', 'number'];
const YES = ['true', 'yes', 'y', 'on', '1', 'checked'];
const NO = ['false', 'no', 'n', 'off', '0', 'unchecked'];

/** Of a parameter only: what spreadsheets in other languages write, and what people tick a cell with. */
const ALSO_YES = ['t', 'x', '✓', '✔', 'wahr', 'ja', 'vrai', 'oui', 'verdadero', 'sí', 'si', 'vero', 'waar', 'sim'];
const ALSO_NO = ['f', 'falsch', 'nein', 'faux', 'non', 'falso', 'onwaar', 'nee', 'não'];
const SHORT_YEAR = /^\d{1,2}[-/. ]+(\d{1,2}|\p{L}{3,})[-/. ]+\d\d(?![\d:])/u;

export function readBoolean(value: Value): boolean | undefined {
  const text = caseless(valueAsText(value));
  if (YES.includes(text)) return true;
  return NO.includes(text) ? false : undefined;
}

function fitOption(input: Input, text: string): Fitted {
  if (!input.options) return { value: text };
  const alike = input.options.filter((option) => caseless(option) === caseless(text));
  const option = alike.length === 1 ? alike[0] : alike.find((candidate) => candidate === text);
  if (option !== undefined || input.only_hints) return { value: option ?? text };
  return {
    problem: `${quote(text)} is not one of ${quoteAll(input.options.slice(0, 30))}.${suggestion(text, input.options)}`,
  };
}

function onlyReading(text: string, value: Scalar, other: Scalar | undefined): Fitted {
  if (other === undefined) return { value };
  return { problem: `${quote(text)} could be ${value} or ${other}. Write one of these.` };
}

function fitNumber(given: Scalar): Fitted {
  const text = squeeze(String(given).replace(/[\uff0b-\uff19]/g, (wide) => wide.normalize('NFKC')));
  if (typeof given === 'number') return { value: given };
  if (/^-?\d{1,15}(\.\d+)?$/.test(text)) return { value: Number(text) };
  const [value, other] = isPlainFigure(text) ? readNumber(text.replace(/^(-?)(?=[.,]\d)/, (sign) => `${sign}0`)) : [];
  if (value === undefined) return { problem: `${quote(text)} is not a number. Write it like 12 or 12.5.` };
  return onlyReading(text, value, other);
}

function fitDate(text: string): Fitted {
  const [value, other] = readDate(text.replace(/^\s*((?:19|20)\d\d)(\d\d)(\d\d)\s*$/, '$1-$2-$3'));
  if (value === undefined && SHORT_YEAR.test(text.trim()))
    return { problem: `${quote(text)} does not say which century. Write the year with four digits.` };
  if (value === undefined)
    return { problem: `${quote(text)} is not a date. Write it as YYYY-MM-DD, such as 2031-03-15.` };
  return onlyReading(text, value, other);
}

function fitBoolean(text: string): Fitted {
  const word = caseless(text);
  if (ALSO_YES.includes(word) || ALSO_NO.includes(word)) return { value: ALSO_YES.includes(word) };
  const value = readBoolean(text);
  return value === undefined ? { problem: `${quote(text)} is neither true nor false.` } : { value };
}

function fitTime(text: string): Fitted {
  const [, hours, rest = '', half] = /^(\d\d?)((?::[0-5]\d){0,2}) ?(?:([ap])\.?m\.?)?$/.exec(caseless(text)) ?? [];
  const hour = Number(hours);
  const exists = half ? hour >= 1 && hour <= 12 : hour < 24 && rest !== '';
  if (!exists) return { problem: `${quote(text)} is not a time. Write it as HH:MM, such as 14:30.` };
  const ofDay = half ? (hour % 12) + (half === 'p' ? 12 : 0) : hour;
  return { value: `${String(ofDay).padStart(2, '0')}${rest || ':00'}` };
}

function fitChoices(input: Input, given: unknown): Fitted {
  const isOneOption = typeof given === 'string' && input.options?.includes(given);
  const items =
    typeof given === 'string' && !isOneOption ? given.split(',').filter((item) => item.trim()) : [given].flat();
  const chosen = new Set<string>();
  for (const item of items) {
    if (typeof item !== 'string' && typeof item !== 'number') return { problem: 'This must be a list of texts.' };
    const fitted = fitOption(input, String(item).trim());
    if ('problem' in fitted) return fitted;
    chosen.add(valueAsText(fitted.value));
  }
  return { value: [...chosen] };
}

function fitScalar(input: Input, given: Scalar): Fitted {
  const text = valueAsText(given);
  switch (input.type) {
    case 'number':
      return fitNumber(given);
    case 'date':
      return fitDate(text);
    case 'boolean':
      return fitBoolean(text);
    case 'time':
      return fitTime(text);
    default:
      if (!text.trim() && (input.identity || input.type === 'file')) return { problem: 'This must not be empty.' };
      return fitOption(input, text);
  }
}

function fitRows({ name, inputs = [] }: Input, given: unknown): Fitted {
  const rows = typeof given === 'string' ? parsedIfJson(given) : given;
  if (!Array.isArray(rows) || !rows.every(isRecord))
    return { problem: `This must be a list of objects with ${inputs.map((input) => input.name).join(', ')}.` };
  if (rows.length > LIMITS.rows) return { problem: `This may have at most ${LIMITS.rows} rows.` };
  const fitted = rows.map((row) => fitParameters(inputs, row));
  const errors = fitted
    .flatMap((row, index) => row.errors.map(({ field, message }) => ({ field: `${name}[${index}].${field}`, message })))
    .slice(0, MOST_ROW_ERRORS);
  return errors.length > 0 ? { problem: errorsInWords(errors), errors } : { value: fitted.map(({ values }) => values) };
}

/** Brings a value to its input's type. Only what has one meaning is converted. */
export function fitValue(input: Input, given: unknown): Fitted {
  if (isSealed(given)) return { value: given };
  if (input.secret && given === MASK) return { problem: 'That is the mask of a secret. Give the value itself.' };
  if ([given].flat().some((item) => typeof item === 'string' && /\0|\p{Surrogate}/u.test(item)))
    return { problem: 'This holds a NUL or a broken Unicode character, which no form can take.' };
  if (input.type === 'choices') return fitChoices(input, given);
  if (input.type === 'rows') return fitRows(input, given);
  if (typeof given === 'string' || typeof given === 'number' || typeof given === 'boolean')
    return fitScalar(input, given);
  return { problem: `This must be one ${input.type} value, not a list or an object.` };
}

/** Checks parameters against a contract and adds the defaults. */
export function fitParameters(
  inputs: readonly Input[],
  given: Record<string, unknown>,
): { values: Values; errors: FieldError[] } {
  const names = inputs.map((input) => input.name);
  const known = names.length > 0 ? ` The inputs are ${names.join(', ')}.` : ' It takes none.';
  const errors: FieldError[] = Object.keys(given)
    .filter((field) => !names.includes(field))
    .map((field) => ({ field, message: `This WBT has no such input.${suggestion(field, names) || known}` }));
  const values: Values = {};
  for (const input of inputs) {
    const own = Object.hasOwn(given, input.name) ? given[input.name] : undefined;
    if (own === '' && CAN_BE_CLEARED.includes(input.type) && input.default === undefined && !isRequired(input)) {
      values[input.name] = '';
      continue;
    }
    // Models say "nothing" with an empty text, also where no field could be left empty.
    const value = (own === '' && input.type !== 'text' ? undefined : own) ?? input.default;
    if (value === undefined) {
      const such = input.example === undefined || input.secret ? '' : `, such as ${JSON.stringify(input.example)}`;
      if (isRequired(input))
        errors.push({
          field: input.name,
          message: `This is required: give a ${input.type} value${such}.`,
          missing: true,
        });
      continue;
    }
    const fitted = fitValue(input, value);
    if ('problem' in fitted) errors.push(...(fitted.errors ?? [{ field: input.name, message: fitted.problem }]));
    else values[input.name] = fitted.value;
  }
  return { values, errors };
}

export function errorsInWords(errors: readonly FieldError[]): string {
  return errors.map(({ field, message }) => (field ? `${field}: ${message}` : message)).join(' ');
}
