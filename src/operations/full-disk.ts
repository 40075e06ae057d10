import { diskFull, freeBytes, requireRoom } from '../base/disk.js';
import type { WbtError } from '../base/errors.js';
import type { Reply, Services } from './operation.js';

/** What callers are told of a full disk. That no write goes without its record does not depend on any of it. */

const NEXT_TO_NOTHING = 64 * 1024;

export function requireRoomToAct({ home, database }: Services): void {
  if (!database.postgres) requireRoom(home.root);
}

export function fullDiskError({ home, database }: Services): WbtError {
  return diskFull(
    database.postgres ? `${home.root} or ${database.place}` : home.root,
    'What was asked may have been done in part.',
    'Free some space there. A repeated call with the same parameters or key then tells, and sends nothing twice.',
  );
}

/** A run whose end cannot be recorded would seem to be running for ever. */
export function requireRecordable({ home, database }: Services, { body }: Reply): void {
  const isRunning = 'run_id' in body && 'status' in body && body.status === 'running';
  if (!isRunning || database.postgres || freeBytes(home.root) > NEXT_TO_NOTHING) return;
  throw diskFull(
    home.root,
    `Run ${body.run_id} cannot be recorded, and may have written.`,
    'Do not send it again. Free some space there, and then ask for its status.',
  );
}
