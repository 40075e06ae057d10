import { originOf } from '../base/origin.js';
import { unique } from '../base/text.js';
import { isPartOfSite } from '../decide/operation.js';
import { signOfAsk } from '../decide/polls.js';
import type { Description } from '../definition/learnt.js';
import { isWrite, type Step, type StepOf } from '../definition/steps.js';
import { CONFIDENCE } from '../injected/strategies.js';
import { clickOn } from './clicking.js';
import { pageShows } from './conditions.js';
import { type Execution, textsOf } from './execution.js';
import { type Located, search } from './locate.js';
import { knownOf } from './locate-step.js';
import { isSpecific, note, noteHealed, recall } from './memory.js';
import { untilReady } from './readiness.js';
import { open } from './steps/navigate.js';
import { waitFor } from './waiting.js';

/** A click that only moves about, and whose element is gone, may try another way to the page that it was taught to reach. */

type Click = StepOf<'click'>;

const MOST_ASKS = 20;

/** On a record's page, a missing link may be that record's doing, and a way that was learnt could lead to another record. */
function isSameInEveryRun({ notes, loop }: Execution, step: Step): boolean {
  return !notes.isSpecific && !isSpecific(step) && loop.item === undefined && !isWrite(step);
}

function addressOf({ session, values }: Execution, { link, frame }: Located, label: string): string | undefined {
  // A link that writes is answered with a redirect.
  if (link !== session.tab.url || originOf(link) !== frame.origin) return undefined;
  const texts = textsOf(values).map(([, text]) => text);
  const address = link.slice(frame.origin.length);
  const isPlain = address.startsWith('/') && !address.startsWith('//') && session.redactor.clean(address) === address;
  return isPlain && isPartOfSite(link, label, texts) ? address : undefined;
}

/** Notes where a click led and what it asked of the server. */
export function noteWay(execution: Execution, step: Step, element: Located): void {
  const learnt = recall(execution, step);
  if (!learnt || !isSameInEveryRun(execution, step) || !execution.session.isAlive) return;
  const asked = execution.session.stepTraffic.filter(({ isBeacon }) => !isBeacon).map(signOfAsk);
  learnt.asks = unique([...(learnt.asks ?? []), ...asked]).slice(0, MOST_ASKS);
  learnt.leads_to = addressOf(execution, element, learnt.label);
  learnt.by_address = undefined;
}

/** It takes a next step that can tell the taught page, and nothing on this one that could be lost or sent unseen. */
export function canDetour(execution: Execution, step: Click): boolean {
  const { notes, session, options } = execution;
  const next = notes.nextStep;
  const canTell =
    next !== undefined && 'target' in next && next.target !== undefined && !next.optional && !next.when && !next.unless;
  const isPlain = step.writes === undefined && !step.optional && isSameInEveryRun(execution, step);
  return canTell && isPlain && !options.isTeaching && session.isAlive && recall(execution, step) !== undefined;
}

async function showsNext(execution: Execution): Promise<boolean> {
  const next = execution.notes.nextStep;
  if (!next || !('target' in next) || next.target === undefined) return false;
  if (next.do !== 'fill' && next.do !== 'click' && next.do !== 'submit') return pageShows(execution, next.target, '');
  const purpose = next.do === 'fill' ? 'field' : next.do;
  return !(await search(execution, next.target, purpose, { ...knownOf(execution, next), mayHeal: true })).missing;
}

async function byAddress(execution: Execution, step: Click, learnt: Description, address: string): Promise<boolean> {
  const status = await open(execution, new URL(execution.session.tab.url).origin + address, step);
  if (status >= 400 || !(await waitFor(execution, () => showsNext(execution), Boolean))) return false;
  execution.watch.typed.clear();
  noteHealed(execution, step, { was: learnt.label, now: address, confidence: CONFIDENCE.enhanced_detection });
  learnt.by_address = true;
  return true;
}

/** Some links write by a GET, so all that the click asks for is stopped, unless the taught one asked for the same. */
async function byGuess(execution: Execution, step: Click, { asks }: Description): Promise<boolean> {
  const { session, watch } = execution;
  if (!asks || session.traffic.hasOpenSocket || (await showsNext(execution))) return false;
  const guessing = { ...knownOf(execution, step), mayHeal: true, mayGuess: true };
  const [guess, other] = (await search(execution, step.target, 'click', guessing)).matches;
  if (!guess || other) return false;
  watch.taughtAsks = asks;
  const stopped = await watch
    .byItself('pressing', async () => {
      await clickOn(execution, guess, `The ${guess.summary}`, step);
      await untilReady(execution, step);
    })
    .finally(() => {
      watch.taughtAsks = undefined;
    });
  if (stopped.length > 0 || !(await waitFor(execution, () => showsNext(execution), Boolean))) return false;
  note(execution, step, guess);
  return true;
}

/** True if the taught page has been reached. */
export async function detour(execution: Execution, step: Click): Promise<boolean> {
  const learnt = recall(execution, step);
  if (!learnt) return false;
  const { leads_to: address } = learnt;
  const mayLeave = address !== undefined && execution.filled.length === 0;
  const hasArrived = await (mayLeave ? byAddress(execution, step, learnt, address) : byGuess(execution, step, learnt));
  execution.watch.hasDetoured ||= hasArrived;
  return hasArrived;
}
