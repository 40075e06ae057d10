import { closeSync, mkdtempSync, openSync, readdirSync, readFileSync, statSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { LOG_BYTES, openLog } from '../../dist/base/log.js';

test('a log keeps its latest lines in two private files, whoever else has it open', () => {
  const folder = mkdtempSync(join(inject('scratch'), 'log-'));
  const path = join(folder, 'server.log');
  const logs = [openLog(path), openLog(path)];
  const standardError = openSync(path, 'a');
  for (let line = 0; line < 35; line += 1) logs[line % 2].info({ line }, 'x'.repeat(LOG_BYTES / 10));
  writeSync(standardError, '{"line":35}\n');
  closeSync(standardError);

  const files = [`${path}.1`, path];
  const lines = files.flatMap((file) => readFileSync(file, 'utf8').trim().split('\n'));
  expect(lines.map((text) => JSON.parse(text).line)).toEqual(Array.from({ length: 16 }, (_, index) => 20 + index));
  expect([readdirSync(folder).length, files.map((file) => statSync(file).mode & 0o777)]).toEqual([2, [0o600, 0o600]]);
});
