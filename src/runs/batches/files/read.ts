import { readFile, stat } from 'node:fs/promises';
import { decodeText } from '../../../base/decode-text.js';
import { WbtError } from '../../../base/errors.js';
import { sizeInWords } from '../../../base/file-names.js';
import { LIMITS } from '../../../base/limits.js';
import { readDelimited } from './delimited.js';
import { isJson, readJsonRows } from './json-rows.js';
import { type Content, type HeadingCount, tooManyRows, unreadable } from './table.js';
import { readWorkbook } from './workbook.js';

const ZIP = 'PK\x03\x04';
const OLD_OFFICE = '\xd0\xcf\x11\xe0';

async function tableOf(bytes: Buffer, count: HeadingCount, sheet: string | undefined): Promise<Content> {
  const start = bytes.toString('latin1', 0, 4);
  if (start === ZIP) return readWorkbook(bytes, count, sheet);
  if (start === OLD_OFFICE)
    throw unreadable('This is an old .xls workbook, or one with a password.', 'Save it as plain xlsx or as CSV.');
  // DOS ended a file with Ctrl-Z, and some exports still do.
  const text = decodeText(bytes).replace(/\cZ\s*$/, '');
  if (text.includes('\0') || start === '%PDF') throw unreadable('This is not CSV, TSV, JSON, JSON Lines or xlsx.');
  return isJson(text) ? readJsonRows(text, count) : readDelimited(text, count);
}

/** The kind of a file is told from its content: a name is often wrong. */
export async function readTable(path: string, count: HeadingCount, sheet: string | undefined): Promise<Content> {
  if ((await stat(path)).size > LIMITS.batchBytes)
    throw new WbtError('too_large', `A file of rows may be at most ${sizeInWords(LIMITS.batchBytes)}.`, 'Split it.');
  const bytes = await readFile(path).catch(() => {
    throw unreadable('The file may not be read.');
  });
  const table = await tableOf(bytes, count, sheet);
  if ('sheets' in table) return table;
  if (table.lines.length > LIMITS.rows) throw tooManyRows();
  if (table.headings.length === 0) throw unreadable('The file has no rows.');
  return table;
}
