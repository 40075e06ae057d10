import { unique } from '../../base/text.js';
import { saysFailure } from '../../decide/message-words.js';
import type { Target } from '../../definition/target.js';
import type { Snapshot } from '../../injected/snapshot.js';
import type { Execution } from '../execution.js';
import { search } from '../locate.js';
import { added, noticeKey } from '../snapshots.js';
import { type Box, peeking, readSignInPage, type SignInPage } from './page.js';
import type { SignInRecipe } from './recipe.js';

/** Telling how far a sign-in has come. */

/** `door` is a link or button to the form; `question` is something that only a person can make sense of. */
export type Stage =
  'password' | 'code' | 'username' | 'puzzle' | 'onward' | 'approval' | 'passkey' | 'door' | 'question' | 'inside';

/** The secrets that this sign-in has sent so far. */
export interface Given {
  username: boolean;
  password: boolean;
}

/** The page as it is now, and what it newly says has gone wrong. */
export interface Look {
  page: SignInPage;
  stage: Stage;
  complaint: string;
  /** The labels of the boxes that it marks as wrong. */
  marked: string[];
}

const FEW_LINES = 5;

async function boxIfThere(execution: Execution, target: Target | undefined): Promise<Box | undefined> {
  const { matches = [] } = target === undefined ? {} : await search(peeking(execution), target, 'field');
  const [only] = matches;
  if (!only || matches.length > 1) return undefined;
  return { frame: only.frame, ref: only.ref, label: (await only.frame.call('fieldState', only.ref)).label };
}

/** The page, with the boxes that the owner has named in place of those that were found. */
export async function readWithNames(execution: Execution, recipe: SignInRecipe, given: Given): Promise<SignInPage> {
  const page = await readSignInPage(execution);
  const username = given.password ? undefined : await boxIfThere(execution, recipe.username_field);
  const password = page.password && (await boxIfThere(execution, recipe.password_field));
  const remember = await boxIfThere(execution, recipe.remember_field);
  const code = page.canSignOut && !page.isQuestion ? undefined : await boxIfThere(execution, recipe.code_field);
  const boxes = code && (page.code?.boxes.length ?? 0) < 2 ? [code] : page.code?.boxes;
  return {
    ...page,
    origin: (password || page.password || username || code)?.frame.origin ?? page.origin,
    username: username ?? page.username,
    password: password || page.password,
    remember: remember ? [remember, ...page.remember] : page.remember,
    code: code && boxes ? { words: '', wasSent: false, ...page.code, boxes, isNamed: true } : page.code,
  };
}

/** `isAway` says that the tab is not at the site itself, but at its provider or in a pop-up. */
export function stageOf(page: SignInPage, given: Given, isAway: boolean): Stage {
  const { canSignOut, saysSignIn, code } = page;
  const isOnTheWay = isAway || page.isOnTheWayIn;
  // The site itself can have boxes for a password, an address or a code. The pages of a sign-in seldom offer to sign out.
  const isOutside = !canSignOut || (isOnTheWay && page.isQuestion);
  if (page.password && (saysSignIn || page.saysExpired || isOutside)) return 'password';
  if (
    code &&
    (code.isNamed ? isOutside || page.isQuestion : given.username && isOutside && (isOnTheWay || page.isQuestion))
  )
    return 'code';
  if (page.username && !canSignOut && (!given.password || saysSignIn || isOnTheWay)) return 'username';
  if (page.puzzle) return 'puzzle';
  if (page.onward && (isOutside || page.isQuestion)) return 'onward';
  if (page.approval && isOutside && (isOnTheWay || page.isQuestion)) return 'approval';
  if (page.passkey && isOutside && isOnTheWay) return 'passkey';
  if (canSignOut) return 'inside';
  if (page.entrance || (page.provider && (isOnTheWay || !given.username))) return 'door';
  return isOnTheWay && page.isQuestion && page.hasControls ? 'question' : 'inside';
}

/** What the site newly says has gone wrong. On a page that has come back, an earlier message counts anew. */
export function complaintsSince(
  before: Snapshot | undefined,
  after: Snapshot | undefined,
): Pick<Look, 'complaint' | 'marked'> {
  const standing = before?.documentId === after?.documentId ? (before?.notices ?? []) : [];
  const notices = added(standing, after?.notices ?? [], noticeKey).filter(
    ({ tone, text }) => tone === 'error' || saysFailure(text),
  );
  const lines = added(before?.lines ?? [], after?.lines ?? [], String);
  const said =
    notices.length > 0
      ? notices.map(({ text }) => text)
      : lines.filter((line) => lines.length <= FEW_LINES && saysFailure(line));
  const marked = notices.flatMap(({ field, isMarkedInvalid }) => (field && isMarkedInvalid ? field.label : []));
  return { complaint: unique(said).slice(0, 3).join(' '), marked };
}
