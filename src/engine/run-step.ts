import { originOf } from '../base/origin.js';
import { quote } from '../base/text.js';
import { WAITS } from '../base/time-limits.js';
import { Gone } from '../browser/cdp.js';
import type { StepActivity } from '../browser/rules.js';
import type { Act } from '../decide/request-kind.js';
import { valueAsText, valueNamed } from '../definition/inputs.js';
import { isWrite, type Step } from '../definition/steps.js';
import { asLiteral, referencesIn } from '../definition/template.js';
import { passPuzzle } from './captcha.js';
import { isCalledFor } from './conditions.js';
import { type Action, type Execution, type Preparation, textsOf } from './execution.js';
import { asFailure, isPageFailure, SignedOut, StepFailure } from './failure.js';
import { offOrigin } from './frames.js';
import { returnToList } from './lists/return-to-list.js';
import { seekRow } from './lists/seek-row.js';
import { isSpecific } from './memory.js';
import { canGoAhead, outstandingSince, untilReady } from './readiness.js';
import { masked, requireUnmasked, unsealFor } from './secrets.js';
import { call, callWrites } from './steps/call.js';
import { check } from './steps/check.js';
import { click, hover } from './steps/click.js';
import { collect } from './steps/collect.js';
import { download } from './steps/download.js';
import { drag } from './steps/drag.js';
import { each } from './steps/each.js';
import { fill } from './steps/fill.js';
import { navigate } from './steps/navigate.js';
import { press } from './steps/press.js';
import { stop } from './steps/stop.js';
import { submit } from './steps/submit.js';
import { wait } from './steps/wait.js';
import { requireHoldable, requireNothingStopped } from './undeclared.js';
import { requireSignedIn, requireUndisturbed } from './waiting.js';
import { type Write, write } from './write.js';

export interface StepReport {
  seen: string;
  isSkipped?: boolean;
  write?: Write;
}

const STEPS: { [Kind in Step['do']]: Preparation<Kind> } = {
  navigate,
  click,
  hover,
  drag,
  each: async (execution, step) => () => each(execution, step, runStep),
  press,
  wait,
  fill,
  submit,
  collect,
  download,
  check,
  call,
  stop,
  // Whoever runs the steps goes on with the branch, or with the other WBT.
  if: async () => async () => 'Its condition holds.',
  use: async () => async () => 'It is the turn of the other WBT.',
};

const MOVES = ['navigate', 'click', 'hover', 'press', 'fill', 'submit', 'drag', 'call'];
/** What each step does to the page. A `fill` says that itself, once it knows its field. */
const ACTS: Partial<Record<Step['do'], Act>> = {
  navigate: 'none',
  click: 'pressing',
  press: 'pressing',
  drag: 'pressing',
  download: 'pressing',
  call: 'none',
};
const REDRAWS = 3;

function prepare(execution: Execution, step: Step): Promise<Action> {
  return (STEPS[step.do] as Preparation<Step['do']>)(execution, step);
}

async function interference({ host }: Execution, step: Step, activity: StepActivity): Promise<StepFailure | undefined> {
  // Advertisements load and post in frames of their own. They are stopped too, but are not the step's doing.
  const isOwn = await Promise.all(activity.blocked.map(({ isTop, url }) => isTop || host.mayAct(originOf(url) ?? '')));
  const blocked = activity.blocked.filter((_request, index) => isOwn[index]);
  if (blocked.some(({ why }) => why === 'post'))
    return new StepFailure('broken', 'This step tried to post a form, and was stopped.', { cause: 'posts_form' });
  const [refused] = blocked;
  if (refused) return offOrigin(originOf(refused.url) ?? refused.url);
  const [dialog] = activity.dialogs;
  if (!dialog || step.dialog) return undefined;
  return new StepFailure('broken', `The page opened the dialog ${quote(dialog.message)}.`, {
    cause: 'unanswered_dialog',
  });
}

/** What earlier steps have left running is still their doing, and may turn out to be something that they may not do. */
async function catchUp(execution: Execution, step: Step): Promise<void> {
  const { session } = execution;
  if (outstandingSince(execution, step) === undefined || canGoAhead(execution, step)) return;
  const activity = session.beginActivity(false);
  await untilReady(execution, step);
  const stopped =
    execution.filled.length > 0 && (await interference(execution, { ...step, dialog: undefined }, activity));
  if (stopped)
    throw Object.assign(stopped, { details: { ...stopped.details, stepId: execution.filled.at(-1)?.step.id } });
}

async function runPlain(execution: Execution, step: Step): Promise<StepReport> {
  const activity = execution.session.beginActivity(step.writes === false, step.dialog);
  const perform = (act: Action): Promise<string> => {
    const does = ACTS[step.do];
    if (does) execution.watch.noteAct(step, does);
    return act();
  };
  const [outcome] = await Promise.allSettled([prepare(execution, step).then(perform)]);
  activity.mayPost = false;
  const stopped = await interference(execution, step, activity);
  const isSignedOut = outcome.status === 'rejected' && outcome.reason instanceof SignedOut;
  if (stopped && !isSignedOut) throw stopped;
  if (!isSignedOut) requireNothingStopped(execution);
  if (outcome.status === 'rejected') throw outcome.reason;
  return { seen: outcome.value };
}

