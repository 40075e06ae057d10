import { notifyDesktop } from '../base/desktop-notification.js';
import type { Settings } from '../base/settings.js';
import type { RequestKind } from '../store/records.js';
import type { OwnerRequest } from '../store/requests.js';
import type { Requests } from './requests.js';

const GATHER_MS = 300;
const QUIET_MS = 5000;

const NEEDS: Record<RequestKind, string> = {
  access: 'to know who may connect',
  approval: 'your approval for a run',
  change: 'your approval for a change',
  chrome: 'your Chrome',
  code: 'a sign-in code',
  grant: 'leave to use your account',
  origin: 'leave to visit a site',
  publish: 'your approval for a new tool',
  resend: 'to know whether this was sent already',
  restore: 'to know what was sent after the backup',
  secret: 'a password',
  site_tool: "your approval for a site's tool",
  takeover: 'you to take over a page',
};

/** A locked screen shows notifications too, so they hold names, and never a request's message or parameters. */
function announce([first, ...others]: OwnerRequest[]): Promise<void> | undefined {
  if (!first) return undefined;
  if (others.length > 0) return notifyDesktop(`WBT has ${others.length + 1} new requests`, 'Run: wbt open');
  const { wbt, account, origins } = first.subject;
  const lines = [wbt ?? account ?? origins?.[0], `Run: wbt open ${first.id}`];
  return notifyDesktop(`WBT needs ${NEEDS[first.kind]}`, lines.filter(Boolean).join('\n'));
}

/** Tells the desktop of new requests. Requests close together share one notification. Returns the function that stops it. */
export function notifyOfRequests(
  requests: Requests,
  settings: () => Settings,
  onFailure: (error: unknown) => void,
): () => void {
  const startedAt = new Date();
  let known = new Set<string>();
  let quietUntil = 0;
  let timer: NodeJS.Timeout | undefined;

  async function look(): Promise<void> {
    timer = undefined;
    const pending = await requests.pending();
    const fresh = pending.filter(({ id, created_at }) => created_at >= startedAt && !known.has(id));
    known = new Set(pending.map(({ id }) => id));
    if (fresh.length === 0 || settings().notifications === 'off') return;
    quietUntil = Date.now() + QUIET_MS;
    await announce(fresh);
  }

  const stopListening = requests.changed.listen(() => {
    timer ??= setTimeout(() => look().catch(onFailure), Math.max(GATHER_MS, quietUntil - Date.now())).unref();
  });
  return () => {
    stopListening();
    clearTimeout(timer);
  };
}
