import { Deadline } from '../../base/deadline.js';
import type { Point } from '../../injected/pointer.js';
import { unlessClosed } from '../cdp.js';
import type { Tab } from '../tab.js';
import { sendComposition, sendKey, sendText } from './keyboard.js';
import type { Input } from './messages.js';
import { Mouse } from './mouse.js';
import { Screencast } from './screencast.js';
import { drawSelectsInPage } from './selects.js';

const LONGEST_QUEUE = 1000;
/** Enough to keep the shape of a quick drag, and too few to lag behind the hand. */
const MOVES_KEPT = 8;
const INPUT_MS = 5000;
const RESTYLE_MS = 500;

function isMove(input: Input | undefined): boolean {
  return input?.type === 'mouse' && input.action === 'move';
}

/** Plays one watcher's input to one tab, in order. Nothing of it is kept, and no failure is logged: it could quote a key. */
export class Steering {
  private readonly queue: Input[] = [];
  private isPlaying = false;
  private extent?: Point;
  private hasRestyled = false;

  constructor(
    private readonly tab: Tab,
    /** Asked when input arrives, and again just before it is played. */
    private readonly isAllowed: () => boolean,
  ) {}

  take(input: Input): void {
    if (!this.isAllowed() || this.queue.length >= LONGEST_QUEUE) return;
    if (isMove(input) && this.queue.length >= MOVES_KEPT && isMove(this.queue.at(-1))) this.queue.pop();
    this.queue.push(input);
    if (!this.isPlaying) this.playAll();
  }

  /** Done ahead of a click where it can be, since it may move things on the page a little. */
  async prepare(): Promise<void> {
    this.hasRestyled = true;
    await new Deadline(RESTYLE_MS).attempt(drawSelectsInPage(this.tab, true));
  }

  /** Leaves the page as it was found. */
  release(): void {
    this.queue.length = 0;
    if (!this.hasRestyled) return;
    this.hasRestyled = false;
    unlessClosed(Mouse.of(this.tab.main.cdp).letGo());
    drawSelectsInPage(this.tab, false);
  }

  private async playAll(): Promise<void> {
    this.isPlaying = true;
    for (let input = this.queue.shift(); input; input = this.queue.shift()) {
      // Input that opens a dialog is not acknowledged until that is answered.
      await new Deadline(INPUT_MS).attempt(unlessClosed(this.play(input)));
    }
    this.isPlaying = false;
  }

  private async pointOf({ x, y }: Point, isFresh: boolean): Promise<Point> {
    if (isFresh || !this.extent) this.extent = await Screencast.of(this.tab).extent();
    return { x: x * this.extent.x, y: y * this.extent.y };
  }

  private async play(input: Input): Promise<unknown> {
    const { tab, isAllowed } = this;
    const { cdp } = tab.main;
    const isPress = input.type === 'mouse' && input.action === 'down';
    const mayOpenSelect = isPress || (input.type === 'key' && input.key === 'Tab' && input.action === 'up');
    if (mayOpenSelect && isAllowed()) await this.prepare();
    const at = 'x' in input ? await this.pointOf(input, isPress) : { x: 0, y: 0 };
    if (!isAllowed()) return undefined;
    switch (input.type) {
      case 'mouse':
        return Mouse.of(cdp).act(input, at);
      case 'wheel':
        return cdp.send('Input.dispatchMouseEvent', {
          type: 'mouseWheel',
          ...at,
          deltaX: input.deltaX,
          deltaY: input.deltaY,
        });
      case 'key':
        return sendKey(cdp, input);
      case 'text':
        return sendText(cdp, input.text, isAllowed);
      case 'composition':
        return sendComposition(cdp, input.text, input.isFinal);
      case 'back':
      case 'reload':
        return this.revisit(input.type === 'back');
      case 'close_pop_up':
        return tab.close();
    }
  }

  /** Loads an address of the history anew. A true reload would post a form again. */
  private async revisit(isBack: boolean): Promise<void> {
    const { cdp } = this.tab.main;
    const { entries, currentIndex } = await cdp.send('Page.getNavigationHistory');
    const current = entries[currentIndex];
    // A reload can leave the same address in the history twice.
    const entry = isBack ? entries.slice(0, currentIndex).findLast(({ url }) => url !== current?.url) : current;
    if (!entry?.url.startsWith('http') || !this.isAllowed()) return;
    if (isBack) await this.tab.goBackTo(entry.id);
    else await this.tab.goto(entry.url, INPUT_MS);
  }
}
