import { TimedOut } from '../../base/deadline.js';
import { headline } from '../../base/errors.js';
import { originOf } from '../../base/origin.js';
import { waitUntilIdle } from '../../browser/idle.js';
import type { Step } from '../../definition/steps.js';
import { referencesIn, renderUrl } from '../../definition/template.js';
import type { Execution, Preparation } from '../execution.js';
import { StepFailure } from '../failure.js';
import { offOrigin, whereabouts } from '../frames.js';
import { untilReady } from '../readiness.js';
import { requireSignedIn } from '../waiting.js';

const NETWORK_ERRORS: [RegExp, string][] = [
  [/NAME_NOT_RESOLVED|NAME_RESOLUTION|ENOTFOUND/, 'no site has that name, or there is no network'],
  [/CONNECTION_REFUSED|ECONNREFUSED|UNREACH/, 'nothing answers at that address'],
  [/EACCES/, 'its name leads to an address that may not be used here'],
  [/CERT|SSL/, 'its certificate or encryption was not accepted'],
  [/INVALID_AUTH_CREDENTIALS/, 'it asks for HTTP authentication'],
  [/Download is starting/, 'it is a file to download, not a page'],
  [/Timeout|TIMED_?OUT/, 'it did not answer in time'],
];

function unreachable(url: string, error: unknown, cause = ''): StepFailure {
  const said = error instanceof TimedOut ? 'Timeout' : headline(error);
  const reason =
    NETWORK_ERRORS.find(([pattern]) => pattern.test(`${said} ${cause}`))?.[1] ?? /net::\w+/.exec(said)?.[0] ?? said;
  return new StepFailure('failed', `${url} could not be opened: ${reason}.`);
}

/** Loads an address in the current tab, and gives the HTTP status of the page that it ends on. For a step, that page is ready. */
export async function open(execution: Execution, url: string, step?: Step): Promise<number> {
  const { session, host } = execution;
  const origin = originOf(url);
  if (!origin) throw new StepFailure('broken', `${url} is not a web address.`);
  if (!(await host.mayAct(origin))) throw offOrigin(origin);
  session.activity.hasActed = true;
  session.unsettledSince = performance.now();
  session.passedOverSince = undefined;
  try {
    await session.tab.goto(url, session.rules.replyMs);
  } catch (error) {
    session.rules.signal?.throwIfAborted();
    // A page that sends the browser on by script cuts its own loading short.
    if (!/interrupted by another navigation/.test(headline(error)))
      throw unreachable(url, error, session.relay.failureFor(url));
  }
  await (step ? untilReady(execution, step) : waitUntilIdle(session, 'glance'));
  return session.stepTraffic.findLast(({ isTop }) => isTop)?.status ?? 200;
}

export const navigate: Preparation<'navigate'> = async (execution, step) => {
  const url = renderUrl(step.url, execution.values);
  if (url === undefined)
    throw new StepFailure('invalid_input', 'A value that stands in an address cannot be "." or "..".');
  return async () => {
    const status = await open(execution, execution.host.addressFor?.(url) ?? url, step.writes ? undefined : step);
    if (step.writes) return '';
    execution.filled = [];
    execution.watch.typed.clear();
    await requireSignedIn(execution);
    if (execution.session.challenge?.isTop)
      throw new StepFailure('failed', 'The site asks for a sign-in (HTTP 401).', { httpStatus: 401 });
    const place = await whereabouts(execution);
    if (status < 400) return `Opened ${place}.`;
    const isMissing = status === 404 || status === 410;
    if (isMissing && referencesIn(step.url).length > 0)
      throw new StepFailure('not_found', `The site has no page ${url} (HTTP ${status}).`);
    throw new StepFailure(isMissing ? 'broken' : 'failed', `The site answered HTTP ${status} with ${place}.`, {
      httpStatus: status,
    });
  };
};
