import type { Point } from '../../injected/pointer.js';
import type { Cdp } from '../cdp.js';
import type { Input } from './messages.js';

type MouseInput = Extract<Input, { type: 'mouse' }>;

interface Dragged {
  items: { mimeType: string; data: string }[];
  dragOperationsMask: number;
}

const BUTTON_BITS = { left: 1, right: 2, middle: 4, none: 0 };

const mice = new WeakMap<Cdp, Mouse>();

/** A person's mouse in one tab. */
export class Mouse {
  private held: MouseInput['button'] | 'none' = 'none';
  private at: Point = { x: 0, y: 0 };
  /** Drag and drop belongs to the desktop, which knows nothing of this mouse, so it is played to the page by hand. */
  private drag?: { data: Dragged; hasEntered: boolean };

  private constructor(private readonly cdp: Cdp) {
    cdp.on('Input.dragIntercepted', ({ data }) => {
      this.drag = { data, hasEntered: false };
    });
  }

  static of(cdp: Cdp): Mouse {
    const mouse = mice.get(cdp) ?? new Mouse(cdp);
    mice.set(cdp, mouse);
    return mouse;
  }

  async act({ action, button, clicks, modifiers }: MouseInput, at: Point): Promise<void> {
    this.at = at;
    if (action === 'move') return this.move(modifiers);
    const event = { ...at, button, clickCount: clicks, modifiers };
    if (action === 'down') {
      this.held = button;
      this.drag = undefined;
      await Promise.all([
        this.cdp.send('Input.setInterceptDrags', { enabled: true }),
        this.cdp.send('Input.dispatchMouseEvent', { type: 'mousePressed', ...event, buttons: BUTTON_BITS[button] }),
      ]);
      return;
    }
    if (this.held === 'none') return;
    if (this.drag) {
      await this.move(modifiers);
      await this.cdp.send('Input.dispatchDragEvent', { type: 'drop', ...at, data: this.drag.data });
      this.drag = undefined;
    } else {
      await this.cdp.send('Input.dispatchMouseEvent', { type: 'mouseReleased', ...event, buttons: 0 });
    }
    await this.letGo();
  }

  /** Ends a press without a click or a drop. */
  async letGo(): Promise<void> {
    const { held, drag, at } = this;
    if (held === 'none') return;
    this.held = 'none';
    this.drag = undefined;
    if (drag) await this.cdp.send('Input.dispatchDragEvent', { type: 'dragCancel', ...at, data: drag.data });
    await this.cdp.send('Input.setInterceptDrags', { enabled: false });
  }

  private async move(modifiers: number): Promise<void> {
    const { held, drag, at } = this;
    if (!drag) {
      const buttons = BUTTON_BITS[held];
      await this.cdp.send('Input.dispatchMouseEvent', { type: 'mouseMoved', ...at, button: held, buttons, modifiers });
      return;
    }
    if (!drag.hasEntered) await this.cdp.send('Input.dispatchDragEvent', { type: 'dragEnter', ...at, data: drag.data });
    drag.hasEntered = true;
    await this.cdp.send('Input.dispatchDragEvent', { type: 'dragOver', ...at, data: drag.data });
  }
}
