import { WbtError } from '../base/errors.js';
import { isAlive } from '../base/processes.js';
import type { Db } from '../store/database.js';
import { senderOf } from '../store/workers/senders.js';
import { thisMachine } from './machine.js';

/** Twice as long as web servers commonly wait for the rest of a request. */
export const IN_TRANSIT_MINUTES = 10;

/** While a worker stands still, its system goes on sending what it was handed. So the site may yet get what it lacks now. */
export async function requireNothingInTransit(db: Db, runId: string): Promise<void> {
  const sender = await senderOf(db, runId);
  if (!sender || (sender.machine === thisMachine() && !isAlive(sender.pid))) return;
  throw new WbtError(
    'conflict',
    `The worker that had this run (process ${sender.pid} on ${sender.host}) is out of touch, and its write may still be on the way.`,
    `Wake that worker, or wait until it has been gone for ${IN_TRANSIT_MINUTES} minutes. Then look at the site again, and settle the run.`,
  );
}
