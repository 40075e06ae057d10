import type { WaitListener } from '../accounts/owner-help.js';
import type { ChangeSignal } from '../base/change-signal.js';
import type { Question } from '../requests/requests.js';
import type { Db } from '../store/database.js';
import type { Run } from '../store/runs.js';
import { recordProgress } from './ledger.js';
import type { RunServices } from './services.js';

/** How a run that has begun comes to wait for the owner. */

/** The dispatcher, or a worker's job. */
interface RunHolder {
  services: { db: Db };
  changed: ChangeSignal;
  noteHeld(id: string, isHeld: boolean): void;
}

/**
 * Shows a run as waiting while its page is held for the owner. A run that was ended meanwhile does not go on.
 * One that `signal` has cut short stays waiting, so that the next server takes it up as it does after a crash.
 */
export function waitListenerFor(holder: RunHolder, run: Run, signal?: AbortSignal): WaitListener {
  return {
    client: run.client,
    wbt: run.wbt,
    async waitsFor(request) {
      signal?.throwIfAborted();
      holder.noteHeld(run.id, request !== undefined);
      const change = { status: request ? 'waiting' : 'running', request_id: request?.id ?? null } as const;
      await recordProgress(holder.services.db, run, change, true);
      holder.changed.emit();
    },
    async waitsForSite(until) {
      holder.noteHeld(run.id, until !== undefined);
      await recordProgress(holder.services.db, run, { resumes_at: until ?? null });
      holder.changed.emit();
    },
  };
}

/** Has a run wait with no page held open for it. It is queued again once the question is answered. */
export async function awaitAnswer(
  { db: database, requests }: RunServices,
  run: Run,
  question: Question,
): Promise<void> {
  if (question.kind === 'secret') await requests.prepareForms();
  await database.transaction(async (db) => {
    const request = await requests.ask(question, db);
    await recordProgress(db, run, { status: 'waiting', request_id: request.id, holder: null }, true);
  });
}
