import { resolve } from 'node:path';
import { setImmediate as letOthersWork } from 'node:timers/promises';
import type { UploadCheck } from '../../access/uploads.js';
import { jsonBytes } from '../../base/json.js';
import { LIMITS } from '../../base/limits.js';
import { quote, unique } from '../../base/text.js';
import { type Input, isRequired, type Parameter, type Values } from '../../definition/inputs.js';
import {
  aspectOf,
  conventionInWords,
  conventionShownBy,
  isAmbiguous,
  type Notation,
  readUnder,
} from '../../definition/notation.js';
import { fitValue } from '../../definition/parameters.js';
import { withoutGuard } from '../csv.js';
import { tidyCell } from './cells.js';
import { Formatted, isBlank, type Line, type Table } from './files/table.js';
import { plainReadings, readFormatted } from './formatted-cells.js';
import type { Column } from './headings.js';
import type { Answers } from './questions.js';
import { RUN_HEADING, STATUS_HEADING } from './results.js';
import type { Fault, Refusal } from './row-fault.js';
import { filledIn, type Template } from './templates.js';

/** From a table's lines to typed values, with every fault. */

export interface Row {
  number: number;
  /** Without defaults, and with paths as they were written. */
  values: Values;
  /** The numbers that its cells show, where others are sent. */
  seen?: Values;
  /** What else an input's cell can be read as, and so may have been sent as. `undefined` stands for no value. */
  otherReadings?(name: string): (Parameter | undefined)[];
  /** In a results file: the run that it had. */
  runId?: string;
}

export interface RowOptions extends Answers {
  inputs: readonly Input[];
  fixed: Values;
  templates: readonly Template[];
  /** Where a relative path starts. */
  folder?: string;
  uploadPath: UploadCheck;
}

/** An input with the places of its cells: JSON may spell a key in several ways. */
interface Source {
  input: Input;
  heading: string;
  places: number[];
  template?: Template;
  convention?: Notation[keyof Notation];
}

const ROWS_AT_A_TIME = 500;

/** A row's parameters, as a run takes them. */
export function parametersOf(inputs: readonly Input[], values: Values, folder: string | undefined | null): Values {
  const paths = inputs.flatMap(({ name, type }) => {
    const path = values[name];
    return type === 'file' && folder && typeof path === 'string' ? [[name, resolve(folder, path)]] : [];
  });
  return { ...values, ...Object.fromEntries(paths) };
}

export class RowReader {
  readonly faults: Fault[] = [];
  readonly notes: string[] = [];
  private readonly sources: Source[];
  private readonly isResultsFile: boolean;

  constructor(
    private readonly table: Table,
    columns: readonly Column[],
    private readonly options: RowOptions,
  ) {
    this.isResultsFile = table.headings.includes(STATUS_HEADING);
    this.sources = options.inputs.flatMap((input): Source | [] => {
      const template = options.templates.find((each) => each.input === input.name);
      if (template) return { input, heading: template.text, places: [...template.places.values()], template };
      const places = columns.flatMap((column, place) => (column.input === input.name ? place : []));
      const heading = columns[places[0] ?? -1]?.heading;
      return heading === undefined ? [] : { input, heading, places };
    });
    for (const source of this.sources) source.convention = this.conventionOf(source);
  }

  async rows(): Promise<Row[]> {
    const rows: Row[] = [];
    for (const [index, line] of this.table.lines.entries()) {
      if (index % ROWS_AT_A_TIME === 0) await letOthersWork();
      const shapeProblem = this.shapeProblemOf(line);
      if (shapeProblem) this.faults.push({ row: line.number, message: shapeProblem });
      else rows.push(await this.rowOf(line));
    }
    return rows;
  }

  /** The owner's word; or else what the column's own cells prove, if they all agree. */
  private conventionOf(source: Source): Source['convention'] {
    const { input, heading } = source;
    const aspect = aspectOf(input);
    if (!aspect) return undefined;
    if (this.options[aspect]) return this.options[aspect];
    const cells = this.table.lines.flatMap((line) => cellsOf(source, line.cells));
    const texts = unique(cells.filter((cell) => typeof cell === 'string'));
    if (!texts.some((text) => isAmbiguous(aspect, text))) return undefined;
    const proofs = new Map(texts.map((text) => [conventionShownBy(aspect, text), text]));
    proofs.delete(undefined);
    const [proof, other] = proofs;
    if (other) return undefined;
    if (proof?.[0]) {
      const convention = conventionInWords(proof[0]);
      this.notes.push(`The column ${quote(heading)} is read ${convention}, as ${quote(proof[1])} in it shows.`);
      return proof[0];
    }
    const isPlain = aspect === 'decimal' && this.table.hasDecimalPoint && !texts.some((text) => text.includes(','));
    return isPlain ? 'point' : undefined;
  }

