import { AccountSession, type SessionOptions } from '../accounts/account-session.js';
import type { Execution } from '../engine/execution.js';
import { StepFailure } from '../engine/failure.js';
import type { Account } from '../store/accounts.js';
import type { Requester } from './permission.js';
import { uploadsOf } from './uploads.js';

/** A live session waits only briefly for an element: a person is waiting, and a mistyped label is the usual cause. */
const PATIENCE_MS = 4000;

/** A session that a caller steers call by call, within origins that can grow. */
export function openLiveSession(
  { services, caller }: Pick<Requester, 'services' | 'caller'>,
  account: Account | undefined,
  origins: () => readonly string[],
  wantsWindow: boolean,
  extra: Pick<SessionOptions, 'livePage' | 'waitListener' | 'signal' | 'borrow' | 'locale'> = {},
): Promise<AccountSession> {
  return AccountSession.begin(services, {
    account,
    bounds: services.sites.bounds(origins),
    uploadPath: uploadsOf(services, caller.isOwner),
    wantsWindow,
    ...extra,
    patienceMs: Math.min(PATIENCE_MS, services.settings().step_seconds * 1000),
  });
}

interface Opened {
  accountSession: AccountSession;
  execution: Execution;
}

/** Holds a live session from one call to the next, with whatever `Extra` belongs to that session alone. */
export abstract class LiveBrowser<Extra = unknown> {
  protected open?: Opened & Extra;

  get accountSession(): AccountSession {
    return this.opened().accountSession;
  }

  get execution(): Execution {
    return this.opened().execution;
  }

  get isOpen(): boolean {
    return this.open?.accountSession.session.isAlive ?? false;
  }

  protected opened(): Opened & Extra {
    if (!this.open) throw new StepFailure('failed', 'The browser was closed.');
    return this.open;
  }
}
