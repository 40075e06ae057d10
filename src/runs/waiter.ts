import type { Waiter } from '../accounts/attendance.js';
import { StepFailure } from '../engine/failure.js';
import { type Run, updateRun } from '../store/runs.js';
import type { Dispatcher } from './dispatcher.js';

/** Shows a run as waiting while its page is held for the owner. One that was ended meanwhile does not go on. */
export function waiterFor(dispatcher: Dispatcher, { id, client, wbt }: Run): Waiter {
  return {
    client,
    wbt,
    async waitsFor(request) {
      dispatcher.noteHeld(id, request !== undefined);
      await dispatcher.services.db.transaction(async (db) => {
        if ((await dispatcher.get(id, db)).finished_at) throw new StepFailure('cancelled', 'It was cancelled.');
        await updateRun(db, id, { status: request ? 'waiting' : 'running', request_id: request?.id ?? null });
      });
      dispatcher.changed.emit();
    },
  };
}
