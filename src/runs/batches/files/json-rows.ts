import { visit } from 'jsonc-parser';
import { explain } from '../../../base/errors.js';
import { isRecord } from '../../../base/json.js';
import { parseLenientJson } from '../../../base/lenient-json.js';
import { LIMITS } from '../../../base/limits.js';
import { requireLevel } from '../../../base/nesting.js';
import { unique } from '../../../base/text.js';
import { type HeadingCount, isBlank, type Table, tooManyRows, unreadable } from './table.js';

/** It gives up as soon as the limit is passed, before anything is built. */
function refuseLongList(text: string): void {
  visit(text, {
    onObjectBegin(_offset, _length, _line, _column, pathOf) {
      const path = pathOf();
      requireLevel(path.length + 1);
      if (path.slice(0, 2).includes(LIMITS.rows)) throw tooManyRows();
    },
    onArrayBegin: (_offset, _length, _line, _column, pathOf) => requireLevel(pathOf().length + 1),
  });
}

function read(text: string, line?: number): unknown {
  try {
    return parseLenientJson(text, line);
  } catch (error) {
    throw unreadable(explain(error));
  }
}

const REMARK = /^\s*(```|\/\/|#|$)/;

function isJsonLines(text: string): boolean {
  const [first, second] = text
    .slice(0, LIMITS.parameterBytes)
    .split(/[\r\n]+/, 100)
    .filter((line) => !REMARK.test(line));
  return /^\s*\{.*\},?\s*$/.test(first ?? '') && /^\s*\{/.test(second ?? '');
}

function recordsOfLines(text: string): [number, unknown][] {
  const lines = [...text.split(/\r\n|\r|\n/).entries()].filter(([, line]) => !REMARK.test(line));
  if (lines.length > LIMITS.rows) throw tooManyRows();
  return lines.map(([index, line]) => [index + 1, read(line.replace(/,\s*$/, ''), index + 1)]);
}

/** A list of rows, one row, or an object that wraps the list, as exports do. */
function recordsOfDocument(text: string, count: HeadingCount): [number, unknown][] {
  refuseLongList(text);
  const data = read(text);
  const lists = isRecord(data) && count(Object.keys(data)) === 0 ? Object.values(data).filter(Array.isArray) : [];
  const records = [lists.length === 1 ? lists[0] : data].flat();
  return records.map((record, index) => [index + 1, record]);
}

export function isJson(text: string): boolean {
  const start = text
    .slice(0, 10_000)
    .replace(/\/\*.*?\*\//gs, '')
    .split(/[\r\n]/);
  return /^\s*(\[\s*([{[\]]|$)|\{)/.test(start.filter((line) => !REMARK.test(line)).join(''));
}

export function readJsonRows(text: string, count: HeadingCount): Table {
  const records = (isJsonLines(text) ? recordsOfLines(text) : recordsOfDocument(text, count)).map(
    ([number, record]) => {
      if (isRecord(record)) return { number, record };
      throw unreadable(`Row ${number} is not an object.`, 'Write each row like {"name": "value"}.');
    },
  );
  const headings = unique(records.flatMap(({ record }) => Object.keys(record)));
  if (headings.length > LIMITS.columns) throw unreadable(`The rows have more than ${LIMITS.columns} different keys.`);
  const lines = records.map(({ number, record }) => ({
    number,
    cells: headings.map((heading) => (Object.hasOwn(record, heading) ? record[heading] : undefined)),
  }));
  return { headings, lines: lines.filter(({ cells }) => !cells.every(isBlank)), hasDecimalPoint: true };
}
