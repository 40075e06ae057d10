import { originOf } from '../../base/origin.js';
import { clip, quote, unique } from '../../base/text.js';
import type { Entry } from '../../browser/recording/recording.js';
import { type Input, isRequired } from '../../definition/inputs.js';
import { isGathering, isWrite, type WrittenStep } from '../../definition/steps.js';
import { withoutBanners } from './banners.js';
import { Contract } from './contract.js';
import { tidied } from './drop-mistakes.js';
import { evidenceOf } from './evidence.js';
import { folded } from './merge-field-actions.js';
import { headingOf, namesFor } from './naming.js';
import { proofOf } from './proof.js';
import { withoutSignIn } from './sign-ins.js';
import { type Demonstrated, lineActions, loopOver, type Shown, stepsOfAction } from './steps.js';
import { isOf, newErrorsOf, type UserAction, userActionsOf } from './user-actions.js';
import { landingOf, withoutHeartbeats, writesAmong } from './writes.js';

export interface DraftedPage {
  name: string;
  steps: WrittenStep[];
}

/** What a demonstration is taken to mean. */
export interface Interpretation {
  name?: string;
  description?: string;
  inputs: Input[];
  pages: DraftedPage[];
  /** In the order of the pages' steps. */
  recipes: (Shown | undefined)[];
  verify: WrittenStep[];
  origins: string[];
  /** Where the last write led. */
  landing?: string;
  /** That is another address than the one that it was sent from, and showed no error. */
  hasMoved?: boolean;
  /** The origins of a sign-in that the person went through. */
  signIn?: string[];
  evidence: string[];
  /** What the person should know of it. */
  notes: string[];
}

function acts(step: WrittenStep): boolean {
  return isWrite(step) || isGathering(step) || step.do === 'fill' || step.do === 'each';
}

function canBeFound(action: UserAction): boolean {
  return !('aim' in action.event) || action.event.aim.target !== undefined || action.event.aim.rows.length > 0;
}

/** A page is the way to one place and what is done there. It is named after that place. */
function pagesOf(demonstrated: Demonstrated, actions: readonly UserAction[]): DraftedPage[] {
  const pages: { place?: UserAction; steps: WrittenStep[]; isLeft?: boolean }[] = [];
  for (const action of actions) {
    const lines = lineActions(demonstrated, action);
    if (lines.indexOf(action) > 0) continue;
    const steps = lines[0] === action ? [loopOver(demonstrated, lines)] : stepsOfAction(demonstrated, action);
    const last = pages.at(-1);
    const page = last && !last.isLeft && !(last.place && isOf(action, 'arrival')) ? last : { steps: [] };
    if (page !== last) pages.push(page);
    page.steps.push(...steps);
    if (steps.some(acts)) page.place ??= action;
    page.isLeft =
      page.place !== undefined && (steps.some(isWrite) || (action.arrivals.length > 0 && !isOf(action, 'arrival')));
  }
  return pages.map(({ place, steps }, index) => ({
    name: clip(place ? headingOf(place, demonstrated.contract.inputs) : '', 100) || `Page ${index + 1}`,
    steps,
  }));
}

/** From a recording to a contract and its steps, by rules alone. */
export function interpret(entries: readonly Entry[], onlyReads: boolean): Interpretation {
  const { actions: all, signIn, notes } = withoutSignIn(userActionsOf(entries));
  const whole = folded(withoutBanners(withoutHeartbeats(all)));
  const writes = writesAmong(whole, onlyReads);
  const meant = tidied(whole, writes);
  for (const { event } of meant.filter((action) => !canBeFound(action)))
    if ('aim' in event)
      notes.push(`${quote(event.aim.label)} could not be told from its like, so that step is missing.`);
  const actions = meant.filter(canBeFound);
  const demonstrated: Demonstrated = { contract: new Contract(), actions, writes, recipes: new Map() };
  const write = actions.findLast((action) => writes.has(action));
  const isProof = (action: UserAction): boolean => isOf(action, 'mark') && action.event.purpose === 'proof';
  const isCollecting = (action: UserAction): boolean =>
    (isOf(action, 'mark') && !isProof(action)) || action.hasDownloaded === true;
  const end = write ? actions.findLastIndex((action) => action === write || isCollecting(action)) + 1 : actions.length;
  const pages = pagesOf(
    demonstrated,
    actions.slice(0, end).filter((action) => !isProof(action)),
  );
  const steps = pages.flatMap((page) => page.steps);
  const afterwards = write ? actions.slice(actions.indexOf(write) + 1).filter((action) => !isCollecting(action)) : [];
  const { expect, verify = [] } = write && afterwards.some(isProof) ? proofOf(demonstrated, write, afterwards) : {};
  const submit = steps.findLast(isWrite);
  if (submit?.do === 'submit') submit.expect = expect;
  if (actions.some(isProof) && !expect && verify.length === 0)
    notes.push('What was pointed at as proof would not hold for another record, so it is not used.');
  const [complaint] = write ? newErrorsOf(write) : [];
  if (complaint) notes.push(`After the last save the page said ${quote(complaint)}.`);
  const result =
    actions.find((action) => writes.has(action)) ??
    actions.findLast((action) => isCollecting(action) || (isOf(action, 'press') && action.event.leadsToFile));
  if (!result) notes.push('Nothing was saved or collected, so the chore is not whole yet.');
  const isList = steps.some((step) => step.do === 'collect' && (step.as === 'list' || step.as === 'table'));
  const { inputs } = demonstrated.contract;
  // Many apps mark no field as required, and a tool must not be able to send its form empty.
  const [main] = write && !inputs.some(isRequired) ? inputs.filter(({ type }) => type === 'text') : [];
  if (main) main.required = undefined;
  return {
    ...(result && namesFor(actions.slice(0, actions.indexOf(result)), result, inputs, isList)),
    inputs,
    pages,
    recipes: steps.map((step) => demonstrated.recipes.get(step)),
    verify,
    origins: unique(
      actions.flatMap(({ origin = '', address }) =>
        [origin, address].flatMap((url) => (origin && originOf(url)) || []),
      ),
    ),
    landing: write && landingOf(write),
    hasMoved: write && landingOf(write) !== write.address && !complaint,
    signIn,
    evidence: evidenceOf(actions, writes),
    notes,
  };
}
