import type { Page, Frame as PlaywrightFrame } from 'playwright-core';
import type { ChangeSignal } from '../base/change-signal.js';
import { headline } from '../base/errors.js';
import { type Cdp, unlessClosed } from './cdp.js';
import { withShortcut } from './direct-cdp.js';
import { type Bounded, Frame } from './frame.js';
import type { Challenge } from './http-auth.js';
import { PageTools } from './page-tools.js';
import { Pointer } from './pointer.js';
import { SessionStorage } from './session-storage.js';
import type { Silence } from './silence.js';

export interface TabOwner {
  bounded: Bounded;
  silence: Silence;
  changed: ChangeSignal;
  /** Every frame id seen, so that a paused request can be traced to its session. */
  frameIds: Set<string>;
  challenge?: Challenge;
  expectPopUp(): void;
}

export interface FrameTree {
  frame: { id: string; parentId?: string };
  childFrames?: FrameTree[];
}

/** For a 401 with no body, the browser shows an error page of its own. */
const EMPTY_REFUSAL = /HTTP_RESPONSE_CODE_FAILURE|INVALID_AUTH_CREDENTIALS/;
const ERROR_PAGE_MS = 2000;
const SHIFT_HELD = 8;

/** One page of the browser: its frames, and trusted input to it. */
export class Tab {
  readonly main: Frame;
  readonly pointer: Pointer;
  readonly sessionStorage: SessionStorage;
  readonly tools: PageTools;
  /** When the page last said that it is about to leave, until it has. */
  leavingSince?: number;
  private readonly remoteFrames = new Map<PlaywrightFrame, Promise<Cdp | undefined>>();
  private readonly knownFrames = new Map<string, Frame>();

  private constructor(
    private readonly page: Page,
    cdp: Cdp,
    readonly id: string,
    readonly contextId: string | undefined,
    private readonly owner: TabOwner,
  ) {
    this.main = new Frame(id, cdp, owner.bounded);
    this.pointer = new Pointer(cdp, page.mouse, (sent) => this.input(sent));
    this.sessionStorage = new SessionStorage(page, cdp);
    this.tools = new PageTools(id, cdp, owner.bounded, owner.changed);
    owner.frameIds.add(id);
    const setLeaving = (frameId: string, since: number | undefined): void => {
      if (frameId === id) this.leavingSince = since;
      owner.changed.emit();
    };
    cdp.on('Page.frameRequestedNavigation', ({ frameId, disposition }) => {
      if (disposition === 'currentTab') setLeaving(frameId, performance.now());
    });
    cdp.on('Page.frameNavigated', ({ frame }) => {
      if (frame.id === id) this.main.forgetDocument();
      setLeaving(frame.id, undefined);
    });
    cdp.on('Page.navigatedWithinDocument', ({ frameId }) => setLeaving(frameId, undefined));
    cdp.on('Page.frameStoppedLoading', ({ frameId }) => setLeaving(frameId, undefined));
    cdp.on('Page.windowOpen', () => owner.expectPopUp());
    cdp.on('Page.frameAttached', ({ frameId }) => owner.frameIds.add(frameId));
    // A frame changes process as it navigates, which ends its session or calls for one.
    page.on('framenavigated', (frame) => {
      if (frame.parentFrame()) this.remoteFrames.set(frame, this.attachRemote(frame));
    });
    page.on('framedetached', (frame) => this.remoteFrames.delete(frame));
  }

  static async attach(page: Page, owner: TabOwner): Promise<Tab> {
    const cdp = withShortcut(await page.context().newCDPSession(page));
    const { targetInfo } = await cdp.send('Target.getTargetInfo');
    const tab = new Tab(page, cdp, targetInfo.targetId, targetInfo.browserContextId, owner);
    await Promise.all([cdp.send('Page.enable'), tab.sessionStorage.follow()]);
    return tab;
  }

  get isOpen(): boolean {
    return !this.page.isClosed();
  }

  get url(): string {
    return this.page.url();
  }

  /** The main frame first, then every frame inside it, whichever process draws it. */
  async frames(): Promise<Frame[]> {
    const children = this.page.frames().filter((frame) => frame.parentFrame());
    if (children.length === 0) return [this.main];
    for (const frame of children) {
      if (!this.remoteFrames.has(frame)) this.remoteFrames.set(frame, this.attachRemote(frame));
    }
    const remote = await this.owner.bounded(Promise.all(children.map((frame) => this.remoteFrames.get(frame))));
    const frames = [this.main];
    for (const cdp of [this.main.cdp, ...remote.filter((cdp) => cdp !== undefined)]) {
      const found = await this.owner.bounded(unlessClosed(cdp.send('Page.getFrameTree')));
      if (found) this.collectFrames(found.frameTree, cdp, frames);
    }
    return frames;
  }