  private shapeProblemOf(line: Line): string | undefined {
    const { headings } = this.table;
    const beyond = line.cells.find((cell, place) => place >= headings.length && !isBlank(cell));
    if (beyond !== undefined)
      return `It has more cells than there are headings: ${quote(String(beyond))} is left over. Put a value with a separator in it between quotes.`;
    const first = String(line.cells.find((cell) => !isBlank(cell))).trim();
    const isShort = line.cells.length === 1 && headings.length > 1;
    if (isShort)
      return `It has one cell, ${quote(first)}, where there are ${headings.length} headings. Mend or remove it.`;
    const isOwn = (place: number): boolean => !isBlank(line.cells[place]) && !line.merged?.has(place);
    if (this.sources.some(({ places }) => places.some(isOwn))) return undefined;
    return `It gives no input a value${line.merged ? ' of its own, beside merged cells' : ''}. Fill it in or remove it.`;
  }

  private async rowOf(line: Line): Promise<Row> {
    const { number, cells } = line;
    const row: Row = {
      number,
      values: { ...this.options.fixed },
      otherReadings: (name) => this.otherReadings(name, line),
    };
    if (this.isResultsFile) row.runId = String(cells[this.table.headings.indexOf(RUN_HEADING)] ?? '');
    for (const source of this.sources) {
      const read = await this.valueOf(source, line);
      const { name } = source.input;
      if ('problem' in read) {
        const { problem: message, usage, ask } = read;
        this.faults.push({ row: number, column: source.heading, input: name, message, usage, ask });
        continue;
      }
      if (read.value !== undefined) row.values[name] = read.value;
      if (read.seen !== undefined) row.seen = { ...row.seen, [name]: read.seen };
    }
    if (jsonBytes(row.values) > LIMITS.parameterBytes)
      this.faults.push({ row: number, message: 'A row may be at most 1 MB.' });
    return row;
  }

  private async valueOf(source: Source, line: Line): Promise<{ value?: Parameter; seen?: number } | Refusal> {
    const { input } = source;
    const [cell, ...others] = cellsOf(source, line.cells);
    if (others.some((other) => JSON.stringify(other) !== JSON.stringify(cell)))
      return { problem: `Two columns give ${input.name}, and they differ. Rename or remove one.` };
    const mergeProblem = mergeProblemOf(source, line);
    if (mergeProblem) return { problem: mergeProblem };
    const read =
      cell instanceof Formatted ? readFormatted(input, cell, this.options.rounded) : { value: this.unguarded(cell) };
    if ('problem' in read) return read;
    const fitted = fit(source, read.value);
    if ('problem' in fitted || fitted.value === undefined) return fitted;
    if (input.type !== 'file') return { ...read, value: fitted.value };
    const { folder, uploadPath } = this.options;
    const checked = await uploadPath(folder ? resolve(folder, String(fitted.value)) : String(fitted.value));
    return 'problem' in checked ? checked : fitted;
  }

  private unguarded(cell: unknown): unknown {
    return this.isResultsFile && typeof cell === 'string' ? withoutGuard(cell) : cell;
  }

  private otherReadings(name: string, { cells, merged, asWestern }: Line): (Parameter | undefined)[] {
    const source = this.sources.find(({ input }) => input.name === name);
    if (!source) return [];
    const [cell] = cellsOf(source, cells);
    const readings = cell instanceof Formatted ? plainReadings(cell) : [cell, ...cellsOf(source, asWestern ?? cells)];
    const values = unique([...readings, source.template?.text]).flatMap((reading) => {
      const fitted = fit(source, reading);
      return 'problem' in fitted || fitted.value === undefined ? [] : [fitted.value];
    });
    return source.places.some((place) => merged?.has(place)) ? [...values, undefined] : values;
  }
}

/** Those that are not empty. */
function cellsOf({ places, template }: Source, cells: readonly unknown[]): unknown[] {
  return (template ? [filledIn(template, cells)] : places.map((place) => cells[place])).filter(
    (cell) => !isBlank(cell),
  );
}

/** A text that spans rows holds for each of them. An amount may as well be their sum. */
function mergeProblemOf({ input, places }: Source, { merged }: Line): string | undefined {
  const from = places.map((place) => merged?.get(place)).find(Boolean);
  if (from === 'left') return 'It is merged with the cell on its left. Unmerge them, or remove the row.';
  return from && input.type === 'number'
    ? 'It is merged with the cell above. Give each row its own number.'
    : undefined;
}

/** An empty cell has no value. */
function fit({ input, convention }: Source, cell: unknown): { value?: Parameter } | Refusal {
  const tidied = tidyCell(input, cell);
  if ('problem' in tidied) return tidied;
  const { value } = tidied;
  if (isBlank(value)) return isRequired(input) ? { problem: 'It is empty, and a value is required.' } : {};
  const aspect = aspectOf(input);
  if (!aspect || typeof value !== 'string') return fitValue(input, value);
  const read = readUnder(aspect, convention, value);
  return 'problem' in read ? { ...read, ask: aspect } : fitValue(input, read.value);
}
