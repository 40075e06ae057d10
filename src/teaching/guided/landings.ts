import { isWrite, type Step, unnested } from '../../definition/steps.js';
import { open } from '../../engine/steps/navigate.js';
import { requireSignedIn } from '../../engine/waiting.js';
import { routeAfter, routeOf } from '../../runs/position.js';
import type { Checkpoint, TestSubmission } from '../../store/records.js';
import type { ActionContext } from './action.js';
import type { Work } from './draft.js';
import { branchWith, isRowLoop, type Leg, stepsIn, wayTo } from './nesting.js';

/** The pages that a draft's writes have led to, and the course that its tests have taken through its branches. */

export function sentFor({ submissions }: ActionContext, work: Work, step: Step): TestSubmission | undefined {
  return submissions.get(work.submissions[step.id] ?? '')?.test_submission ?? undefined;
}

/** The page that a write has led to, and what had been collected by then. */
type Landing = Pick<Checkpoint, 'url' | 'collected'>;

export function landingOf(sent: TestSubmission | undefined): Landing {
  return { url: sent?.evidence?.returnUrl, collected: sent?.collected ?? {} };
}

export function landingAfter(context: ActionContext, work: Work, step: Step): Landing {
  const sent = sentFor(context, work, step);
  const checkpoint = context.draft.state.repair?.checkpoint;
  return !sent && checkpoint?.after_step_id === step.id ? checkpoint : landingOf(sent);
}

/** Opens the page that a test submission led to; false when there is none to go back to. */
export async function returnTo(
  { draftBrowser, draft }: ActionContext,
  work: Work,
  { url, collected }: Landing,
): Promise<boolean> {
  if (!url) return false;
  draftBrowser.resume(work.definition, collected, draft.state.lists ?? []);
  draftBrowser.execution.session.beginActivity(false);
  await open(draftBrowser.execution, url);
  await requireSignedIn(draftBrowser.execution);
  return true;
}

/** A write changes the site, and with it where the condition leads now, so the branch of the latest one stands. */
function branchTaken(context: ActionContext, work: Work, fork: Step): Step[] {
  const timeOf = ({ id }: Step): number =>
    context.submissions.get(work.submissions[id] ?? '')?.created_at.getTime() ??
    Number(context.draft.state.repair?.checkpoint?.after_step_id === id);
  const [latest] = unnested([fork])
    .filter((step) => timeOf(step) > 0)
    .sort((first, second) => timeOf(second) - timeOf(first));
  const branch = latest ? branchWith(fork, latest.id) : context.draftBrowser.branches.get(fork.id);
  return branch ? stepsIn(fork, branch) : [];
}

/** The steps that were run on a way, in their order. `withRows` adds those of the loops that are over. */
export function courseOf(context: ActionContext, work: Work, way: readonly Leg[], withRows = false): Step[] {
  return way.flatMap((leg) => {
    if (leg.into) return [];
    if (leg.do === 'if') return courseOf(context, work, branchTaken(context, work, leg), withRows);
    return withRows && isRowLoop(work.definition, leg) ? courseOf(context, work, leg.steps, true) : [leg];
  });
}

/** Those that were run before a step, since its row began. */
export function courseInRow(context: ActionContext, work: Work, { id }: Step): Step[] {
  const way = wayTo(work.definition, id);
  return courseOf(context, work, way.slice(way.findLastIndex((leg) => leg.do === 'each' && leg.into) + 1));
}

/** The steps by which a run gets back the page at the end of this way. Undefined where none can. */
export function routeAlong(context: ActionContext, work: Work, way: readonly Leg[]): Step[] | undefined {
  return courseOf(context, work, way).reduce<Step[] | undefined>((route, step) => {
    if (isWrite(step))
      return routeOf({ checkpoint: { ...landingAfter(context, work, step), after_step_id: step.id }, part: null });
    return routeAfter(route, step, step.do === 'each' && unnested(step.steps).some((inner) => 'name' in inner));
  }, []);
}

/** The browser then still shows the form, which is not the page that a run would be on. */
export function endsInUnsentWrite(context: ActionContext, work: Work, way: readonly Leg[]): boolean {
  const last = courseOf(context, work, way).findLast(
    (earlier) => isWrite(earlier) || earlier.do === 'navigate' || earlier.do === 'click',
  );
  if (!last || !isWrite(last)) return false;
  return !Object.hasOwn(work.submissions, last.id) && !landingAfter(context, work, last).url;
}
