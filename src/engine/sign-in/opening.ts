import { quote, unique } from '../../base/text.js';
import { waitUntilIdle } from '../../browser/idle.js';
import { isSiteTrouble } from '../../decide/failed-sign-in.js';
import type { Target } from '../../definition/target.js';
import { clickOn } from '../clicking.js';
import type { Execution } from '../execution.js';
import { StepFailure } from '../failure.js';
import { offOrigin, requireNotLedAway, survey, whereabouts } from '../frames.js';
import { locate } from '../locate.js';
import { runStep } from '../run-step.js';
import { open } from '../steps/navigate.js';
import { waitFor } from '../waiting.js';
import { type Box, peeking, readSignInPage, type SignInPage } from './page.js';
import { partsOf, type SignInRecipe } from './recipe.js';

/** Getting to where a sign-in begins. Nothing here needs a secret, or types one. */

export interface FoundSignIn {
  /** `by_hand` is a puzzle or a passkey, with no box in sight. */
  way: 'form' | 'http_auth' | 'by_hand';
  /** The origin of the frame with the sign-in form. */
  origin: string;
  /** The form's origin, and that of the page around it. */
  origins: string[];
  labels: { username_field?: string; password_field?: string; remember_field?: string; code_field?: string };
}

const MOST_ENTRANCES = 3;

export async function boxAt(execution: Execution, target: Target): Promise<Box> {
  const { frame, ref } = await locate(peeking(execution), target, 'field');
  return { frame, ref, label: (await frame.call('fieldState', ref)).label };
}

export async function noForm(execution: Execution): Promise<StepFailure> {
  const query = { purpose: 'field', isRecord: false } as const;
  const fields = await survey(execution, (frame) => frame.call('nearMisses', query, 'element'));
  const nearest = fields.flatMap(({ answer }) => answer.map(({ summary }) => summary)).slice(0, 8);
  return new StepFailure('broken', `No sign-in form was found on ${await whereabouts(execution)}.`, { nearest });
}

export async function pressOn(execution: Execution, button: Box): Promise<void> {
  // Single sign-on passes through pages that post by themselves.
  execution.session.beginActivity(true);
  await clickOn(execution, button, quote(button.label));
  await waitUntilIdle(execution.session);
}

/** Opens the sign-in's address, and takes the steps that lead from there to the form. */
export async function openSignIn(execution: Execution, recipe: SignInRecipe): Promise<void> {
  const { session } = execution;
  session.beginActivity(true);
  const status = await open(execution, recipe.url);
  requireNotLedAway(execution);
  if (session.challenge?.isTop) return;
  if (isSiteTrouble(status) && !(await session.tab.main.call('wall')))
    throw new StepFailure('failed', `The sign-in page answered HTTP ${status}.`);
  for (const step of partsOf(recipe).leading) await runStep(execution, step);
  session.activity.mayPost = true;
}

function hasBoxes({ username, password }: SignInPage): boolean {
  return Boolean(username || password);
}

async function firstAskingPage(execution: Execution, isNamed: boolean): Promise<SignInPage> {
  const clicked = new Set<string>();
  for (;;) {
    const doorOf = ({ entrance, provider, documentId }: SignInPage): Box | undefined =>
      [entrance, provider].find((door) => door && !clicked.has(documentId + door.label));
    const isAsking = (page: SignInPage): boolean =>
      Boolean(hasBoxes(page) || page.passkey || execution.session.challenge?.isTop || doorOf(page) || isNamed);
    const page = await waitFor(execution, () => readSignInPage(execution), isAsking);
    const door = doorOf(page);
    if (hasBoxes(page) || !door || clicked.size === MOST_ENTRANCES) return page;
    if (!(await execution.host.mayAct(page.origin))) throw offOrigin(page.origin);
    clicked.add(page.documentId + door.label);
    await pressOn(execution, door);
  }
}

/** Finds out where and how the site asks, as an anonymous visitor. */
export async function findSignIn(execution: Execution, recipe: SignInRecipe): Promise<FoundSignIn> {
  const { session } = execution;
  await openSignIn(execution, recipe);
  const [first] = partsOf(recipe).entering;
  const firstTarget = first?.do === 'fill' ? first.target : recipe.username_field;
  const page = first ? undefined : await firstAskingPage(execution, firstTarget !== undefined);
  const { challenge } = session;
  if (challenge?.isTop) return { way: 'http_auth', origin: challenge.origin, origins: [challenge.origin], labels: {} };

  const named = (target: Target | undefined): Promise<Box> | undefined =>
    target === undefined ? undefined : boxAt(execution, target);
  const username = (await named(firstTarget)) ?? page?.username;
  // With no password box in sight, it is on the next page.
  const password = page?.password && ((await named(recipe.password_field)) ?? page.password);
  const remember = (password && (await named(recipe.remember_field))) ?? page?.remember[0];
  const origin = (password ?? username)?.frame.origin ?? session.tab.main.origin;
  const origins = unique([origin, session.tab.main.origin]);
  if (!username && !password && !page?.puzzle && !page?.passkey) throw await noForm(execution);
  const labels = {
    username_field: username?.label,
    password_field: password?.label,
    remember_field: remember?.label,
    code_field: page?.code?.boxes[0]?.label,
  };
  return { way: username || password ? 'form' : 'by_hand', origin, origins, labels };
}

/** The recipe, with what an anonymous look has shown of the way in. */
export function withFindings(recipe: SignInRecipe, { way, labels }: FoundSignIn): SignInRecipe {
  if (way === 'http_auth') return { ...recipe, http_auth: true };
  const isPasswordOnly = labels.password_field !== undefined && labels.username_field === undefined;
  return isPasswordOnly ? { ...recipe, password_only: true } : recipe;
}
