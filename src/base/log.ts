import { copyFileSync, renameSync, rmSync, statSync, truncateSync } from 'node:fs';
import { destination, type Logger, pino } from 'pino';

const HELD_BYTES = 1024 * 1024;
export const LOG_BYTES = 5 * 1024 * 1024;

/** The file is emptied and not renamed, since other workers and the server's own standard error hold it open. */
function rotateIfFull(path: string): void {
  const copy = `${path}.${process.pid}.tmp`;
  try {
    if (statSync(path).size < LOG_BYTES) return;
    copyFileSync(path, copy);
    renameSync(copy, `${path}.1`);
    truncateSync(path);
  } catch {
    rmSync(copy, { force: true });
  }
}

/** The log never throws, since error handlers use it. On a full disk it holds its lines back until there is room. */
export function openLog(path: string): Logger {
  const file = destination({ dest: path, sync: true, mode: 0o600, maxLength: HELD_BYTES }).on('error', () => undefined);
  const write = (line: string): void => {
    rotateIfFull(path);
    file.write(line);
  };
  return pino({ base: undefined, timestamp: pino.stdTimeFunctions.isoTime }, { write });
}
