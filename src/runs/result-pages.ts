import { WbtError } from '../base/errors.js';
import { isRecord } from '../base/json.js';
import type { Parameter, Values } from '../definition/inputs.js';
import type { RowReport } from '../store/records.js';
import type { RunResult } from './result.js';

const PAGE_CHARACTERS = 15_000;

function sizeOf(value: unknown): number {
  return JSON.stringify(value).length + 1;
}

/** A text, list or object that is too long for one page goes on in the next, under the same key. A row is never cut. */
function pagesOf(data: Values): Values[] {
  const pages: Values[] = [];
  let page: Values = {};
  let room = PAGE_CHARACTERS;
  const turn = (): void => {
    if (Object.keys(page).length > 0) pages.push(page);
    [page, room] = [{}, PAGE_CHARACTERS];
  };
  for (const [name, value] of Object.entries(data)) {
    const isDivisible = typeof value === 'string' || Array.isArray(value);
    const size = sizeOf(name) + sizeOf(value);
    if (size > room && (size <= PAGE_CHARACTERS || !isDivisible)) turn();
    if (size > PAGE_CHARACTERS && isRecord(value)) {
      pages.push(...pagesOf(value).map((part) => ({ [name]: part })));
      continue;
    }
    if (size <= room || !isDivisible) {
      page[name] = value;
      room -= size;
      continue;
    }
    let part: unknown[] = [];
    const close = (): void => {
      if (part.length > 0) page[name] = (typeof value === 'string' ? part.join('') : part) as Parameter;
      part = [];
    };
    for (const item of value) {
      const itemSize = typeof value === 'string' ? sizeOf(item) - 3 : sizeOf(item);
      if (itemSize > room - sizeOf(name)) {
        close();
        turn();
      }
      part.push(item);
      room -= itemSize;
    }
    close();
  }
  return pages.length > 0 && Object.keys(page).length === 0 ? pages : [...pages, page];
}

function withoutLongData(row: RowReport): RowReport {
  if (sizeOf(row) <= PAGE_CHARACTERS) return row;
  return {
    ...row,
    data: undefined,
    message: `${row.message ?? ''} For its data, call wbt_run_status with its run_id.`.trim(),
  };
}

/** Rows that fill the page leave no room for `writes`, which tells nothing that they do not. */
function pagesOfResult({ data, rows, writes = [] }: RunResult): Partial<RunResult>[] {
  if (data || !rows) return pagesOf(data ?? {}).map((page) => ({ data: data && page }));
  if (sizeOf([rows, writes]) <= PAGE_CHARACTERS) return [{}];
  const pages = pagesOf({ rows: rows.map(withoutLongData) as unknown as Values[] });
  return pages.map((page) => ({ ...page, writes: undefined }));
}

/** The result with one page of its data, and the cursor of the next page if there is one. */
export function paged(result: RunResult, cursor = '0'): RunResult {
  const pages = pagesOfResult(result);
  const index = Number(cursor);
  if (!pages[index])
    throw new WbtError(
      'invalid_arguments',
      `cursor: This run has no page "${cursor}".`,
      'Leave it out to start again.',
    );
  if (index === pages.length - 1) return { ...result, ...pages[index] };
  const next = `This is page ${index + 1} of ${pages.length} of the data. For the next, call wbt_run_status with run_id "${result.run_id}" and cursor "${index + 1}". Join values that have the same key.`;
  return {
    ...result,
    ...pages[index],
    cursor: String(index + 1),
    next: result.data ? next : `${result.next ?? ''} ${next}`.trim(),
  };
}
