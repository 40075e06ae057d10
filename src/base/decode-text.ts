import { isUtf8 } from 'node:buffer';
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';

export const WESTERN = 'windows-1252';

/** The form of Unicode that the bytes are in, if they are in one. */
export function unicodeOf(bytes: Uint8Array): string | undefined {
  const marked = getBOMEncoding(bytes);
  if (marked === 'utf-16be' || bytes[0] === 0) return 'utf-16be';
  if (marked === 'utf-16le' || bytes[1] === 0) return 'utf-16le';
  return isUtf8(bytes) ? 'utf-8' : undefined;
}

/** A file's text, in the encodings that editors save. Node 20's own decoder would read Windows-1252 as Latin-1. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(unicodeOf(bytes) ?? WESTERN).decode(bytes);
}
