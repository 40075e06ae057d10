import { destination, type Logger, pino } from 'pino';

const HELD_BYTES = 1024 * 1024;

/** The log never throws, since error handlers use it. On a full disk it holds its lines back until there is room. */
export function openLog(path: string): Logger {
  const file = destination({ dest: path, sync: true, mode: 0o600, maxLength: HELD_BYTES }).on('error', () => undefined);
  return pino({ base: undefined, timestamp: pino.stdTimeFunctions.isoTime }, file);
}
