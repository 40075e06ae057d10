import { WbtError } from '../../base/errors.js';
import { quoteAll } from '../../base/text.js';
import type { Values } from '../../definition/inputs.js';
import type { Notation } from '../../definition/notation.js';
import { errorsInWords } from '../../definition/parameters.js';
import type { Wbt } from '../../store/wbts.js';
import type { RunServices } from '../services.js';
import { uploadsOf } from '../uploads.js';
import { checkParameters } from '../wbt-admission.js';
import { readTable } from './files/read.js';
import { isBlank, unreadable } from './files/table.js';
import { type Column, type ColumnChoices, Headings } from './headings.js';
import { RESULT_HEADINGS } from './results.js';
import type { Fault } from './row-fault.js';
import { type Row, RowReader } from './rows.js';

/** Reading a file for a WBT, and finding all that is wrong with it before anything is sent. */

export interface FileOptions extends Notation {
  path: string;
  folder?: string;
  sheet?: string;
  columns?: ColumnChoices;
  /** The same for every row. */
  parameters?: Record<string, unknown>;
}

export interface CheckedFile {
  columns: Column[];
  rows: Row[];
  faults: Fault[];
  notes: string[];
  unsettled: (keyof Notation)[];
  /** Those to choose from, where several fit. */
  sheets?: string[];
}

async function fixedValues(services: RunServices, wbt: Wbt, parameters: Record<string, unknown>): Promise<Values> {
  const given = Object.entries(parameters).filter(([, value]) => !isBlank(value));
  const isGiven = (name = ''): boolean => given.some(([other]) => other === name.replace(/\[.*/, ''));
  const checked = await checkParameters(wbt.definition, Object.fromEntries(given), uploadsOf(services, true));
  const errors = checked.errors.filter(({ field }) => isGiven(field));
  if (errors.length > 0) throw new WbtError('invalid_arguments', errorsInWords(errors), 'Nothing was sent.');
  return Object.fromEntries(Object.entries(checked.values).filter(([name]) => isGiven(name)));
}

function refused(faults: Fault[], rest: Partial<CheckedFile>): CheckedFile {
  return { columns: [], rows: [], faults, notes: [], unsettled: [], ...rest };
}

export async function checkFile(services: RunServices, wbt: Wbt, options: FileOptions): Promise<CheckedFile> {
  const uploadPath = uploadsOf(services, true);
  const fixed = await fixedValues(services, wbt, options.parameters ?? {});
  const headings = new Headings(wbt.definition, options.columns);
  const file = await uploadPath(options.path);
  if ('problem' in file) throw unreadable(file.problem);
  const table = await readTable(file.path, headings.count, options.sheet);
  if ('sheets' in table) {
    const message = `The sheets ${quoteAll(table.sheets)} all have such columns.`;
    return refused([{ message, usage: 'Say which with --sheet NAME.' }], table);
  }

  const columns = headings.columnsOf(table.headings);
  const faults = headings.faultsOf(columns, Object.keys(fixed));
  if (faults.length > 0) return refused(faults, { columns });
  if (table.lines.length === 0) throw unreadable('The file has headings, but no rows below them.');

  const reader = new RowReader(table, columns, { ...options, inputs: wbt.definition.inputs, fixed, uploadPath });
  const rows = await reader.rows();
  const unused = columns.flatMap(({ heading, input }, place) => {
    if (input || RESULT_HEADINGS.includes(heading)) return [];
    return table.lines.some(({ cells }) => !isBlank(cells[place])) ? heading || `column ${place + 1}` : [];
  });
  const notes = unused.length > 0 ? [`Left out, as no input takes them: ${quoteAll(unused)}.`] : [];
  return { columns, rows, faults: reader.faults, notes: [...notes, ...reader.notes], unsettled: [...reader.unsettled] };
}
