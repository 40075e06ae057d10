import { Pulse } from '../../base/pulse.js';
import type { Point } from '../../injected/pointer.js';
import { unlessClosed } from '../cdp.js';
import type { Tab } from '../tab.js';

const FRAME_GAP_MS = 40;
const FIRST_PICTURE_MS = 700;

const screencasts = new WeakMap<Tab, Screencast>();

/** The pictures of one tab, shared by all who watch it. The browser makes none while nobody does. */
export class Screencast {
  latest?: Buffer;
  private readonly changed = new Pulse();
  private watchers = 0;
  private size?: { width: number; height: number };

  private constructor(private readonly tab: Tab) {
    const { cdp } = tab.main;
    cdp.on('Page.screencastFrame', ({ data, metadata, sessionId }) => {
      setTimeout(() => unlessClosed(cdp.send('Page.screencastFrameAck', { sessionId })), FRAME_GAP_MS);
      this.size = { width: metadata.deviceWidth, height: metadata.deviceHeight };
      this.publish(Buffer.from(data, 'base64'));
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

  private start(): void {
    unlessClosed(this.tab.main.cdp.send('Page.startScreencast', { format: 'jpeg', quality: 75 }));
    // A tab that is idle or out of sight may never paint by itself.
    setTimeout(async () => {
      const picture = this.watchers > 0 && !this.latest && (await unlessClosed(this.tab.capture()));
      if (picture && !this.latest) this.publish(picture);
    }, FIRST_PICTURE_MS).unref();
  }

  private publish(picture: Buffer): void {
    if (this.watchers === 0) return;
    this.latest = picture;
    this.changed.emit();
  }
}
