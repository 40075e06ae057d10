import { isUtf8 } from 'node:buffer';
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';

/**
 * The answer for a given file must never change: a batch's rows are keyed by their values as read, so another reading
 * sends them again. That rules out the statistical detectors, which misjudge short files.
 */
function encodingOf(bytes: Uint8Array): string {
  const marked = getBOMEncoding(bytes);
  if (marked === 'utf-16be' || bytes[0] === 0) return 'utf-16be';
  if (marked === 'utf-16le' || bytes[1] === 0) return 'utf-16le';
  return isUtf8(bytes) ? 'utf-8' : 'windows-1252';
}

/** A file's text, in the encodings that editors save. Node 20's own decoder would read Windows-1252 as Latin-1. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}
