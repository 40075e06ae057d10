import type { Mouse } from 'playwright-core';
import type { Point } from '../injected/pointer.js';
import type { Cdp } from './cdp.js';

export interface Click {
  button?: 'left' | 'right' | 'middle';
  count?: number;
}

type Sent = (work: Promise<unknown>) => Promise<void>;

const BUTTON_BITS = { left: 1, right: 2, middle: 4 };
/** Scripts start a drag only after the pointer has travelled some way. */
const DRAG_MOVES = 8;

/** A tab's mouse. Only dragging goes through Playwright, which also carries the browser's own drag and drop. */
export class Pointer {
  private place: Point = { x: 0, y: 0 };

  constructor(
    private readonly cdp: Cdp,
    private readonly mouse: Mouse,
    private readonly sent: Sent,
  ) {}

  isAt({ x, y }: Point): boolean {
    return x === this.place.x && y === this.place.y;
  }

  moveTo({ x, y }: Point): Promise<void> {
    this.place = { x, y };
    return this.sent(this.cdp.send('Input.dispatchMouseEvent', { type: 'mouseMoved', x, y }));
  }

  async click({ button = 'left', count = 1 }: Click): Promise<void> {
    for (let clickCount = 1; clickCount <= count; clickCount += 1) {
      const event = { ...this.place, button, clickCount };
      const held = { buttons: BUTTON_BITS[button], force: 0.5 };
      await this.sent(this.cdp.send('Input.dispatchMouseEvent', { ...event, ...held, type: 'mousePressed' }));
      await this.sent(this.cdp.send('Input.dispatchMouseEvent', { ...event, buttons: 0, type: 'mouseReleased' }));
    }
  }

  /** The destination is asked for with the button down, since a page can rearrange itself then. */
  async dragTo(destination: () => Promise<Point>): Promise<void> {
    const { mouse, sent } = this;
    await sent(mouse.move(this.place.x, this.place.y));
    await sent(mouse.down());
    try {
      this.place = await destination();
      await sent(mouse.move(this.place.x, this.place.y, { steps: DRAG_MOVES }));
    } finally {
      await sent(mouse.up());
    }
  }
}
