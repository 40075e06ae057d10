import type { Box, FrameAt } from '../../injected/pointed-element.js';
import type { Point } from '../../injected/pointer.js';
import { unlessClosed } from '../cdp.js';
import type { Frame } from '../frame.js';
import type { Tab } from '../tab.js';
import type { Glance, Outline } from './messages.js';
import { Screencast } from './screencast.js';

/** A point of the picture, as one frame sees it. */
export interface Spot {
  frame: Frame;
  point: Point;
  /** The address of a further frame that lies there. */
  inner?: string;
}

const CORNER_PIXELS = 2;

async function frameWithCorner(frames: readonly Frame[], corner: Point): Promise<Frame | undefined> {
  for (const frame of frames) {
    const offset = await unlessClosed(frame.offset());
    if (offset && Math.hypot(offset.x - corner.x, offset.y - corner.y) < CORNER_PIXELS) return frame;
  }
  return undefined;
}

/** The frames under a place of the picture, the innermost first. */
export async function spotsAt(tab: Tab, place: Point): Promise<Spot[]> {
  const extent = await Screencast.of(tab).extent();
  const at = { x: place.x * extent.x, y: place.y * extent.y };
  const frames = await tab.frames();
  const spots: Spot[] = [];
  let corner = { x: 0, y: 0 };
  for (let frame: Frame | undefined = tab.main; frame; ) {
    const point = { x: at.x - corner.x, y: at.y - corner.y };
    const inner: FrameAt | undefined = await frame.call('frameAt', point);
    spots.unshift({ frame, point, inner: inner?.url });
    if (!inner) break;
    corner = { x: corner.x + inner.x, y: corner.y + inner.y };
    frame = await frameWithCorner(frames.slice(frames.indexOf(frame) + 1), corner);
  }
  return spots;
}

/** A box of a frame, in fractions of the picture. */
export async function boxInPicture(tab: Tab, frame: Frame, { x, y, width, height }: Box): Promise<Box> {
  const [extent, corner] = await Promise.all([Screencast.of(tab).extent(), frame.offset()]);
  return {
    x: (x + corner.x) / extent.x,
    y: (y + corner.y) / extent.y,
    width: width / extent.x,
    height: height / extent.y,
  };
}

/** Scrolls for a watcher, and says what lies under their pointer. The page gets no input. */
export class Pointing {
  private next?: Glance;
  private isLooking = false;

  constructor(
    /** The tab, while it may be pointed at. */
    private readonly tab: () => Tab | undefined,
    private readonly tell: (outline: Outline) => void,
  ) {}

  /** Pointer moves that come during a lookup are merged: the last position counts, and the scrolling adds up. */
  take(glance: Glance): void {
    const { deltaX = 0, deltaY = 0 } = this.next ?? {};
    this.next = { ...glance, deltaX: glance.deltaX + deltaX, deltaY: glance.deltaY + deltaY };
    if (!this.isLooking) this.lookAtAll();
  }

  private async lookAtAll(): Promise<void> {
    this.isLooking = true;
    for (let glance = this.next; glance; glance = this.next) {
      this.next = undefined;
      const tab = this.tab();
      this.tell({ type: 'outline', thing: tab && (await unlessClosed(this.look(tab, glance))) });
    }
    this.isLooking = false;
  }

  private async look(tab: Tab, glance: Glance): Promise<Outline['thing']> {
    const by = { x: glance.deltaX, y: glance.deltaY };
    for (const { frame, point } of by.x || by.y ? await spotsAt(tab, glance) : []) {
      if (await frame.call('scrollAt', point, by)) break;
    }
    const [spot] = await spotsAt(tab, glance);
    const thing = await spot?.frame.call('thingAt', spot.point);
    return spot && thing && { ...thing, box: await boxInPicture(tab, spot.frame, thing.box) };
  }
}
