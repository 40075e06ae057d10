import { Presence, type Purpose } from '../accounts/presence.js';
import type { Execution } from '../engine/execution.js';
import { StepFailure } from '../engine/failure.js';
import { uploadsOf } from '../runs/admission.js';
import type { Account } from '../store/accounts.js';
import type { Applicant } from './permission.js';

/** A person is waiting, and a mistyped label is the usual cause. */
const PATIENCE_MS = 4000;

/** A visit that a caller steers call by call, within origins that can grow. */
export function visitLive(
  { services, caller }: Pick<Applicant, 'services' | 'caller'>,
  account: Account | undefined,
  origins: () => readonly string[],
  wantsWindow: boolean,
  extra: Pick<Purpose, 'sight' | 'waiter' | 'signal' | 'borrow'> = {},
): Promise<Presence> {
  return Presence.begin(services, {
    account,
    bounds: services.sites.bounds(origins),
    uploadPath: uploadsOf(services, caller.isOwner),
    wantsWindow,
    ...extra,
    patienceMs: Math.min(PATIENCE_MS, services.settings().step_seconds * 1000),
  });
}

interface Opened {
  presence: Presence;
  execution: Execution;
}

/** Holds a live visit from one call to the next, with whatever `Extra` belongs to that visit alone. */
export abstract class LiveBrowser<Extra = unknown> {
  protected open?: Opened & Extra;

  get presence(): Presence {
    return this.opened().presence;
  }

  get execution(): Execution {
    return this.opened().execution;
  }

  get isOpen(): boolean {
    return this.open?.presence.visit.isAlive ?? false;
  }

  protected opened(): Opened & Extra {
    if (!this.open) throw new StepFailure('failed', 'The browser was closed.');
    return this.open;
  }
}
