import { unlessGone } from '../../browser/cdp.js';
import type { Session } from '../../browser/session.js';
import type { Handle } from '../../engine/page-context.js';

export interface Box extends Handle {
  identity: string;
}

/** A box that has been redrawn is known by its name in the markup. */
export async function isSameBox(earlier: Box, now: Box): Promise<boolean> {
  if (earlier.frame !== now.frame) return false;
  const isSame = await unlessGone(now.frame.call('holdsElement', earlier.ref, now.ref));
  return isSame ?? (now.identity !== '' && now.identity === earlier.identity);
}

/** The boxes of a tab that were filled by the fallback. While one stands, the tab writes nothing. */
export class Guesses {
  private boxes: Box[] = [];
  private seenAt = 0;

  add(box: Box): void {
    this.boxes.push(box);
    this.seenAt = performance.now();
  }

  async filledByName(box: Box): Promise<void> {
    const areSame = await Promise.all(this.boxes.map((guessed) => isSameBox(guessed, box)));
    this.boxes = this.boxes.filter((_guessed, index) => !areSame[index]);
  }

  /** Whether a guessed box is still on the page. Those whose page has been left are forgotten. */
  async stand(): Promise<boolean> {
    const areHere = await Promise.all(
      this.boxes.map(({ frame, ref }) => unlessGone(frame.call('isOfThisDocument', ref))),
    );
    this.boxes = this.boxes.filter((_guessed, index) => areHere[index]);
    this.seenAt = performance.now();
    return this.boxes.length > 0;
  }

  /** As `stand`, for the gate, which cannot ask a page that waits for it. The next page may need to post to load. */
  seemToStand({ traffic }: Session): boolean {
    return this.boxes.length > 0 && !traffic.since(this.seenAt).some(({ isTop, status }) => isTop && status === 200);
  }
}
