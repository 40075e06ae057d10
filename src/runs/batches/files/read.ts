import { readFile, stat } from 'node:fs/promises';
import { decodeText, unicodeOf } from '../../../base/decode-text.js';
import { WbtError } from '../../../base/errors.js';
import { sizeInWords } from '../../../base/file-names.js';
import { LIMITS } from '../../../base/limits.js';
import { readDelimited } from './delimited.js';
import { decodeAs, encodingsOf, isSurelyWestern } from './encodings.js';
import { isJson, readJsonRows } from './json-rows.js';
import { type Content, type HeadingCount, type Table, tooManyRows, unreadable } from './table.js';

export interface FileChoices {
  sheet?: string;
  /** It counts only for a text that is not Unicode. */
  encoding?: string;
}

const ZIP = 'PK\x03\x04';
const OLD_OFFICE = '\xd0\xcf\x11\xe0';
const FLAT_ODS = /^<\?xml[^>]*>\s*<office:document\s/;

function tableOfText(decoded: string, count: HeadingCount): Table {
  // DOS ended a file with Ctrl-Z, and some exports still do.
  const text = decoded.replace(/\cZ\s*$/, '');
  return isJson(text) ? readJsonRows(text, count) : readDelimited(text, count);
}

/** The same file may have been sent as Windows-1252 before. The halves of a wide character can break that reading. */
function addWesternCells(table: Table, text: string, count: HeadingCount): void {
  try {
    const western = new Map(tableOfText(text, count).lines.map(({ number, cells }) => [number, cells]));
    for (const line of table.lines) line.asWestern = western.get(line.number);
  } catch (error) {
    if (!(error instanceof WbtError)) throw error;
  }
}

function readText(bytes: Buffer, count: HeadingCount, encoding: string | undefined): Content {
  const text = decodeText(bytes);
  if (text.includes('\0') || text.startsWith('%PDF'))
    throw unreadable('This is not CSV, TSV, JSON, JSON Lines, xlsx or ods.');
  if (unicodeOf(bytes) || (encoding === undefined && isSurelyWestern(bytes)))
    return { table: tableOfText(text, count) };
  const encodings = encodingsOf(bytes);
  if (encoding === undefined) return { encodings };
  const chosen = decodeAs(bytes, encoding);
  const table = tableOfText(chosen, count);
  if (chosen !== text) addWesternCells(table, text, count);
  return { table, encodings };
}

async function contentOf(bytes: Buffer, count: HeadingCount, { sheet, encoding }: FileChoices): Promise<Content> {
  const start = bytes.toString('latin1', 0, 200);
  if (start.startsWith(OLD_OFFICE))
    throw unreadable('This is an old .xls workbook, or one with a password.', 'Save it as plain xlsx, ods or CSV.');
  const isZipped = start.startsWith(ZIP);
  if (!isZipped && !FLAT_ODS.test(start)) return readText(bytes, count, encoding);
  const { readWorkbook } = await import('./workbook.js');
  return readWorkbook(bytes, isZipped, count, sheet);
}

/** The kind of a file is told from its content: a name is often wrong. */
export async function readContent(path: string, count: HeadingCount, choices: FileChoices): Promise<Content> {
  if ((await stat(path)).size > LIMITS.batchBytes)
    throw new WbtError('too_large', `A file of rows may be at most ${sizeInWords(LIMITS.batchBytes)}.`, 'Split it.');
  const bytes = await readFile(path).catch(() => {
    throw unreadable('The file may not be read.');
  });
  const content = await contentOf(bytes, count, choices);
  if (content.table && content.table.lines.length > LIMITS.rows) throw tooManyRows();
  if (content.table?.headings.length === 0) throw unreadable('The file has no rows.');
  return content;
}
