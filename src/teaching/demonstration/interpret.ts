import { originOf } from '../../base/origin.js';
import { clip, quote, unique } from '../../base/text.js';
import type { Entry } from '../../browser/recording/recording.js';
import { type Input, isRequired } from '../../definition/inputs.js';
import { isGathering, isWrite, type WrittenStep } from '../../definition/steps.js';
import { withoutBanners } from './banners.js';
import { Contract } from './contract.js';
import { type Deed, deedsOf, isOf, newErrorsOf } from './deeds.js';
import { evidenceOf } from './evidence.js';
import { folded } from './folding.js';
import { headingOf, namesFor } from './naming.js';
import { proofOf } from './proof.js';
import { withoutSignIn } from './sign-ins.js';
import { lineDeeds, loopOver, type Scene, stepsOfDeed } from './steps.js';
import { tidied } from './tidying.js';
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
  verify: WrittenStep[];
  origins: string[];
  /** Where the last write led. */
  landing?: string;
  /** The origins of a sign-in that the person went through. */
  signIn?: string[];
  evidence: string[];
  /** What the person should know of it. */
  notes: string[];
}

function acts(step: WrittenStep): boolean {
  return isWrite(step) || isGathering(step) || step.do === 'fill' || step.do === 'each';
}

function canBeFound(deed: Deed): boolean {
  return !('aim' in deed.act) || deed.act.aim.target !== undefined || deed.act.aim.rows.length > 0;
}

/** A page is the way to one place and what is done there. It is named after that place. */
function pagesOf(scene: Scene, deeds: readonly Deed[]): DraftedPage[] {
  const pages: { place?: Deed; steps: WrittenStep[]; isLeft?: boolean }[] = [];
  for (const deed of deeds) {
    const lines = lineDeeds(scene, deed);
    if (lines.indexOf(deed) > 0) continue;
    const steps = lines[0] === deed ? [loopOver(scene, lines)] : stepsOfDeed(scene, deed);
    const last = pages.at(-1);
    const page = last && !last.isLeft && !(last.place && isOf(deed, 'arrival')) ? last : { steps: [] };
    if (page !== last) pages.push(page);
    page.steps.push(...steps);
    if (steps.some(acts)) page.place ??= deed;
    page.isLeft =
      page.place !== undefined && (steps.some(isWrite) || (deed.arrivals.length > 0 && !isOf(deed, 'arrival')));
  }
  return pages.map(({ place, steps }, index) => ({
    name: clip(place ? headingOf(place, scene.contract.inputs) : '', 100) || `Page ${index + 1}`,
    steps,
  }));
}

/** From a recording to a contract and its steps, by rules alone. */
export function interpret(entries: readonly Entry[], onlyReads: boolean): Interpretation {
  const { deeds: all, signIn, notes } = withoutSignIn(deedsOf(entries));
  const whole = folded(withoutBanners(withoutHeartbeats(all)));
  const writes = writesAmong(whole, onlyReads);
  const meant = tidied(whole, writes);
  for (const { act } of meant.filter((deed) => !canBeFound(deed)))
    if ('aim' in act) notes.push(`${quote(act.aim.label)} could not be told from its like, so that step is missing.`);
  const deeds = meant.filter(canBeFound);
  const scene = { contract: new Contract(), deeds, writes };
  const write = deeds.findLast((deed) => writes.has(deed));
  const isProof = (deed: Deed): boolean => isOf(deed, 'mark') && deed.act.purpose === 'proof';
  const isCollecting = (deed: Deed): boolean => (isOf(deed, 'mark') && !isProof(deed)) || deed.hasDownloaded === true;
  const end = write ? deeds.findLastIndex((deed) => deed === write || isCollecting(deed)) + 1 : deeds.length;
  const pages = pagesOf(
    scene,
    deeds.slice(0, end).filter((deed) => !isProof(deed)),
  );
  const steps = pages.flatMap((page) => page.steps);
  const afterwards = write ? deeds.slice(deeds.indexOf(write) + 1).filter((deed) => !isCollecting(deed)) : [];
  const { expect, verify = [] } = write && afterwards.some(isProof) ? proofOf(scene, write, afterwards) : {};
  const submit = steps.findLast(isWrite);
  if (submit?.do === 'submit') submit.expect = expect;
  if (deeds.some(isProof) && !expect && verify.length === 0)
    notes.push('What was pointed at as proof would not hold for another record, so it is not used.');
  const [complaint] = write ? newErrorsOf(write) : [];
  if (complaint) notes.push(`After the last save the page said ${quote(complaint)}.`);
  const result =
    deeds.find((deed) => writes.has(deed)) ??
    deeds.findLast((deed) => isCollecting(deed) || (isOf(deed, 'press') && deed.act.leadsToFile));
  if (!result) notes.push('Nothing was saved or collected, so the chore is not whole yet.');
  const isList = steps.some((step) => step.do === 'collect' && (step.as === 'list' || step.as === 'table'));
  const { inputs } = scene.contract;
  // Many apps mark no field as required, and a tool must not be able to send its form empty.
  const [main] = write && !inputs.some(isRequired) ? inputs.filter(({ type }) => type === 'text') : [];
  if (main) main.required = undefined;
  return {
    ...(result && namesFor(deeds.slice(0, deeds.indexOf(result)), result, inputs, isList)),
    inputs,
    pages,
    verify,
    origins: unique(
      deeds.flatMap(({ origin = '', address }) => [origin, address].flatMap((url) => (origin && originOf(url)) || [])),
    ),
    landing: write && landingOf(write),
    signIn,
    evidence: evidenceOf(deeds, writes),
    notes,
  };
}
