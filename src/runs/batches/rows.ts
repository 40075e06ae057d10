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
import { isBlank, type Line, type Table } from './files/table.js';
import type { Column } from './headings.js';
import { STATUS_HEADING } from './results.js';
import type { Fault } from './row-fault.js';

/** From a table's lines to typed values, with every fault. */

export interface Row {
  number: number;
  /** Without defaults, and with paths as they were written. */
  values: Values;
}

export interface RowOptions extends Notation {
  inputs: readonly Input[];
  fixed: Values;
  /** Where a relative path starts. */
  folder?: string;
  uploadPath: UploadCheck;
}

/** An input with the places of its cells: JSON may spell a key in several ways. */
interface Source {
  input: Input;
  heading: string;
  places: number[];
  convention?: Notation[keyof Notation];
}

interface Refusal {
  problem: string;
  usage?: string;
}

const ROWS_AT_A_TIME = 500;
const TOTAL = /^((grand |sub-?)?totals?|sum|summe|gesamt(summe)?|totale|totaal|suma)\s*:?$/i;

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
  /** What the owner has to say before the file can be read. */
  readonly unsettled = new Set<keyof Notation>();
  private readonly sources: Source[];
  private readonly isResultsFile: boolean;

  constructor(
    private readonly table: Table,
    columns: readonly Column[],
    private readonly options: RowOptions,
  ) {
    this.isResultsFile = table.headings.includes(STATUS_HEADING);
    this.sources = options.inputs.flatMap((input) => {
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
      else rows.push({ number: line.number, values: await this.valuesOf(line) });
    }
    return rows;
  }

  /** The owner's word; or else what the column's own cells prove, if they all agree. */
  private conventionOf({ input, heading, places }: Source): Source['convention'] {
    const aspect = aspectOf(input);
    if (!aspect) return undefined;
    if (this.options[aspect]) return this.options[aspect];
    const cells = this.table.lines.flatMap((line) => places.map((place) => line.cells[place]));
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
    const { headings, lines } = this.table;
    const beyond = line.cells.find((cell, place) => place >= headings.length && !isBlank(cell));
    if (beyond !== undefined)
      return `It has more cells than there are headings: ${quote(String(beyond))} is left over. Put a value with a separator in it between quotes.`;
    const first = String(line.cells.find((cell) => !isBlank(cell))).trim();
    const isShort = line.cells.length === 1 && headings.length > 1;
    if (isShort)
      return `It has one cell, ${quote(first)}, where there are ${headings.length} headings. Mend or remove it.`;
    if (line === lines.at(-1) && TOTAL.test(first)) return `${quote(first)} looks like a row of totals. Remove it.`;
    const hasValue = this.sources.some(({ places }) => places.some((place) => !isBlank(line.cells[place])));
    return hasValue ? undefined : 'It gives no input a value. Fill it in or remove it.';
  }

  private async valuesOf(line: Line): Promise<Values> {
    const values = { ...this.options.fixed };
    for (const source of this.sources) {
      const read = await this.valueOf(source, line);
      const { heading: column, input } = source;
      if ('problem' in read)
        this.faults.push({ row: line.number, column, input: input.name, message: read.problem, usage: read.usage });
      else if (read.value !== undefined) values[input.name] = read.value;
    }
    if (jsonBytes(values) > LIMITS.parameterBytes)
      this.faults.push({ row: line.number, message: 'A row may be at most 1 MB.' });
    return values;
  }

  /** An empty cell has no value. */
  private async valueOf(source: Source, line: Line): Promise<{ value?: Parameter } | Refusal> {
    const { input, places } = source;
    const [cell, ...others] = places.map((place) => line.cells[place]).filter((each) => !isBlank(each));
    if (others.some((other) => JSON.stringify(other) !== JSON.stringify(cell)))
      return { problem: `Two columns give ${input.name}, and they differ. Rename or remove one.` };
    const tidied = tidyCell(input, this.isResultsFile && typeof cell === 'string' ? withoutGuard(cell) : cell);
    if ('problem' in tidied) return tidied;
    if (isBlank(tidied.value)) return isRequired(input) ? { problem: 'It is empty, and a value is required.' } : {};
    const settled = this.settled(source, tidied.value);
    const fitted = 'problem' in settled ? settled : fitValue(input, settled.value);
    if ('problem' in fitted || input.type !== 'file') return fitted;
    const { folder, uploadPath } = this.options;
    const checked = await uploadPath(folder ? resolve(folder, String(fitted.value)) : String(fitted.value));
    return 'problem' in checked ? checked : fitted;
  }

  private settled({ input, convention }: Source, value: unknown): { value: unknown } | Refusal {
    const aspect = aspectOf(input);
    if (!aspect || typeof value !== 'string') return { value };
    const read = readUnder(aspect, convention, value);
    if ('problem' in read) this.unsettled.add(aspect);
    return read;
  }
}
