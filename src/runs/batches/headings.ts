import { WbtError } from '../../base/errors.js';
import { caseless, likeness, quote, quoteAll, suggestion } from '../../base/text.js';
import { type Definition, stepsOf } from '../../definition/definition.js';
import { type Input, isRequired } from '../../definition/inputs.js';
import type { HeadingCount } from './files/table.js';
import type { Fault } from './row-fault.js';

/** Which column of a file gives which input. */

export interface Column {
  heading: string;
  /** Absent for a column that is left out. */
  input?: string;
}

/** By heading: the input that the owner has named for it, or an empty text to leave it out. */
export type ColumnChoices = Record<string, string>;

const MISSPELT_LIKENESS = 0.65;

export function plainHeading(heading: string): string {
  return caseless(heading)
    .normalize('NFD')
    .replace(/[^\p{L}\p{N}]/gu, '');
}

/** The labels of the site's fields, each with the one input that fills it. */
function labelsOf(definition: Definition): [string, string][] {
  const fills = stepsOf(definition).flatMap((step): [string, string][] => {
    if (step.do !== 'fill') return [];
    const label = typeof step.target === 'string' ? step.target : step.target.find;
    const input = definition.inputs.find(({ name }) => step.value === `{{${name}}}`);
    return label && input ? [[plainHeading(label), input.name]] : [];
  });
  return fills.filter(([label, name]) => label && fills.every((other) => other[0] !== label || other[1] === name));
}

function usageFor(heading: string, input: string): string {
  return `Use it with --column "${heading}=${input}", or leave it out with --column "${heading}=".`;
}

export class Headings {
  private readonly chosen: Map<string, string>;
  private readonly names: Map<string, string>;
  private readonly labels: Map<string, string>;

  constructor(
    private readonly definition: Definition,
    private readonly choices: ColumnChoices = {},
    /** The headings that values for all rows name. */
    private readonly named: readonly string[] = [],
  ) {
    const known = definition.inputs.map(({ name }) => name);
    const unknown = Object.values(choices).find((name) => name !== '' && !known.includes(name));
    if (unknown !== undefined)
      throw new WbtError('invalid_arguments', `There is no input ${quote(unknown)}.${suggestion(unknown, known)}`);
    this.chosen = new Map(Object.entries(choices).map(([heading, name]) => [caseless(heading), name]));
    this.names = new Map(known.map((name) => [plainHeading(name), name]));
    this.labels = new Map(labelsOf(definition));
  }

  readonly count: HeadingCount = (cells) => {
    const headings = cells.filter((cell) => typeof cell === 'string');
    const named = this.named.filter((name) => headings.some((heading) => plainHeading(heading) === plainHeading(name)));
    return new Set([...this.columnsOf(headings).flatMap(({ input }) => input ?? []), ...named]).size;
  };

  /** The owner's choice comes first, then an input's name, then a field's label. */
  columnsOf(headings: readonly string[]): Column[] {
    const exact = (heading: string): string | undefined =>
      this.definition.inputs.find(({ name }) => name === heading)?.name;
    const matchers = [
      (heading: string) => this.chosen.get(caseless(heading)),
      (heading: string) => exact(heading) ?? this.names.get(plainHeading(heading)),
      (heading: string) => this.labels.get(plainHeading(heading)),
    ];
    const found: (string | undefined)[] = [];
    for (const match of matchers) {
      const taken = new Set(found);
      for (const [index, heading] of headings.entries()) {
        const name = match(heading);
        if (!taken.has(name)) found[index] ??= name;
      }
    }
    return headings.map((heading, index) => ({ heading, input: found[index] || undefined }));
  }

  /** What is wrong with the columns as a whole. `fixed` names the inputs that have one value for all rows. */
  faultsOf(columns: readonly Column[], fixed: readonly string[]): Fault[] {
    const { inputs } = this.definition;
    const headings = columns.map(({ heading }) => heading).filter(Boolean);
    const absent = Object.keys(this.choices).filter((one) => !headings.map(caseless).includes(caseless(one)));
    const misnamed = absent.map((one) => ({
      message: `There is no column ${quote(one)}.${suggestion(one, headings)}`,
    }));
    const ofInputs = inputs.flatMap((input) => this.faultOf(input, columns, fixed.includes(input.name)) ?? []);
    if (this.named.length > 0 || columns.some(({ input }) => input)) return [...misnamed, ...ofInputs];
    const names = inputs.map(({ name }) => name).join(', ') || 'none';
    const message = `No column names an input. The headings are ${quoteAll(headings.slice(0, 20))}, and the inputs are ${names}.`;
    return [...misnamed, { message, usage: 'Add a row of headings, or use --column "HEADING=INPUT".' }];
  }

  /** A column that the owner does not see gives an input only if they have said so. */
  faultsOfHidden(columns: readonly Column[]): Fault[] {
    return columns.flatMap(({ heading, input }) => {
      if (!input || this.chosen.has(caseless(heading))) return [];
      return {
        column: heading,
        input,
        message: `The column ${quote(heading)} is hidden.`,
        usage: usageFor(heading, input),
      };
    });
  }

  private faultOf(input: Input, columns: readonly Column[], isFixed: boolean): Fault | undefined {
    const { name } = input;
    const own = columns.find((column) => column.input === name)?.heading;
    if (own !== undefined && isFixed) {
      const message = `${name} has both the column ${quote(own)} and a value for all rows.`;
      return { input: name, message, usage: `Drop the value, or leave the column out with --column "${own}=".` };
    }
    if (own !== undefined || isFixed) return undefined;
    const near = columns.find(
      ({ heading, input: other }) =>
        !other &&
        !this.chosen.has(caseless(heading)) &&
        likeness(plainHeading(heading), plainHeading(name)) >= MISSPELT_LIKENESS,
    )?.heading;
    if (near !== undefined) {
      const usage = usageFor(near, name);
      return { column: near, input: name, message: `The column ${quote(near)} may be meant for ${name}.`, usage };
    }
    if (!isRequired(input)) return undefined;
    const usage = `Add one, name one with --column "HEADING=${name}", or use --set ${name}=VALUE.`;
    return { input: name, message: `No column gives ${name}, which is required.`, usage };
  }
}
