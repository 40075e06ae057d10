import { confirmation } from '../../decide/page-signs.js';
import type { Verdict } from '../../decide/verdict.js';
import type { Execution } from '../../engine/execution.js';
import { StepFailure } from '../../engine/failure.js';
import { requireNotLedAway, whereabouts } from '../../engine/frames.js';
import { requestsOfStep } from '../../engine/gather-evidence.js';
import { runStep } from '../../engine/run-step.js';
import type { Write } from '../../engine/write.js';
import type { ActionStep } from './action-steps.js';

/** How long a page that has sent nothing is given to do so, when nothing says that it will. */
const SILENCE_MS = 800;

function hasLoadedPage({ session }: Execution): boolean {
  return session.stepTraffic.some(({ isTop, method }) => isTop && method === 'GET');
}

/** Sending a GET form or following a link is no write here, since nobody has said that it is one. */
function mayHaveWritten(execution: Execution): boolean {
  return requestsOfStep(execution).some(({ kind }) => kind === 'write' || kind === 'unclear');
}

/** Whether a click or key that could have been a write has shown itself to be none. */
function wasNoWrite(execution: Execution, { effect }: ActionStep, { verdict, evidence }: Write): boolean {
  if (effect === 'post' || !verdict || !evidence || mayHaveWritten(execution)) return false;
  if (effect === 'get' && hasLoadedPage(execution)) return true;
  const wasRefused = verdict.status === 'broken' || (verdict.status === 'validation_error' && verdict.written === 'no');
  return !wasRefused && confirmation(evidence, undefined, false) === undefined;
}

/** Where a click or key that wrote nothing has led. */
export async function arrival(execution: Execution, { effect }: ActionStep, { evidence }: Write): Promise<string> {
  const { stepTraffic } = execution.session;
  requireNotLedAway(execution);
  const page = stepTraffic.findLast(({ isTop }) => isTop);
  if (page && (page.status ?? 500) >= 400)
    throw new StepFailure('failed', `It led to ${page.url}, which could not be opened (${page.status ?? 'no reply'}).`);
  const isUnchanged = evidence?.newLines.length === 0 && evidence.url === evidence.urlBefore;
  if (effect === 'get' && stepTraffic.length === 0 && isUnchanged)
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
  const { session, host, watch, patienceMs, filled } = execution;
  const { mayHoldQueuedWrite } = session;
  let stopListening = (): void => undefined;
  const adjustPatience = (): void => {
    const quietMs = hasLoadedPage(execution) ? 0 : SILENCE_MS;
    execution.patienceMs = effect === 'post' || mayHaveWritten(execution) ? patienceMs : quietMs;
  };
  host.beforeWrite = async () => {
    const answer = await beforeWrite();
    adjustPatience();
    stopListening = session.changed.listen(adjustPatience);
    return answer;
  };
  try {
    const { write = { fields: [] } } = await runStep(execution, { ...step, writes: true });
    if (!wasNoWrite(execution, actionStep, write)) return { write, verdict: write.verdict };
    session.mayHoldQueuedWrite = mayHoldQueuedWrite;
    watch.noteAct(step, hasLoadedPage(execution) ? 'none' : 'pressing');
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
