import { describe, expect, test } from 'vitest';
import { decodeText } from '../../src/base/decode-text.js';

// A batch's rows are keyed by their values as read. If one of these readings changed, rows would be sent a second time.

const ENCODINGS: [string, (text: string) => Buffer][] = [
  ['UTF-8', (text) => Buffer.from(text)],
  ['UTF-8 with a mark', (text) => Buffer.from(`\ufeff${text}`)],
  ['UTF-16LE', (text) => Buffer.from(text, 'utf16le')],
  ['UTF-16LE with a mark', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['UTF-16BE', (text) => Buffer.from(text, 'utf16le').swap16()],
  ['UTF-16BE with a mark', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
];
const MANY_PLAIN_ROWS = 'plain,1\n'.repeat(40_000);

describe.each(ENCODINGS)('%s', (_encoding, encode) => {
  test.each([
    ['nothing', ''],
    ['one letter', 'é'],
    ['one name', 'Müller\n'],
    ['one row', 'a;b\r\n€5;“q”\r\n'],
    ['other scripts', 'name\n日本語\nИван\n😀'],
    ['a cell that declares an encoding', '<meta charset="koi8-r">,José'],
    ['an accent at the end of a long file', `${MANY_PLAIN_ROWS}José`],
  ])('%s', (_name, text) => {
    expect(decodeText(encode(text))).toBe(text);
  });
});

describe('Windows-1252', () => {
  test.each([
    ['one letter', '\xe9', 'é'],
    ['one name', 'Jos\xe9', 'José'],
    ['what would also be Cyrillic or Greek', '\xc4\xd6\xdc\xe4\xf6\xfc', 'ÄÖÜäöü'],
    ['the signs that Latin-1 lacks', '\x805 \x93q\x94 \x96 \x8c\x9c', '€5 “q” – Œœ'],
    ['the bytes that it leaves unassigned', '\x81\x8d\x8f\x90\x9d', '\x81\x8d\x8f\x90\x9d'],
    ['rows added to a file with a UTF-8 mark', '\xef\xbb\xbfid,name\n1,Jos\xe9', 'ï»¿id,name\n1,José'],
    ['a pair that would also be UTF-8', '\xc3\xa9 \xe9', 'Ã© é'],
    ['an accent at the end of a long file', `${MANY_PLAIN_ROWS}Jos\xe9`, `${MANY_PLAIN_ROWS}José`],
  ])('%s', (_name, bytes, text) => {
    expect(decodeText(Buffer.from(bytes, 'latin1'))).toBe(text);
  });
});