async function runOnce(execution: Execution, step: Step): Promise<StepReport> {
  const { watch, options, host, memory, values } = execution;
  watch.rules = {
    gate: options.gate ?? 'reading',
    host,
    patterns: memory?.patterns ?? {},
    parameters: textsOf(values),
    healed: memory?.healed,
  };
  await passPuzzle(execution, step);
  await requireHoldable(execution, step);
  execution.notes.call = undefined;
  if (!isWrite(step) && !(await callWrites(execution, step))) return runPlain(execution, step);
  execution.session.beginActivity(false);
  const done = await write(execution, step, () => prepare(execution, step));
  return { seen: done.verdict?.message ?? 'Everything is ready to be sent, and nothing was.', write: done };
}

/** An element that was redrawn under our hands is looked for again, unless a click or key has already gone out. */
async function runThroughRedraws(execution: Execution, step: Step): Promise<StepReport> {
  for (let attempt = 1; ; attempt += 1) {
    try {
      return await runOnce(execution, step);
    } catch (error) {
      const isRepeatable = step.do === 'fill' || (step.do !== 'each' && !execution.session.activity.hasActed);
      if (!(error instanceof Gone) || !isRepeatable || attempt === REDRAWS) throw error;
    }
  }
}

function foundNothing({ collected }: Execution, step: Step): boolean {
  return step.do === 'collect' && valueAsText(collected[step.name] ?? '') === '';
}

/** A lost login need not change the address or show a form: a step may merely fail, or find a list empty. */
async function runSuspecting(execution: Execution, step: Step): Promise<StepReport> {
  const report = await runThroughRedraws(execution, step).catch(async (error) => {
    const [look] = await Promise.allSettled([isPageFailure(error) && requireSignedIn(execution, true)]);
    throw look.status === 'rejected' && look.reason instanceof SignedOut ? look.reason : error;
  });
  if (foundNothing(execution, step)) await requireSignedIn(execution, true);
  return report;
}

async function runOptional(execution: Execution, step: Step): Promise<StepReport> {
  const { patienceMs } = execution;
  execution.patienceMs = isWrite(step) ? patienceMs : Math.min(patienceMs, WAITS.optionalTarget);
  try {
    return await runThroughRedraws(execution, step);
  } catch (error) {
    if (!(error instanceof StepFailure) || !error.details.nearest) throw error;
    return { seen: `Skipped, as it is optional. ${error.seen}`, isSkipped: true };
  } finally {
    execution.patienceMs = patienceMs;
  }
}

function lacksValue({ values }: Execution, step: Step): boolean {
  const needed = step.do === 'check' ? referencesIn([step.equals, step.contains]) : [];
  return needed.some(({ name }) => valueNamed(values, name) === undefined);
}

/** A write is never made again, so it ends the route. After paging, the route starts at the address that was reached. */
function routeAfter({ route, session }: Execution, step: Step, write: Write | undefined): Step[] {
  if (step.do === 'navigate' && !step.writes) return [step];
  if (write || isWrite(step)) return [];
  if (route.isLeft) return [{ do: 'navigate', id: step.id, url: asLiteral(session.isAlive ? session.tab.url : '') }];
  return route.steps.length > 0 ? [...route.steps, step] : [];
}

function noteRoute(execution: Execution, step: Step, { write }: StepReport, startedAt: number): void {
  if (!MOVES.includes(step.do) || execution.loop.line) return;
  execution.route = { steps: routeAfter(execution, step, write), arrivedAt: startedAt, isLeft: false };
}

/** A record that is on another page of its list must not pass for one that has to be made. */
async function seekRowsOfCondition(execution: Execution, { id, when, unless }: Step): Promise<void> {
  for (const target of [when?.target, unless?.target])
    if (target) await seekRow(execution, { do: 'check', id, target }, runStep);
}

/** In the owner's Chrome, what a step has seen may be their doing or another person's page. */
async function requireOwnPage(execution: Execution): Promise<void> {
  requireUndisturbed(execution);
  await execution.host.requireSamePerson?.();
}

/** Runs one step. Whatever goes wrong is a `StepFailure`, and means that the step wrote nothing. */
export async function runStep(execution: Execution, step: Step): Promise<StepReport> {
  const { session } = execution;
  try {
    session.rules.signal?.throwIfAborted();
    requireUndisturbed(execution);
    await execution.host.awaitSite?.(step.do !== 'navigate');
    await unsealFor(execution, step);
    if (lacksValue(execution, step)) return { seen: 'Skipped: its optional input was left out.', isSkipped: true };
    await catchUp(execution, step);
    if (step.do === 'if') await seekRowsOfCondition(execution, step);
    if (!(await isCalledFor(execution, step)))
      return { seen: 'Skipped: its condition does not hold.', isSkipped: true };
    requireUnmasked(execution, step);
    const startedAt = performance.now();
    if (step.do === 'collect' && execution.route.isLeft) await returnToList(execution, execution.route.steps, runStep);
    await seekRow(execution, step, runStep);
    const report = await (step.optional ? runOptional : runSuspecting)(execution, step);
    if (!report.write) await requireOwnPage(execution);
    noteRoute(execution, step, report, startedAt);
    execution.notes.lastDone = step.do;
    execution.notes.isSpecific ||= isSpecific(step);
    const seen = [...(execution.loop.item === undefined ? execution.notes.asides.splice(0) : []), report.seen].join(
      ' ',
    );
    return await masked(execution, { ...report, seen });
  } catch (error) {
    const [look] = await Promise.allSettled([
      (isPageFailure(error) || session.disturbance) && requireOwnPage(execution),
    ]);
    const failure = look.status === 'rejected' && look.reason instanceof StepFailure ? look.reason : asFailure(error);
    const { message, seen, details } = failure;
    const told = await masked(execution, { message, seen, details });
    Object.assign(failure, { message: told.message, seen: told.seen });
    Object.assign(details, told.details);
    throw failure;
  }
}
