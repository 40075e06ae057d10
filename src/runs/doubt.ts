import type { AccountSession } from '../accounts/account-session.js';
import { afterReadBack } from '../decide/verdict-table.js';
import type { Definition } from '../definition/definition.js';
import { asFailure } from '../engine/failure.js';
import type { Write } from '../engine/write.js';
import type { Outcome } from '../store/records.js';
import { canReadPageBack, pageShowsRecord } from './page-read-back.js';
import { canBeSettled, lastWriteOf, settleByReadBack } from './read-back.js';
import type { RunRecorder } from './run-recorder.js';

/** Looks a run's last write up on the site, where its page did not show how it ended. */

export interface Doubt {
  definition: Definition;
  recorder: RunRecorder;
  /** Absent when the run broke off while the write was out. */
  write?: Write;
  /** Opens a new session, since the run's own may be stuck or dead. */
  openSession(): Promise<AccountSession>;
}

/** The server answered with a 2xx or 3xx, and only the page says "no". */
function wasTakenAndRefused({ verdict }: Write = { fields: [] }): boolean {
  return verdict?.written === 'no' && verdict.readings?.transport === 'accepted';
}

async function byVerifySteps(doubt: Doubt, accountSession: AccountSession, outcome: Outcome): Promise<Outcome> {
  const { definition, recorder, write } = doubt;
  const settled = await settleByReadBack(accountSession, definition, recorder.run);
  if ('status' in settled) {
    const data = settled.data ? { ...outcome.data, ...settled.data } : outcome.data;
    return { ...settled, message: `${settled.message} Before that: ${outcome.message}`, data };
  }
  if (wasTakenAndRefused(write)) return outcome;
  const { readings, ...ending } = write?.verdict ?? {};
  const { status } =
    readings && 'status' in ending ? afterReadBack(ending, readings.transport, settled.state) : outcome;
  return { ...outcome, status, message: `${outcome.message} ${settled.why}` };
}

async function byItsPage(write: Write, accountSession: AccountSession, outcome: Outcome): Promise<Outcome> {
  if (!(await pageShowsRecord(accountSession, write).catch(() => false))) return outcome;
  const message = `The page shows the record when it is loaded again, and did not before. Before that: ${outcome.message}`;
  return { status: 'succeeded', verified: 'read_back', message, data: outcome.data };
}

export async function resolveDoubt(doubt: Doubt, outcome: Outcome): Promise<Outcome> {
  const { definition, recorder, write } = doubt;
  const last = lastWriteOf(definition, recorder.run);
  if (recorder.signal.aborted || !last || (last.written !== 'maybe' && !wasTakenAndRefused(write))) return outcome;
  const hasVerify = canBeSettled(definition, recorder.run);
  if (!hasVerify && !(write && canReadPageBack(write))) return outcome;
  let accountSession: AccountSession | undefined;
  try {
    accountSession = await doubt.openSession();
    const found = await (hasVerify || !write
      ? byVerifySteps(doubt, accountSession, outcome)
      : byItsPage(write, accountSession, outcome));
    if (found.status === 'succeeded') await recorder.recordVerdict(last.step_id, 'yes');
    return found;
  } catch (error) {
    return { ...outcome, message: `${outcome.message} It could not be read back: ${asFailure(error).message}` };
  } finally {
    await accountSession?.end(false);
  }
}
