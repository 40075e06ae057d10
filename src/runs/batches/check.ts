import { WbtError } from '../../base/errors.js';
import { clip, quote, quoteAll } from '../../base/text.js';
import type { Values } from '../../definition/inputs.js';
import { errorsInWords } from '../../definition/parameters.js';
import { referencesIn } from '../../definition/template.js';
import type { Wbt } from '../../store/wbts.js';
import type { RunServices } from '../services.js';
import { uploadsOf } from '../uploads.js';
import { checkParameters } from '../wbt-admission.js';
import { readContent } from './files/read.js';
import { type Content, isBlank, type Line, type Table, unreadable } from './files/table.js';
import { type Column, type ColumnChoices, Headings } from './headings.js';
import type { Answers } from './questions.js';
import { RESULT_HEADINGS } from './results.js';
import type { Fault } from './row-fault.js';
import { type Row, RowReader } from './rows.js';
import { isTemplate, type Template, templateOf } from './templates.js';
import { totalsAmong } from './totals.js';

/** Reading a file for a WBT, and finding all that is wrong with it before anything is sent. */

export interface FileOptions extends Answers {
  path: string;
  folder?: string;
  columns?: ColumnChoices;
  /** For every row. A text may name columns, as `{{heading}}`. */
  parameters?: Record<string, unknown>;
}

export interface FileRows {
  rows: Row[];
  /** The hidden rows and totals that are not to be sent. */
  leftOut: Row[];
}

export interface CheckedFile extends FileRows {
  columns: Column[];
  faults: Fault[];
  notes: string[];
  /** The sheets and encodings to choose from. */
  choices: Omit<Content, 'table'>;
}

