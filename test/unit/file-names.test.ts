import { expect, test } from 'vitest';
import { safeFileName } from '../../src/base/file-names.js';

test.each([
  ['../../etc/passwd', 'etc_passwd'],
  ['a\0b\n.pdf', 'ab.pdf'],
  ['.bashrc', 'download.bashrc'],
  ['..', 'download'],
  ['', 'download'],
  ['NUL.txt', 'file-NUL.txt'],
  ['-rf', 'rf'],
  ['a\u202Efdp.exe', 'afdp.exe'],
  [`${'é'.repeat(400)}.tar.gz`, `${'é'.repeat(90)}.tar.gz`],
])('a safe name for %j', (given, name) => expect(safeFileName(given)).toBe(name));
