import { originOf } from '../base/origin.js';
import type { Session } from '../browser/session.js';
import type { Execution } from '../engine/execution.js';
import { readSignInPage, signInShownBy } from '../engine/sign-in/page.js';
import type { Account } from '../store/accounts.js';

/** What a page shows of a lost login. `entrance` is a mere offer to sign in; `hint` is short of proof. */
export type SignOfLoss = 'form' | 'entrance' | 'hint';

/** The addresses whose last answer was "401 Unauthorized" since the page was loaded. A renewed token puts one right. */
export function unauthorized(session: Session): string[] {
  const all = session.traffic.since(0);
  const ofPage = all.slice(
    Math.max(
      0,
      all.findLastIndex(({ isTop }) => isTop),
    ),
  );
  const statuses = new Map(ofPage.map(({ url, status }) => [url.split('?')[0] ?? '', status]));
  return [...statuses].flatMap(([url, status]) => (status === 401 ? [url] : []));
}

/** Single sign-on hands the browser on with a form that posts itself, which a step is not allowed to. */
function wasHandOverStopped(session: Session, providers: readonly string[]): boolean {
  const isAtProvider = (url: string): boolean => providers.includes(originOf(url) ?? '');
  return session.activity.blocked.some(
    ({ why, url, isTop }) => why === 'post' && isTop && (isAtProvider(url) || isAtProvider(session.tab.url)),
  );
}

/**
 * Hints are looked for only where `isSuspicious`: a step has failed or found nothing.
 * `habitual` are addresses that answer 401 even to someone who is signed in.
 */
export async function signOfLoss(
  execution: Execution,
  account: Account,
  isSuspicious: boolean,
  habitual: ReadonlySet<string>,
): Promise<SignOfLoss | undefined> {
  const { session, host } = execution;
  const areUsed = await Promise.all(account.origins.map((origin) => host.mayAct(origin)));
  const providers = account.origins.filter((_origin, index) => !areUsed[index]);
  if (wasHandOverStopped(session, providers)) return 'form';
  const page = await readSignInPage(execution, (origin) => providers.includes(origin));
  const isAway = providers.includes(page.origin);
  const isAsking = Boolean(page.password || page.username || page.code || page.approval || page.onward);
  if (isAway && isAsking) return 'form';
  const shown = signInShownBy(execution, page, account.form_url ?? undefined);
  if (shown === 'form' || !isSuspicious) return shown;
  if (isAway || (page.isQuestion && (page.code?.isNamed || (page.isOnTheWayIn && isAsking)))) return 'form';
  const isRefused = unauthorized(session).some((url) => !habitual.has(url));
  return shown ?? (page.saysExpired || isRefused ? 'hint' : undefined);
}