async function fixedValues(services: RunServices, wbt: Wbt, parameters: [string, unknown][]): Promise<Values> {
  const given = parameters.filter(([, value]) => !isBlank(value));
  const isGiven = (name = ''): boolean => given.some(([other]) => other === name.replace(/\[.*/, ''));
  const checked = await checkParameters(wbt.definition, Object.fromEntries(given), uploadsOf(services, true));
  const errors = checked.errors.filter(({ field }) => isGiven(field));
  if (errors.length > 0) throw new WbtError('invalid_arguments', errorsInWords(errors), 'Nothing was sent.');
  return Object.fromEntries(Object.entries(checked.values).filter(([name]) => isGiven(name)));
}

function choiceFault({ sheets = [], encodings }: Content): Fault {
  if (encodings) {
    const message = `The file does not say how its letters are stored. As Western European text it has ${quote(encodings[0]?.sample ?? '')}.`;
    const flags = encodings.map(({ name, sample }) => `\n  --encoding ${name.padEnd(12)}  ${sample}`);
    return { message, usage: `Say which is spelt right:${flags.join('')}`, ask: 'encoding' };
  }
  const meant = sheets.flatMap(({ name, isMeant }) => (isMeant ? name : []));
  const message =
    meant.length > 0 ? `The sheets ${quoteAll(meant)} all have such columns.` : 'Only hidden sheets have rows.';
  return { message, usage: 'Say which with --sheet NAME.', ask: 'sheet' };
}

function sheetNotes({ sheets = [] }: Content): string[] {
  const meant = sheets.find(({ isMeant }) => isMeant);
  const others = sheets.filter((sheet) => sheet !== meant);
  if (!meant || others.length === 0) return [];
  const names = others.map(({ name, isHidden }) => `${quote(name)}${isHidden ? ' (hidden)' : ''}`);
  return [`The sheet ${quote(meant.name)} is read, and not ${names.join(', ')}.`];
}

function unusedNotes({ lines }: Table, columns: readonly Column[], templates: readonly Template[]): string[] {
  const named = templates.flatMap(({ places }) => [...places.values()]);
  const unused = columns.flatMap(({ heading, input }, place) => {
    if (input || named.includes(place) || RESULT_HEADINGS.includes(heading)) return [];
    return lines.some(({ cells }) => !isBlank(cells[place])) ? heading || `column ${place + 1}` : [];
  });
  return unused.length > 0 ? [`Left out, as no input takes them: ${quoteAll(unused)}.`] : [];
}

/** Hidden rows and totals are sent, or left out, only once the owner has said which. */
function meantLines(
  lines: readonly Line[],
  figurePlaces: readonly number[],
  answers: Answers,
): Pick<CheckedFile, 'faults' | 'notes'> & { lines: Line[] } {
  const totals = totalsAmong(lines, figurePlaces);
  const doubts = [
    { ask: 'hidden', is: (line: Line) => line.isHidden, words: 'is hidden, by a filter or by hand' },
    { ask: 'totals', is: (line: Line) => totals.has(line), words: 'looks like a row of totals' },
  ] as const;
  const meant = { lines: [...lines], faults: [] as Fault[], notes: [] as string[] };
  for (const { ask, is, words } of doubts) {
    const doubted = meant.lines.filter(is);
    if (doubted.length === 0 || answers[ask] === 'send') continue;
    meant.lines = meant.lines.filter((line) => !is(line));
    if (answers[ask] === 'skip') {
      const numbers = clip(doubted.map(({ number }) => number).join(', '), 100);
      meant.notes.push(`Left out as ${ask}: ${doubted.length > 1 ? 'rows' : 'row'} ${numbers}.`);
      continue;
    }
    const usage = `Leave such rows out with --${ask} skip, or use --${ask} send.`;
    for (const { number, cells } of doubted) {
      const label = quote(String(cells.find((cell) => !isBlank(cell))));
      meant.faults.push({ row: number, message: `${label} ${words}.`, usage, ask });
    }
  }
  return meant;
}

export async function checkFile(services: RunServices, wbt: Wbt, options: FileOptions): Promise<CheckedFile> {
  const { inputs } = wbt.definition;
  const uploadPath = uploadsOf(services, true);
  const given = Object.entries(options.parameters ?? {});
  const templated = given.filter(([name, value]) => isTemplate(inputs, name, value));
  const fixed = await fixedValues(
    services,
    wbt,
    given.filter((entry) => !templated.includes(entry)),
  );
  const headings = new Headings(
    wbt.definition,
    options.columns,
    referencesIn(templated).map(({ name }) => name),
  );
  const file = await uploadPath(options.path);
  if ('problem' in file) throw unreadable(file.problem);
  const { table, ...choices } = await readContent(file.path, headings.count, options);
  const refused = { columns: [], rows: [], leftOut: [], notes: sheetNotes(choices), choices };
  if (!table) return { ...refused, notes: [], faults: [choiceFault(choices)] };

  const columns = headings.columnsOf(table.headings);
  const hiddenColumns = columns.filter((_, place) => table.hiddenColumns?.includes(place));
  const templates = templated.map(([name, text]) => templateOf(name, text, columns));
  const forAllRows = [...Object.keys(fixed), ...templates.map(({ input }) => input)];
  const misfits = [...headings.faultsOf(columns, forAllRows), ...headings.faultsOfHidden(hiddenColumns)];
  if (misfits.length > 0) return { ...refused, columns, faults: misfits };
  if (table.lines.length === 0) throw unreadable('The file has headings, but no rows below them.');

  const isFigure = ({ input }: Column): boolean => inputs.some(({ name, type }) => name === input && type === 'number');
  const figurePlaces = columns.flatMap((column, place) => (isFigure(column) ? place : []));
  const { lines, ...doubts } = meantLines(table.lines, figurePlaces, options);
  const readerOf = (some: Line[]): RowReader =>
    new RowReader({ ...table, lines: some }, columns, { ...options, inputs, fixed, templates, uploadPath });
  const meant = new Set(lines);
  const leftOut = await readerOf(table.lines.filter((line) => !meant.has(line))).rows();
  const reader = readerOf(lines);
  const rows = await reader.rows();
  const faults = [...doubts.faults, ...reader.faults].sort((first, second) => Number(first.row) - Number(second.row));
  if (rows.length + faults.length === 0) faults.push({ message: 'All its rows are left out.' });
  const notes = [...refused.notes, ...unusedNotes(table, columns, templates), ...doubts.notes, ...reader.notes];
  return { columns, rows, leftOut, faults, notes, choices };
}
