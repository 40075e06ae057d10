import { clip, quote } from '../base/text.js';
import { WAITS } from '../base/time-limits.js';
import { labelElementsOf } from './names.js';
import { type Held, heldBy, type Ref } from './references.js';
import { PRESSABLE } from './roles.js';
import { textOf } from './text.js';
import { closest, contains, isDisabled, isLaidOut, lineage, shadowOf } from './tree.js';

export interface Point {
  x: number;
  y: number;
}

/** Why an element cannot be clicked. */
export interface Obstacle {
  obstacle: string;
  cause?: 'disabled' | 'covered';
}

export type Aim = (Point & { isUnderPointer: boolean }) | Obstacle;

const MOVEMENTS = /transform|translate|scale|top|left|bottom|right|height|margin/i;

let underPointer: Element | undefined;
let aimedBox: DOMRect | undefined;

addEventListener(
  'pointermove',
  (event) => {
    const [target] = event.composedPath();
    if (!event.isTrusted || !(target instanceof Element)) return;
    // An event's path ends at a closed root.
    underPointer = shadowOf(target) && !target.shadowRoot ? elementAt({ x: event.clientX, y: event.clientY }) : target;
  },
  true,
);

export function elementAt({ x, y }: Point): Element | undefined {
  let element = document.elementFromPoint(x, y);
  for (let inner = element && shadowOf(element)?.elementFromPoint(x, y); inner && inner !== element; ) {
    element = inner;
    inner = shadowOf(element)?.elementFromPoint(x, y);
  }
  return element ?? undefined;
}

/** Whether a click on `hit` is a click on `element`, and not on some other button or link inside it. */
function reaches(hit: Element, element: Element): boolean {
  if (labelElementsOf(element).some((label) => contains(label, hit))) return true;
  // Slotted text is hit as its host, which holds the element that draws it.
  if (shadowOf(hit) && contains(hit, element) && hit.textContent?.trim()) return true;
  if (!contains(element, hit)) return false;
  const pressed = closest(hit, PRESSABLE);
  return !pressed || contains(pressed, element) || textOf(pressed) === textOf(element);
}

function pointsOn(element: Element): Point[] {
  const drawn = [element, ...element.children].flatMap((part) => [...part.getClientRects()]);
  const boxes = drawn.filter((box) => box.width > 0 && box.height > 0).slice(0, 3);
  return boxes.flatMap((box) => {
    const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
    const y = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;
    return [0.5, 0.1, 0.9, 0.7, 0.97].map((share) => ({ x: left + (right - left) * share, y }));
  });
}

function freePointOn({ element, avoided = [] }: Held): Point | undefined {
  return pointsOn(element).find((point) => {
    const hit = elementAt(point);
    return hit !== undefined && reaches(hit, element) && !avoided.some((part) => contains(part, hit));
  });
}

export function coverOf(element: Element): Element | undefined {
  const [centre] = pointsOn(element);
  return centre && elementAt(centre);
}

/** A list that is still sliding open would have another option under the pointer when the click arrives. */
function isMoving(element: Element): boolean {
  return lineage(element).some((box) =>
    box.getAnimations().some(({ effect, playState }) => {
      if (playState !== 'running' || !(effect instanceof KeyframeEffect)) return false;
      const isBrief = Number(effect.getComputedTiming().endTime) <= WAITS.movement;
      return isBrief && effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => MOVEMENTS.test(name)));
    }),
  );
}

/** A point in this frame where a click lands on the element, scrolling to it if need be. */
export function aim(ref: Ref): Aim {
  const held = heldBy(ref);
  const { element, field } = held;
  if (isDisabled(field?.control ?? element)) return { obstacle: 'it is disabled', cause: 'disabled' };
  if (!isLaidOut(element)) return { obstacle: 'it is hidden' };
  if (isMoving(element)) return { obstacle: 'it keeps moving' };
  // A frame cannot tell whether the page around it has scrolled it away.
  let point = window === top ? freePointOn(held) : undefined;
  const wasReached = point !== undefined && isUnderPointer(ref);
  if (!point) {
    element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
    point = freePointOn(held);
  }
  if (!wasReached) underPointer = undefined;
  aimedBox = element.getBoundingClientRect();
  const cover = coverOf(element);
  // A list that is shrinking away leaves an edge free, and is back over it for a moment when its animation ends.
  const isCoverMoving = cover !== undefined && !reaches(cover, element) && isMoving(cover);
  if (point && !isCoverMoving) return { ...point, isUnderPointer: wasReached };
  const words = cover ? textOf(cover) : '';
  return { obstacle: `it is covered by ${words ? quote(clip(words, 100)) : 'something else'}`, cause: 'covered' };
}

export function lastPointedAt(): Element | undefined {
  return underPointer;
}

/** Whether the real pointer arrived on the element: the one hit test that sees through every frame. */
export function isUnderPointer(ref: Ref): boolean {
  const { element } = heldBy(ref);
  const { x, y } = element.getBoundingClientRect();
  const hasStayed = aimedBox !== undefined && Math.hypot(x - aimedBox.x, y - aimedBox.y) < 4;
  // The pointer's events over a frame go to the page in it.
  const isInItsFrame = element.matches('iframe:hover, :has(iframe:hover)');
  return hasStayed && (isInItsFrame || (underPointer !== undefined && reaches(underPointer, element)));
}

export function centreOf(ref: Ref): Point {
  const { left, top, width, height } = heldBy(ref).element.getBoundingClientRect();
  return { x: left + width / 2, y: top + height / 2 };
}
