import { rmSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import type { Home } from '../base/home.js';

/** An empty file tells a stop from a crash, so that whoever was merely waiting does not start the server again. */

export function markStopped(home: Home): Promise<void> {
  return writeFile(home.stopFile, '', { mode: 0o600 });
}

export function unmarkStopped(home: Home): void {
  rmSync(home.stopFile, { force: true });
}

/** Differs from one stop to the next. It is 0 unless the server is stopped or stopping. */
export function lastStop(home: Home): number {
  return statSync(home.stopFile, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}
