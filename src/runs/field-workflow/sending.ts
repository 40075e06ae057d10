import type { Session } from '../../browser/session.js';
import { isReading } from '../../browser/traffic.js';
import type { SentRequest } from '../../decide/http-status.js';
import type { Verdict } from '../../decide/verdict.js';
import { confirmation } from '../../decide/write-signs.js';
import type { Execution } from '../../engine/execution.js';
import { StepFailure } from '../../engine/failure.js';
import { requireNotLedAway, whereabouts } from '../../engine/frames.js';
import { runStep } from '../../engine/run-step.js';
import { sentRequests } from '../../engine/sent-requests.js';
import type { Write } from '../../engine/write.js';
import type { ActionStep } from './action-steps.js';

/** How long a page that has sent nothing is given to do so, when nothing says that it will. */
const SILENCE_MS = 800;

/** A tab's traffic from the moment when this was made. */
export class TrafficSince {
  private readonly since = performance.now();
  private readonly pageUrl: string;
  private readonly values: string[];
  private readonly session: Session;

  constructor({ session, filled }: Execution, typed: readonly string[] = []) {
    const held = filled.flatMap(({ held }) => (typeof held?.value === 'string' ? [held.value] : []));
    this.session = session;
    this.pageUrl = session.tab.url;
    this.values = [...held, ...typed].filter(Boolean);
  }

  get hasLoadedPage(): boolean {
    return this.session.traffic.since(this.since).some(({ isTop, method }) => isTop && isReading(method));
  }

  /** What the next page sends as it loads is its own affair, unless that is a form. */
  get writingRequests(): SentRequest[] {
    const exchanges = this.session.traffic.since(this.since);
    const leftAt = exchanges.findIndex(({ isTop, method }) => isTop && isReading(method));
    const own = exchanges.filter(({ isTop }, index) => leftAt < 0 || index < leftAt || isTop);
    const writing = own.filter(({ method }) => !isReading(method));
    return sentRequests(writing, this.pageUrl, this.values);
  }

  get mayHaveWritten(): boolean {
    return this.writingRequests.length > 0 || this.session.traffic.socketUsedAt >= this.since;
  }
}

/** Whether a click or key that could have been a write has shown itself to be none. */
function wasNoWrite({ effect }: ActionStep, { verdict, evidence }: Write, traffic: TrafficSince): boolean {
  if (effect === 'post' || !verdict || !evidence || traffic.mayHaveWritten) return false;
  if (effect === 'get' && traffic.hasLoadedPage) return true;
  const wasRefused = verdict.status === 'broken' || (verdict.status === 'validation_error' && evidence.wasSilent);
  return !wasRefused && confirmation(evidence, undefined) === undefined;
}

/** Where a click or key that wrote nothing has led. */
export async function arrival(execution: Execution, { effect }: ActionStep, { evidence }: Write): Promise<string> {
  const { session } = execution;
  requireNotLedAway(execution);
  const page = session.stepTraffic.findLast(({ isTop }) => isTop);
  if (page && (page.status ?? 500) >= 400)
    throw new StepFailure('failed', `It led to ${page.url}, which could not be opened (${page.status ?? 'no reply'}).`);
  if (effect === 'get' && evidence?.wasSilent && evidence.newLines.length === 0 && evidence.url === evidence.urlBefore)
    throw new StepFailure(
      'broken',
      'The form was not sent: no request left the browser, and the page shows nothing new.',
    );
  return `Nothing was written. Now at ${await whereabouts(execution)}.`;
}

/**
 * Takes the engine's write path, since the intent has to be on disk before it is known whether the page will write.
 * There is no verdict when it turns out that it did not.
 */
export async function send(
  execution: Execution,
  actionStep: ActionStep,
  beforeWrite: () => Promise<'send' | 'hold'>,
): Promise<{ write: Write; verdict?: Verdict }> {
  const { step, effect } = actionStep;
  const { session, host, patienceMs, filled } = execution;
  let traffic = new TrafficSince(execution);
  let stopListening = (): void => undefined;
  const adjustPatience = (): void => {
    const quietMs = traffic.hasLoadedPage ? 0 : SILENCE_MS;
    execution.patienceMs = effect === 'post' || traffic.mayHaveWritten ? patienceMs : quietMs;
  };
  host.beforeWrite = async () => {
    const answer = await beforeWrite();
    traffic = new TrafficSince(execution);
    adjustPatience();
    stopListening = session.changed.listen(adjustPatience);
    return answer;
  };
  try {
    const { write = { fields: [] } } = await runStep(execution, { ...step, writes: true });
    if (!wasNoWrite(actionStep, write, traffic)) return { write, verdict: write.verdict };
    // The fields are still to be sent, but for the one whose text a key has handed over to the page.
    if (!write.evidence?.isNewDocument && effect !== 'get')
      execution.filled = step.do === 'press' ? filled.slice(0, -1) : filled;
    return { write };
  } finally {
    stopListening();
    host.beforeWrite = async () => 'hold';
    execution.patienceMs = patienceMs;
  }
}
