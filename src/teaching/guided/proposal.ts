import { readDate } from '../../base/dates.js';
import { readNumber } from '../../base/numbers.js';
import { clip, fold } from '../../base/text.js';
import type { CellType } from '../../definition/columns.js';
import { type Definition, stepsOf } from '../../definition/definition.js';
import { type Input, valueAsText } from '../../definition/inputs.js';
import { firstFreeName, nameFrom } from '../../definition/names.js';
import { isGathering, type WrittenStep } from '../../definition/steps.js';
import { asLiteral } from '../../definition/template.js';
import type { FieldState } from '../../injected/field-state.js';
import type { ColumnSample } from '../../injected/lists/naming.js';
import type { TableOverview } from '../../injected/lists/overview.js';
import type { FieldOverview, Overview } from '../../injected/overview.js';

export interface Proposal {
  inputs?: Input[];
  steps?: WrittenStep[];
  verify?: WrittenStep[];
}

const MOST_FIXED_OPTIONS = 25;
export interface ColumnOffer {
  find: string;
  name: string;
  as?: CellType;
  sample: string;
}

/** Headings that are a sign alone. */
const SIGNS: Record<string, string> = { '#': 'number', '№': 'number', '%': 'percent', '+/-': 'change' };
const MOST_VALUES = 12;

export function choicesOf({ options, mechanism }: FieldState): string[] {
  // A scripted dropdown holds only what it has loaded so far.
  return mechanism === 'listbox'
    ? []
    : options.filter(({ disabled, value }) => !disabled && value !== '').map(({ label }) => label);
}

function inputTypeOf({ type, kind, mechanism, value, makesChips }: FieldState): Input['type'] {
  if (mechanism === 'place' && type === 'dropdown' && !Array.isArray(value)) return 'text';
  if (kind === 'range' || mechanism === 'slider') return 'number';
  if (makesChips || (type === 'dropdown' && Array.isArray(value))) return 'choices';
  if (kind === 'number' || kind === 'time') return kind;
  const types: Partial<Record<typeof type, Input['type']>> = {
    checkbox: 'boolean',
    date: 'date',
    file: 'file',
    dropdown: 'choice',
    radio: 'choice',
    multi_selection_checkboxes: 'choices',
  };
  return types[type] ?? 'text';
}

/** Gives each label a name that is still free. */
export function namer({ inputs = [], pages = [] }: Partial<Definition> = {}): (label: string) => string {
  const collected = pages.flatMap(({ steps }) => steps).flatMap((step) => (isGathering(step) ? [step.name] : []));
  const taken = new Set([...inputs.map(({ name }) => name), ...collected]);
  return (label) => {
    const name = firstFreeName(nameFrom(label) || 'field', (other) => taken.has(other));
    taken.add(name);
    return name;
  };
}

export function inputFor(field: FieldState, name: string, label: string): Input {
  const options = choicesOf(field);
  const isNeeded = field.required && (field.value === false || valueAsText(field.value) === '');
  return {
    name,
    type: inputTypeOf(field),
    description: label,
    ...(options.length > 0 && options.length <= MOST_FIXED_OPTIONS && { options, only_hints: true }),
    required: isNeeded ? undefined : false,
    secret: field.isSecret || undefined,
  };
}

function proposeFields(
  fields: readonly FieldOverview[],
  nameFor: (label: string) => string,
  prefix = '',
): { inputs: Input[]; steps: WrittenStep[] } {
  const inputs: Input[] = [];
  const steps: WrittenStep[] = [];
  for (const field of fields) {
    if (field.target === undefined) continue;
    const label = field.lines && typeof field.target === 'string' ? field.target : field.label;
    const name = nameFor(label);
    inputs.push(inputFor(field, name, label));
    steps.push({ do: 'fill', target: field.target, value: `{{${prefix}${name}}}` });
  }
  return { inputs, steps };
}

function proposeForm(page: Overview, definition: Definition, alreadyFilled: readonly string[]): Proposal | undefined {
  const nameFor = namer(definition);
  const fields = page.fields.filter(
    (field) =>
      field.inMainForm &&
      !field.locked &&
      !field.isSearch &&
      !/^(search|filter)\b/i.test(field.label) &&
      !alreadyFilled.includes(field.identity),
  );
  const single = fields.filter(({ lines }) => !lines);
  const repeated = fields.filter(({ lines }) => lines);
  const { inputs, steps } = proposeFields(single, nameFor);
  const line = proposeFields(repeated, namer({ pages: definition.pages }), 'item.');
  if (line.steps.length > 0 && !stepsOf(definition).some((step) => step.do === 'each')) {
    const name = nameFor('lines');
    inputs.push({ name, type: 'rows', description: 'One for each line of the form', inputs: line.inputs });
    steps.push({ do: 'each', of: `{{${name}}}`, steps: line.steps });
  }
  if (steps.length + alreadyFilled.length === 0) return undefined;
  return { inputs, steps: page.submit ? [...steps, { do: 'submit', target: page.submit }] : steps };
}

function proposeCollecting(page: Overview, definition: Definition): Proposal | undefined {
  const nameFor = namer(definition);
  const taken = stepsOf(definition).flatMap((step) =>
    step.do === 'collect' && typeof step.target === 'string' ? [fold(step.target)] : [],
  );
  const shown = page.fields.filter((field) => !field.isSearch && !field.isSecret && valueAsText(field.value) !== '');
  const data = [...page.values.map(([label]) => ({ label, target: label })), ...shown].filter(
    ({ label }) => !taken.includes(fold(label)),
  );
  const steps = data
    .slice(0, MOST_VALUES)
    .flatMap(({ label, target }): WrittenStep[] => (target ? [{ do: 'collect', name: nameFor(label), target }] : []));
  const table = page.tables.find(({ rows, target, columns }) => rows > 1 && target && columns.length > 0);
  const isTaken = stepsOf(definition).some((step) => step.do === 'collect' && step.as === 'table');
  if (table && !isTaken) steps.unshift(proposeTable(table, nameFor));
  return steps.length > 0 ? { steps } : undefined;
}

/** A code such as 0150 or 1042 is safer as text, so only a figure with decimals or a currency counts as a number. */
export function typeOfSample(text: string): 'date' | 'number' | undefined {
  if (readDate(text).length > 0) return 'date';
  return readNumber(text).length > 0 && /\p{Sc}|\d[.,]\d\d\)?$/u.test(text) ? 'number' : undefined;
}

export function proposeColumns(columns: readonly ColumnSample[]): ColumnOffer[] {
  const keyFor = namer();
  return columns.map(({ find, label, sample }) => ({
    find,
    name: keyFor(SIGNS[label] ?? label),
    as: typeOfSample(sample),
    sample: clip(sample, 60),
  }));
}

function proposeTable({ name, target = '', columns }: TableOverview, nameFor: (label: string) => string): WrittenStep {
  const proposed = proposeColumns(columns).map(({ find, name, as }) => ({ find: asLiteral(find), name, as }));
  return { do: 'collect', name: nameFor(name ?? 'rows'), target: asLiteral(target), as: 'table', columns: proposed };
}

/** Steps and inputs for the whole of a page, for the person to prune. */
export function propose(
  page: Overview,
  definition: Definition,
  alreadyFilled: readonly string[],
): Proposal | undefined {
  return definition.wbt_type === 'getting_data'
    ? proposeCollecting(page, definition)
    : proposeForm(page, definition, alreadyFilled);
}