  /** Settles when every process that draws the tab has answered. */
  ping(): Promise<unknown> {
    const sessions = [this.main.cdp, ...this.remoteFrames.values()];
    return Promise.allSettled(sessions.map(async (cdp) => (await cdp)?.send('Runtime.evaluate', { expression: '0' })));
  }

  async goto(url: string, timeout: number): Promise<number | undefined> {
    if (this.owner.silence.isSuspected) await this.endEarlierLoad();
    try {
      const response = await this.owner.bounded(this.page.goto(url, { waitUntil: 'domcontentloaded', timeout }));
      return response?.status();
    } catch (error) {
      if (!this.owner.challenge?.isTop || !EMPTY_REFUSAL.test(headline(error))) throw error;
      await unlessClosed(this.page.waitForURL(/^chrome-error:/, { timeout: ERROR_PAGE_MS }));
      return 401;
    }
  }

  async historyEntry(): Promise<number | undefined> {
    const { entries, currentIndex } = await this.owner.bounded(this.main.cdp.send('Page.getNavigationHistory'));
    return entries[currentIndex]?.id;
  }

  /** False if it is there already, or the entry has gone. */
  async goBackTo(entryId: number): Promise<boolean> {
    if ((await this.historyEntry()) === entryId) return false;
    this.leavingSince = performance.now();
    return (await unlessClosed(this.main.cdp.send('Page.navigateToHistoryEntry', { entryId }))) !== undefined;
  }

  press(key: string): Promise<void> {
    return this.input(this.page.keyboard.press(key));
  }

  insertText(text: string): Promise<void> {
    return this.input(this.page.keyboard.insertText(text));
  }

  /** Some scripts look at a box only when a key comes up, so Shift follows. The page takes the three in order. */
  async insertWithKey(text: string): Promise<void> {
    const { cdp } = this.main;
    const shift = { key: 'Shift', code: 'ShiftLeft', windowsVirtualKeyCode: 16, location: 1 };
    await this.input(
      Promise.all([
        text !== '' && cdp.send('Input.insertText', { text }),
        cdp.send('Input.dispatchKeyEvent', { ...shift, type: 'rawKeyDown', modifiers: SHIFT_HELD }),
        cdp.send('Input.dispatchKeyEvent', { ...shift, type: 'keyUp' }),
      ]),
    );
  }

  typeKeys(text: string): Promise<void> {
    return this.input(this.page.keyboard.type(text));
  }

  capture(): Promise<Buffer> {
    return this.page.screenshot({ type: 'jpeg', quality: 60, timeout: 5000, caret: 'initial' });
  }

  async bringToFront(): Promise<void> {
    await this.owner.bounded(unlessClosed(this.page.bringToFront()));
  }

  async close(): Promise<void> {
    await unlessClosed(this.page.close());
  }

  /** A page is silent too while the next one is being fetched, and that must not cut a new load short. */
  private async endEarlierLoad(): Promise<void> {
    this.owner.silence.suspect();
    await this.owner.bounded(unlessClosed(this.main.cdp.send('Page.stopLoading')).then(() => this.ping()));
  }

  /** A click or key that closes its own pop-up is never acknowledged. */
  private async input(sent: Promise<unknown>): Promise<void> {
    try {
      await this.owner.bounded(sent);
    } catch (error) {
      if (this.isOpen) throw error;
    }
  }

  /** Playwright refuses a session for a frame that shares its parent's process. */
  private async attachRemote(frame: PlaywrightFrame): Promise<Cdp | undefined> {
    const cdp = await unlessClosed(this.page.context().newCDPSession(frame).then(withShortcut));
    cdp?.on('Page.frameAttached', ({ frameId }) => this.owner.frameIds.add(frameId));
    if (cdp) await unlessClosed(cdp.send('Page.enable'));
    return cdp;
  }

  private collectFrames({ frame: { id, parentId }, childFrames = [] }: FrameTree, cdp: Cdp, into: Frame[]): void {
    const parent = into.find((frame) => frame.id === parentId);
    if (parent && !into.some((frame) => frame.id === id)) {
      const known = this.knownFrames.get(id);
      const frame = known?.cdp === cdp ? known : new Frame(id, cdp, this.owner.bounded, parent);
      this.knownFrames.set(id, frame);
      this.owner.frameIds.add(id);
      into.push(frame);
    }
    for (const child of childFrames) this.collectFrames(child, cdp, into);
  }
}
