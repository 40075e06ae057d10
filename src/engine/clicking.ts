import { quote } from '../base/text.js';
import { WAITS } from '../base/time-limits.js';
import { nextChange, waitUntilIdle } from '../browser/idle.js';
import type { Click } from '../browser/pointer.js';
import type { Obstacle } from '../injected/pointer.js';
import { StepFailure } from './failure.js';
import type { Handle, PageContext } from './page-context.js';

const MOST_OVERLAYS = 5;

/** Undefined once the pointer rests on the element; otherwise what stands in the way. */
export async function obstacleTo({ session }: PageContext, { frame, ref }: Handle): Promise<Obstacle | undefined> {
  const aim = await frame.call('aim', ref);
  if ('obstacle' in aim) return aim;
  if (aim.isUnderPointer && session.tab.pointer.isAt(aim)) return undefined;
  const offset = await frame.offset();
  await session.tab.pointer.moveTo({ x: aim.x + offset.x, y: aim.y + offset.y });
  return (await frame.call('isUnderPointer', ref))
    ? undefined
    : { obstacle: 'it is covered, or keeps moving', cause: 'covered' };
}

/** Closes a banner or a tour that lies over the element, if it has a button that agrees to nothing. */
async function closeOverlay(context: PageContext, target: Handle): Promise<boolean> {
  const { session, filled, notes } = context;
  const isUnprovoked = filled.length === 0 && !session.activity.hasActed;
  const own = await target.frame.call('overlayOn', target.ref, isUnprovoked);
  const frame = own ? target.frame : session.tab.main;
  const overlay = own ?? (frame === target.frame ? undefined : await frame.call('overlayOnFrames', isUnprovoked));
  if (!overlay || session.activity.isWrite || (await obstacleTo(context, { frame, ref: overlay.ref }))) return false;
  await context.watch.byItself('pressing', async () => {
    await session.tab.pointer.click({});
    await waitUntilIdle(session);
  });
  notes.asides.push(`${quote(overlay.text)} lay in the way, and was closed with ${quote(overlay.button)}.`);
  return true;
}

export async function pointAt(context: PageContext, handle: Handle, name: string): Promise<void> {
  const deadline = context.session.deadline(Math.max(context.patienceMs, WAITS.uncovering));
  let closings = 0;
  for (let round = 0; ; round += 1) {
    const found = await obstacleTo(context, handle);
    if (!found) return;
    const { obstacle, cause } = found;
    // Some forms enable their button only when the last box is left.
    if (round === 0 && cause === 'disabled') await handle.frame.call('leaveFocus');
    if (cause && closings < MOST_OVERLAYS && (await closeOverlay(context, handle))) {
      closings += 1;
      continue;
    }
    if (deadline.expired) throw new StepFailure('broken', `${name} cannot be clicked: ${obstacle}.`, { cause });
    await nextChange(context.session, WAITS.lookAgain / 2);
  }
}

export async function clickOn(context: PageContext, handle: Handle, name: string, click: Click = {}): Promise<void> {
  await pointAt(context, handle, name);
  context.session.activity.hasActed = true;
  await context.session.tab.pointer.click(click);
}
