import type { AccountSession } from '../accounts/account-session.js';
import { MOST_WAITS } from '../accounts/site-wait.js';
import { isBusyStatus } from '../decide/retry-after.js';
import { mainRequests, type SentRequest } from '../decide/transport.js';
import type { Definition } from '../definition/definition.js';
import type { Write } from '../engine/write.js';
import type { Outcome } from '../store/records.js';
import { canReadPageBack } from './page-read-back.js';
import { canBeSettled, settleByReadBack } from './read-back.js';
import type { RunRecorder } from './run-recorder.js';

/** Runs a WBT's steps again where they came to their end, but the site turned their write or a part of their list away. */

export interface Attempts {
  accountSession: AccountSession;
  definition: Definition;
  recorder: RunRecorder;
  /** The run's writes so far. One that is to be made again is taken out. */
  writes: Write[];
}

function busyRequestsOf({ evidence, verdict }: Write): SentRequest[] {
  const main = mainRequests(evidence?.requests ?? []);
  const isPlain = main.every(({ status, wasResent }) => isBusyStatus(status) && !wasResent);
  return isPlain && verdict?.status !== 'succeeded' ? main : [];
}

/** A 429 says that nothing was saved. A 503 can be a proxy's, after the site has saved, so the record is looked for first. */
async function isSafeToResend({ accountSession, definition, recorder }: Attempts, write: Write): Promise<boolean> {
  const requests = busyRequestsOf(write);
  // The owner's Chrome keeps its storage, from which a script may send the same by itself.
  if (accountSession.session.isOwn && !requests.every(({ isDocument }) => isDocument)) return false;
  if (write.verdict?.written === 'no') return true;
  if (!requests.every(({ status }) => status === 503) || !canBeSettled(definition, recorder.run)) return false;
  await accountSession.comeBackLater();
  const found = await settleByReadBack(accountSession, definition, recorder.run);
  return 'state' in found && found.state === 'absent';
}

export async function outlastingWaits(attempts: Attempts, runSteps: () => Promise<Outcome>): Promise<Outcome> {
  const { accountSession, definition, recorder, writes } = attempts;
  const { siteWait } = accountSession;
  for (let waits = 0; ; waits += 1) {
    const outcome = await accountSession.signedIn(runSteps);
    const write = writes.at(-1);
    // A list that is longer than the site's limit would be cut short each time, so it is begun again only once.
    if (outcome.complete === false && (await siteWait.explainsFailure()) && waits === 0 && !write) {
      await accountSession.comeBackLater();
      continue;
    }
    if (!write || outcome.step_id === undefined) return outcome;
    if (busyRequestsOf(write).length > 0 && (await siteWait.explainsFailure('form'))) {
      if (waits === MOST_WAITS) return write.verdict?.written === 'no' ? { ...outcome, status: 'failed' } : outcome;
      if (await isSafeToResend(attempts, write)) {
        await recorder.withdrawIntent(outcome.step_id);
        writes.pop();
        await accountSession.comeBackLater();
        continue;
      }
    }
    // A write in doubt is looked up next, which the site would turn away too.
    if (recorder.run.written === 'maybe' && (canBeSettled(definition, recorder.run) || canReadPageBack(write)))
      await siteWait.pass();
    return outcome;
  }
}
