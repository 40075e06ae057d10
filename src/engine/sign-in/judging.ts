import { siteOf } from '../../base/site.js';
import type { Exchange } from '../../browser/traffic.js';
import type { FailedForm } from '../../decide/failed-sign-in.js';
import { isReading } from '../../decide/request-parts.js';
import type { Execution } from '../execution.js';
import type { SignInPage } from './page.js';
import type { Look } from './reading.js';

/** Gathering what became of a form of a sign-in. */

/** A form that has been filled in, and of which the site has yet to show what it makes. */
export interface SentForm {
  since: number;
  page: SignInPage;
  hasPassword?: boolean;
  hasCode?: boolean;
  /** The owner has had the page, to solve its puzzle. */
  wasHandedOver?: boolean;
}

/** The requests that hold a secret in clear. */
export function carriersSince({ session }: Execution, since: number): Exchange[] {
  return session.traffic.since(since).filter(({ url, body }) => session.redactor.finds(`${url} ${body()}`));
}

/** Where the page has disguised the secret, any request that sends something may be the form. */
function requestsOf(execution: Execution, since: number): Exchange[] {
  const carriers = carriersSince(execution, since);
  const sending = execution.session.traffic.since(since).filter(({ method }) => !isReading(method));
  return carriers.length > 0 ? carriers : sending.filter(({ isBeacon }) => !isBeacon);
}

/** What goes over a socket is not seen, so with one open this is never sure. */
export function isUnsent(execution: Execution, { since }: SentForm): boolean {
  return requestsOf(execution, since).length === 0 && !execution.session.traffic.hasOpenSocket;
}

function extraOf({ page, hasPassword, hasCode, wasHandedOver }: SentForm, now: SignInPage): FailedForm['extra'] {
  if (hasPassword && hasCode) return 'code';
  return page.puzzle || now.puzzle || page.spare !== undefined || wasHandedOver ? 'puzzle' : undefined;
}

export function failedForm(execution: Execution, sent: SentForm, { page, complaint, marked }: Look): FailedForm {
  const { session } = execution;
  const own = requestsOf(execution, sent.since);
  const all = session.traffic.since(sent.since);
  const others = all.filter((one) => !own.includes(one) && !one.isBeacon && siteOf(one.url) === siteOf(page.origin));
  return {
    answers: own.map(({ status }) => status),
    pageStatus: all.findLast(({ isTop }) => isTop)?.status,
    otherStatuses: others.flatMap(({ status }) => status ?? []),
    complaint,
    labels: { username: sent.page.username?.label, password: sent.page.password?.label, extra: sent.page.spare },
    marked,
    extra: extraOf(sent, page),
  };
}
