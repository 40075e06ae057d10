import { headline, isDiskFull, WbtError } from '../base/errors.js';
import { isAnswering } from '../store/database.js';
import { fullDiskError } from './full-disk.js';
import type { Services } from './operation.js';

/** Turns any error into one that a caller can be told. An internal error is logged, unless the caller has gone away. */
export async function toWbtError(
  services: Services,
  error: unknown,
  asked: { name: string; signal?: AbortSignal },
): Promise<WbtError> {
  if (error instanceof WbtError) return error;
  if (isDiskFull(error)) return fullDiskError(services);
  const { log, home, db, database } = services;
  if (!(await isAnswering(db))) {
    const next = 'Nothing is sent to a site without its record. When the database is back, repeat the same call.';
    return new WbtError('database_unavailable', `The database ${database.place} does not answer.`, next);
  }
  // A database error quotes its query's parameters after the first line, so only that line and the frames are kept.
  const frames = error instanceof Error ? error.stack?.split('\n').filter((line) => /^\s+at /.test(line)) : undefined;
  if (!asked.signal?.aborted)
    log.error({ operation: asked.name, error: headline(error), frames }, 'An operation failed.');
  return new WbtError('internal', `WBT itself failed: ${headline(error)}`, `${home.log} has the details.`);
}
