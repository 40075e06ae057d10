import { HORIZONS } from '../base/time-limits.js';
import { Gone } from '../browser/cdp.js';
import { busyFor, nextChange } from '../browser/idle.js';
import { SignedOut, StepFailure, WallShown } from './failure.js';
import type { PageContext } from './page-context.js';

/**
 * Looks again whenever the page changes, until `isDone` or the page has been idle for `patienceMs`.
 * Returns what it saw last either way.
 */
export async function waitFor<T>(
  context: PageContext,
  look: () => Promise<T>,
  isDone: (value: T) => boolean | Promise<boolean>,
  patienceMs = context.patienceMs,
): Promise<T> {
  const { session } = context;
  const limit = session.deadline(patienceMs + session.rules.replyMs);
  let remainingMs = patienceMs;
  for (;;) {
    const startedAt = performance.now();
    const isLast = remainingMs <= 0 || limit.expired;
    try {
      const value = await look();
      if ((await isDone(value)) || isLast) return value;
    } catch (error) {
      // A redirect through another origin passes by itself.
      const mayPass = error instanceof Gone || (error instanceof StepFailure && error.details.origin !== undefined);
      if (!mayPass || isLast) throw error;
    }
    requireUndisturbed(context);
    await requireSignedIn(context);
    await nextChange(session);
    const isBusy = busyFor(session, { since: 0, horizon: HORIZONS.act }) > 0;
    if (!isBusy) remainingMs -= performance.now() - startedAt;
  }
}

async function showsWall({ session, host }: PageContext, isSuspicious: boolean): Promise<boolean> {
  const { main } = session.tab;
  if (!host.handOver || !(await main.call('wall'))) return false;
  // Whoever is given a wall may press its buttons, so a write's own button must not be among them.
  return isSuspicious || !(await main.call('hasButtonAmong', host.writeButtons?.() ?? []));
}

/** Throws if the site has put a sign-in or a puzzle in the way. */
export async function requireSignedIn(context: PageContext, isSuspicious = false): Promise<void> {
  try {
    if (await context.host.isSignedOut?.(isSuspicious)) throw new SignedOut();
    if (await showsWall(context, isSuspicious)) throw new WallShown();
  } catch (error) {
    if (!(error instanceof Gone)) throw error;
  }
}

export function requireUndisturbed({ session }: PageContext): void {
  if (session.disturbance) throw new StepFailure('failed', session.disturbance);
}
