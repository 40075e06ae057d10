import { expect, test } from 'vitest';
import { LIMITS } from '../../src/base/limits.js';
import { paged } from '../../src/runs/result-pages.js';

test('the rows of a long result come whole, page by page, and data too long for one is left to its own run', () => {
  const rows = Array.from({ length: 100 }, (_row, index) => ({
    row: index + 1,
    run_id: `run_${index}`,
    data: { text: 'x'.repeat(index === 50 ? 30_000 : 400) },
  }));
  const result = { run_id: 'run_whole', status: 'succeeded', rows };
  const pages = [paged(result)];
  while (pages.at(-1).cursor) pages.push(paged(result, pages.at(-1).cursor));
  const told = { row: 51, run_id: 'run_50', message: expect.stringContaining('wbt_run_status') };
  expect(pages.flatMap((page) => page.rows)).toEqual(rows.with(50, told));
  expect(Math.max(...pages.map((page) => JSON.stringify(page).length))).toBeLessThan(LIMITS.resultCharacters);
});
