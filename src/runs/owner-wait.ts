import type { NeedsSecret } from '../accounts/accounts.js';
import type { Waiter } from '../accounts/owner-help.js';
import { secretQuestion } from '../accounts/secret-request.js';
import type { ChangeSignal } from '../base/change-signal.js';
import type { Question } from '../requests/requests.js';
import type { Db } from '../store/database.js';
import type { Run } from '../store/runs.js';
import { recordProgress } from './ledger.js';
import type { RunServices } from './services.js';

/** How a run that has begun comes to wait for the owner. */

interface Stage {
  services: { db: Db };
  changed: ChangeSignal;
  noteHeld(id: string, isHeld: boolean): void;
}

/** Shows a run as waiting while its page is held for the owner. One that was ended meanwhile does not go on. */
export function waiterFor(stage: Stage, run: Run): Waiter {
  return {
    client: run.client,
    wbt: run.wbt,
    async waitsFor(request) {
      stage.noteHeld(run.id, request !== undefined);
      const change = { status: request ? 'waiting' : 'running', request_id: request?.id ?? null } as const;
      await recordProgress(stage.services.db, run, change, true);
      stage.changed.emit();
    },
  };
}

export function questionOf(run: Run, { account, message, extra }: NeedsSecret): Question {
  return secretQuestion(account, run.client, message, extra);
}

/** Its page is closed meanwhile, and it is queued again when the secret is there. */
export async function awaitSecret(
  { db: database, requests }: RunServices,
  run: Run,
  question: Question,
): Promise<void> {
  await requests.prepareForms();
  await database.transaction(async (db) => {
    const request = await requests.ask(question, db);
    await recordProgress(db, run, { status: 'waiting', request_id: request.id, holder: null }, true);
  });
}
