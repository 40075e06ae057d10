import type { Secret } from '../../base/secret.js';
import { quote } from '../../base/text.js';
import { WAITS } from '../../base/time-limits.js';
import { Gone } from '../../browser/cdp.js';
import { waitUntilIdle } from '../../browser/idle.js';
import { isReading } from '../../decide/request-parts.js';
import { clickOn } from '../clicking.js';
import type { Execution } from '../execution.js';
import { StepFailure } from '../failure.js';
import { pressOn } from './opening.js';
import type { Box, SignInPage } from './page.js';

/** Working one form of a sign-in. */

/** A box that cannot be ticked costs a later sign-in, and is no reason to give this one up. */
export async function tickRemember(execution: Execution, { remember }: SignInPage): Promise<void> {
  for (const box of remember) {
    if ((await box.frame.call('fieldState', box.ref)).value !== false) continue;
    await clickOn({ ...execution, patienceMs: 0 }, box, quote(box.label)).catch((error) => {
      if (!(error instanceof StepFailure) || error.status !== 'broken') throw error;
    });
  }
}

export async function send(execution: Execution, { button }: SignInPage, lastBox: Box): Promise<void> {
  if (button) return pressOn(execution, button);
  const { session } = execution;
  session.beginActivity(true);
  if (await lastBox.frame.call('focus', lastBox.ref)) await session.tab.press('Enter');
  return waitUntilIdle(session);
}

export function hasSent({ session }: Execution, since = session.activity.startedAt): boolean {
  return session.traffic.since(since).some(({ method, isTop, isBeacon }) => isTop || (!isReading(method) && !isBeacon));
}

/** The code as the boxes take it; undefined when there are more or fewer boxes than it has characters. */
export function piecesOf(code: Secret, boxes: readonly Box[]): string[] | undefined {
  if (boxes.length === 1) return [code.reveal()];
  const characters = [...code.reveal().replaceAll('-', '')];
  return characters.length === boxes.length ? characters : undefined;
}

export async function typeCode(
  { session }: Execution,
  boxes: readonly Box[],
  pieces: readonly string[],
): Promise<void> {
  for (const [index, { frame, ref }] of boxes.entries()) {
    const piece = pieces[index] ?? '';
    session.activity.hasActed = true;
    // Split boxes often listen for keys and not for input. One character that strays gives nothing away.
    if (boxes.length > 1 && (await frame.call('beginTyping', ref))) {
      await session.tab.typeKeys(piece);
      await frame.call('endTyping');
    } else if (!(await frame.call('typeCode', ref, frame.origin, piece))) {
      throw new StepFailure('broken', 'The code was not entered: its box does not take it.');
    }
  }
}

/** Types a code and sends it once, whether the form waits for its button or not. */
export async function sendCode(
  execution: Execution,
  page: SignInPage,
  boxes: readonly Box[],
  pieces: readonly string[],
): Promise<void> {
  const { session } = execution;
  await tickRemember(execution, page);
  session.beginActivity(true);
  try {
    await typeCode(execution, boxes, pieces);
    const isSent = await session.changed.until(session.deadline(WAITS.selfSending), () => hasSent(execution), Boolean);
    const last = boxes.at(-1);
    if (!isSent && last) await send(execution, page, last);
  } catch (error) {
    if (!(error instanceof Gone)) throw error;
  }
  await waitUntilIdle(session);
}
