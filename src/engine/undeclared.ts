import { digest, unique } from '../base/text.js';
import type { Findings } from '../decide/lessons.js';
import { mayWrite } from '../decide/request-kind.js';
import { isReading } from '../decide/request-parts.js';
import { isLostWrite, kindShown } from '../decide/undeclared.js';
import { isWrite, type Step } from '../definition/steps.js';
import type { Execution } from './execution.js';
import { StepFailure } from './failure.js';
import { search } from './locate.js';
import { keyOfStep } from './memory.js';
import type { RequestWatch, WatchedRequest } from './request-watch.js';

/** What follows from a request that no step declared: a failure, a question to the teacher, or something learnt. */

const ACTING = ['click', 'press', 'fill', 'drag'];

export function requestsInWords(requests: readonly WatchedRequest[]): string {
  const named = requests.map(({ step, operation }) => `${operation.name}${step ? ` at step ${step.id}` : ''}`);
  return unique(named).slice(0, 3).join(', ');
}

/** Throws if a request was stopped that the steps cannot do without, or that the teacher must be asked about. */
export function requireNothingStopped({ watch, options, session }: Execution): void {
  const stopped = watch.newlyStopped();
  const { gate = 'reading' } = options;
  if (stopped.length === 0 || (gate !== 'teaching' && gate !== 'reading')) return;
  // Opening a message also marks it as read. What is then collected is right without that.
  const hasRead = session.stepTraffic.some(({ method, status }) => isReading(method) && status !== undefined);
  if (gate === 'reading' && hasRead && stopped.every(({ carried }) => carried.length === 0)) return;
  const message = `The page sent something to the site (${requestsInWords(stopped)}), which was stopped.`;
  throw new StepFailure('broken', message, { cause: 'sends_something', stepId: stopped[0]?.step?.id });
}

/** Throws if the site did not take what an earlier step saved by itself: the rest would do the chore in part. */
export function requireNothingLost({ watch }: Execution): void {
  const recorded = watch.requests.filter(({ fate }) => fate === 'recorded');
  const isLast = (one: WatchedRequest): boolean =>
    one === recorded.findLast(({ operation }) => operation.name === one.operation.name);
  const lost = recorded.filter((one) => isLast(one) && isLostWrite(one));
  if (lost.length > 0)
    throw new StepFailure('failed', `The site did not take what the page sent by itself (${requestsInWords(lost)}).`);
}

/** A socket's frame cannot be held back, so a dry run goes on only with a step that is known to send none. */
export async function requireHoldable(execution: Execution, step: Step): Promise<void> {
  const { session, options, memory } = execution;
  const isAtRisk = options.gate === 'holding' && session.traffic.hasOpenSocket && ACTING.includes(step.do);
  if (!isAtRisk || isWrite(step) || step.writes === false || memory?.patterns.quiet_steps?.includes(keyOfStep(step)))
    return;
  const [link] = step.do === 'click' ? (await search(execution, step.target, 'click')).matches : [];
  if (link && (await link.frame.call('effectOfClick', link.ref)) === 'harmless') return;
  const message = 'The page keeps a connection open over which this step could save, and that cannot be held back.';
  throw new StepFailure('broken', message, { cause: 'open_socket' });
}

/** What the steps have shown of the site's operations, given that they did the chore. */
export function findingsOf({ requests, stepsBesideSocket, idleWork }: RequestWatch, onlyReads: boolean): Findings {
  const write = requests.filter(({ fate, kind }) => fate === 'declared' && mayWrite(kind));
  const operations = requests.flatMap((watched): Findings['operations'] => {
    const { fate, kind, operation } = watched;
    if (fate === 'vouched') return kind === 'unclear' ? [[digest(operation.name), 'read']] : [];
    const canTell = fate !== 'declared' && (onlyReads || write.length > 0);
    const shown = canTell ? kindShown(watched, onlyReads ? undefined : write) : undefined;
    return shown ? [[digest(operation.name), shown]] : [];
  });
  const isQuiet = (step: Step): boolean =>
    !requests.some((watched) => watched.step === step && watched.request.channel === 'socket');
  // The last step may yet send, as a box does when it is left.
  return { operations, quietSteps: stepsBesideSocket.slice(0, -1).filter(isQuiet).map(keyOfStep), idleWork };
}
