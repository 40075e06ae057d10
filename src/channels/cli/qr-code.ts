import { renderUnicodeCompact } from 'uqr';
import { wantsJson } from './output.js';

const WHITE_ON_BLACK = '\u001b[97;40m';
const PLAIN = '\u001b[0m';

/** The characters draw the light squares, so a terminal is told to make them white, whatever its theme. */
export function printQrCode(text: string): void {
  if (wantsJson) return;
  const lines = renderUnicodeCompact(text, { border: 3 }).split('\n');
  const painted = lines.map((line) => (process.stdout.isTTY ? `${WHITE_ON_BLACK}${line}${PLAIN}` : line));
  console.log(`\n${painted.map((line) => `  ${line}`).join('\n')}`);
}
