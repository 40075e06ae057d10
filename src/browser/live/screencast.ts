import { ChangeSignal } from '../../base/change-signal.js';
import type { Point } from '../../injected/pointer.js';
import { unlessClosed } from '../cdp.js';
import type { Tab } from '../tab.js';

const FRAME_GAP_MS = 40;
const PAUSE_MS = 700;

const screencasts = new WeakMap<Tab, Screencast>();

/** The pictures of one tab, shared by all who watch it. The browser makes none while nobody does. */
export class Screencast {
  latest?: Buffer;
  private readonly changed = new ChangeSignal();
  private watchers = 0;
  /** Since the last start. */
  private hasFrame = false;
  private checkTimer?: NodeJS.Timeout;
  private size?: { width: number; height: number };

  private constructor(private readonly tab: Tab) {
    const { cdp } = tab.main;
    cdp.on('Page.screencastFrame', ({ data, metadata, sessionId }) => {
      setTimeout(() => unlessClosed(cdp.send('Page.screencastFrameAck', { sessionId })), FRAME_GAP_MS);
      this.size = { width: metadata.deviceWidth, height: metadata.deviceHeight };
      const picture = Buffer.from(data, 'base64');
      if (!this.hasFrame && this.latest?.equals(picture)) clearTimeout(this.checkTimer);
      this.hasFrame = true;
      this.publish(picture);
    });
  }

  static of(tab: Tab): Screencast {
    const screencast = screencasts.get(tab) ?? new Screencast(tab);
    screencasts.set(tab, screencast);
    return screencast;
  }

  /** Returns the function that stops watching. */
  watch(onPicture: () => void): () => void {
    const stopListening = this.changed.listen(onPicture);
    this.watchers += 1;
    if (this.watchers === 1) this.start();
    return () => {
      stopListening();
      this.watchers -= 1;
      if (this.watchers > 0) return;
      this.latest = undefined;
      unlessClosed(this.tab.main.cdp.send('Page.stopScreencast'));
    };
  }

  /** The size of the picture in the page's own pixels, which differ from the screen's where the page is zoomed. */
  async extent(): Promise<Point> {
    const { cssVisualViewport } = await this.tab.main.cdp.send('Page.getLayoutMetrics');
    const { zoom = 1, clientWidth, clientHeight } = cssVisualViewport;
    return this.size ? { x: this.size.width / zoom, y: this.size.height / zoom } : { x: clientWidth, y: clientHeight };
  }

  private async start(): Promise<void> {
    const { tab } = this;
    if (this.watchers === 0 || !tab.isOpen) return;
    this.hasFrame = false;
    this.checkSoon();
    unlessClosed(tab.main.cdp.send('Page.stopScreencast'));
    await unlessClosed(tab.main.cdp.send('Page.startScreencast', { format: 'jpeg', quality: 75 }));
  }

  /**
   * The browser drops frames when it is busy, the last one too, and refuses to start between two documents. A new
   * start brings a new frame, so there is one whenever the pictures pause, until it shows nothing new.
   */
  private checkSoon(): void {
    clearTimeout(this.checkTimer);
    this.checkTimer = setTimeout(async () => {
      // A tab that is out of sight may never paint by itself.
      const picture = this.watchers > 0 && !this.hasFrame && (await unlessClosed(this.tab.capture()));
      if (picture && !this.hasFrame) this.publish(picture);
      await this.start();
    }, PAUSE_MS).unref();
  }

  private publish(picture: Buffer): void {
    if (this.watchers === 0 || this.latest?.equals(picture)) return;
    this.latest = picture;
    this.checkSoon();
    this.changed.emit();
  }
}
