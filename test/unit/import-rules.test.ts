import { expect, test } from 'vitest';
import { objectionTo } from '../../scripts/import-rules.js';

test.each([
  ['engine/steps/a.ts', '../../store/runs.js', 'store/ comes after engine/'],
  ['decide/a.ts', '../browser/tab.js', 'browser/ comes after decide/'],
  ['engine/a.ts', 'playwright-core', 'only browser/ uses playwright-core'],
  ['runs/a.ts', 'drizzle-orm/pg-core', 'only store/ uses drizzle-orm'],
  ['injected/a.ts', 'node:fs', 'it has no Node'],
  ['channels/cli/commands/a.ts', '../../mcp/server.js', 'channels never import each other'],
  ['ui/console/a.tsx', '../../runs/result.js', 'ui/ takes only types from the server'],
  ['extras/a.ts', '../base/text.js', 'extras/ is in no layer'],
  ['runs/a.ts', '../store/runs.js', undefined],
  ['store/a.ts', 'pg', undefined],
  ['ui/sealing-form/a.ts', '../../vault/sealing/token.js', undefined],
])('%s imports %s: %s', (file, imported, objection) => {
  expect(objectionTo(file, imported)).toBe(objection);
});

test('the console may take a type from the server', () => {
  expect(objectionTo('ui/console/a.tsx', '../../runs/result.js', true)).toBeUndefined();
});
