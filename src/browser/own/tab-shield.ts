import { readFileSync } from 'node:fs';
import { ChangeSignal } from '../../base/change-signal.js';
import { packageFile } from '../../base/installation.js';
import {
  type Aside,
  BINDING,
  HANDLING,
  type Handling,
  OPENING_KEY,
  POP_UP_GUARDED,
  SET_ASIDE,
} from '../../injected/own-tab/signals.js';
import { unlessClosed } from '../cdp.js';
import type { Attachment, Connection } from './connection.js';
import type { Message } from './transport.js';

/** A page waits for a tab in the background. */
export interface PopUpWish {
  open(): Promise<unknown>;
  /** Once the tab is guarded. */
  load(): Promise<unknown>;
}

interface Shielded {
  /** The DevTools session of the tab that it is, or is a frame of. */
  tab: string;
  targetId: string;
  handlingScript?: Promise<Record<string, unknown> | undefined>;
}

const CTRL_ENTER = { type: 'rawKeyDown', key: OPENING_KEY, code: OPENING_KEY, windowsVirtualKeyCode: 13, modifiers: 2 };
const PRESSES = ['keyDown', 'rawKeyDown', 'mousePressed'];
const USED = 'Its tab in your Chrome was used while it was at work there, so it stopped.';

let bundle: string | undefined;

/** A script that tells our code in the page something. */
function telling(type: string, detail?: unknown): string {
  return `performance.dispatchEvent(new CustomEvent('${type}', ${JSON.stringify({ detail })}))`;
}

/** Keeps a session's tabs and the owner apart: the tabs do not come to the front, and take no key, click or autofill. */
export class TabShield {
  readonly popUpWanted = new ChangeSignal<PopUpWish>();
  /** Says, in words for the owner, how a tab got out of WBT's hands. */
  readonly disturbed = new ChangeSignal<string>();
  private readonly shielded = new Map<string, Shielded>();
  private readonly scripts: string[] = [];
  /** The tabs in which the page or WBT has asked for a navigation that has not begun. */
  private readonly leaving = new Set<string | undefined>();
  private inputsUnderWay = 0;
  private pressesDue = 0;

  constructor(
    private readonly connection: Connection,
    private handling: Handling,
  ) {}

  cover({ sessionId, targetInfo: { targetId } }: Attachment, parent?: string): void {
    bundle ??= readFileSync(packageFile('dist/injected/own-tab-bundle.js'), 'utf8');
    this.shielded.set(sessionId, { targetId, tab: this.shielded.get(parent ?? '')?.tab ?? sessionId });
    void this.tell('Runtime.addBinding', { name: BINDING }, sessionId);
    for (const source of [bundle, ...this.scripts]) void this.run(source, sessionId);
    this.tellHandling(sessionId);
    this.lockInput();
  }

  setHandling(handling: Handling): void {
    if (handling === this.handling) return;
    this.handling = handling;
    for (const sessionId of this.shielded.keys()) this.tellHandling(sessionId);
    this.lockInput();
  }

  async setAside(aside: Aside): Promise<void> {
    const source = telling(SET_ASIDE, aside);
    this.scripts.push(source);
    await Promise.all([...this.shielded.keys()].map((sessionId) => this.run(source, sessionId)));
  }

  /** Every command for a tab goes through here. Chrome cannot ignore the owner's input alone, so it is let in while ours is under way. */
  post(command: Message, onReply: (reply: Message) => void): void {
    const { method = '', params = {} } = command;
    const isInput = /^Input\.dispatch/.test(method);
    if (/^Page\.(navigate|reload)/.test(method)) this.leaving.add('wbt');
    if (isInput && PRESSES.includes(String(params.type))) this.pressesDue += 1;
    if (isInput) this.countInput(1);
    this.connection.post(command, (reply) => {
      if (isInput) this.countInput(-1);
      onReply(reply);
    });
  }

  /** True for an event that is the shield's alone. */
  hear({ method, params = {}, sessionId = '' }: Message): boolean {
    if (method === 'Target.detachedFromTarget') this.shielded.delete(String(params.sessionId));
    const shielded = this.shielded.get(sessionId);
    if (method === 'Page.frameRequestedNavigation') this.leaving.add(String(params.frameId));
    if (
      method === 'Page.frameStartedNavigating' &&
      shielded?.tab === sessionId &&
      params.frameId === shielded.targetId
    ) {
      const wasAsked = [shielded.targetId, 'wbt', 'history'].some((asker) => this.leaving.delete(asker));
      if (!wasAsked) this.noteOwner();
    }
    if (method !== 'Runtime.bindingCalled' || params.name !== BINDING || !shielded) return false;
    if (params.payload === 'history') this.leaving.add('history');
    if (params.payload === 'input' && this.pressesDue === 0) this.noteOwner();
    if (params.payload === 'input') this.pressesDue = Math.max(0, this.pressesDue - 1);
    if (params.payload === 'pop_up')
      this.popUpWanted.emit(this.wishOf(shielded.tab, sessionId, params.executionContextId));
    return true;
  }

  private wishOf(tab: string, sessionId: string, contextId: unknown): PopUpWish {
    const press = { method: 'Input.dispatchKeyEvent', params: CTRL_ENTER, sessionId: tab };
    const expression = telling(POP_UP_GUARDED);
    return {
      open: () => new Promise((resolve) => this.post(press, resolve)),
      load: () => this.tell('Runtime.evaluate', { expression, contextId }, sessionId),
    };
  }

  private noteOwner(): void {
    if (this.handling !== 'person') this.disturbed.emit(USED);
  }

  private countInput(change: 1 | -1): void {
    this.inputsUnderWay += change;
    if (this.inputsUnderWay === Math.max(change, 0)) this.lockInput();
  }

  private lockInput(): void {
    const ignore = this.handling !== 'person' && this.inputsUnderWay === 0;
    for (const [sessionId, { tab }] of this.shielded)
      if (tab === sessionId) void this.tell('Input.setIgnoreInputEvents', { ignore }, sessionId);
  }

  private tellHandling(sessionId: string): void {
    const shielded = this.shielded.get(sessionId);
    if (!shielded) return;
    void shielded.handlingScript?.then(
      (added) => added && this.tell('Page.removeScriptToEvaluateOnNewDocument', added, sessionId),
    );
    shielded.handlingScript = this.run(telling(HANDLING, this.handling), sessionId);
  }

  private run(source: string, sessionId: string): Promise<Record<string, unknown> | undefined> {
    return this.tell('Page.addScriptToEvaluateOnNewDocument', { source, runImmediately: true }, sessionId);
  }

  private tell(
    method: string,
    params: Message['params'],
    sessionId: string,
  ): Promise<Record<string, unknown> | undefined> {
    return unlessClosed(this.connection.send(method, params, sessionId));
  }
}
