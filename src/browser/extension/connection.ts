import { ChangeSignal } from '../../base/change-signal.js';
import { Deadline } from '../../base/deadline.js';
import { DebuggedTab } from './debugged-tab.js';
import type { Command, ExtensionEvent, Fields, FromExtension, Greeting, Reply, ToExtension } from './messages.js';

export interface Socket {
  send(message: ToExtension): void;
  close(): void;
}

export type Pairing = 'none' | 'paired' | 'other_port';

export const OTHER_PORT = "WBT's port has changed since the extension was paired, so that cannot find it.";
export const PAIR_AGAIN = 'Press Unpair in its pop-up, and pair it again with "wbt extension".';

/** A worker that Chrome has stopped is woken by an alarm within 30 seconds. */
export const RETURN_MS = 35_000;

/** The way to the paired extension. Its worker comes and goes, and each time connects anew. */
export class ExtensionConnection {
  readonly changed = new ChangeSignal();
  readonly events = new ChangeSignal<ExtensionEvent>();
  /** The tabs that somebody here is using. The extension is told to let go of any other. */
  readonly claimed = new Set<number>();
  userAgent = '';
  private socket?: Socket;
  private epoch = '';
  private lastNumber = 0;
  private lastId = 0;
  private readonly tabs = new Map<number, DebuggedTab>();
  private readonly replies = new Map<number, (reply: Reply) => void>();

  get isConnected(): boolean {
    return this.socket !== undefined;
  }

  /** One extension at a time: the first keeps its place. */
  connect(socket: Socket, { epoch, agent, tabs }: Extract<Greeting, { type: 'credential' }>): boolean {
    const isSameBrowser = epoch === this.epoch;
    if (this.socket && !isSameBrowser) return false;
    if (this.socket) this.disconnect(this.socket);
    Object.assign(this, { socket, epoch, userAgent: agent, lastNumber: isSameBrowser ? this.lastNumber : 0 });
    for (const tabId of isSameBrowser ? [] : [...this.claimed]) this.pass({ type: 'gone', tabId });
    for (const tabId of tabs) if (!this.claimed.has(tabId)) this.release(tabId);
    this.changed.emit();
    return true;
  }

  disconnect(socket: Socket): void {
    if (socket !== this.socket) return;
    this.socket = undefined;
    socket.close();
    for (const reply of this.replies.values()) reply({ error: 'The browser has been closed.' });
    this.replies.clear();
    for (const tab of this.tabs.values()) tab.end();
    this.changed.emit();
  }

  hear(message: FromExtension): void {
    if (message.type === 'reply') {
      this.replies.get(message.id)?.(message);
      this.replies.delete(message.id);
      return;
    }
    const { number } = message;
    if (number === undefined || number > this.lastNumber) this.pass(message);
    if (number === undefined) return;
    this.lastNumber = Math.max(this.lastNumber, number);
    this.tell({ type: 'acknowledge', number });
  }

  tell(message: ToExtension): void {
    this.socket?.send(message);
  }

  /** With a callback, a reply keeps its place among the events. */
  post(command: Command, onReply: (reply: Reply) => void): void {
    if (command.type === 'command' && this.socket) this.tabAt(command.tabId).post(command, onReply);
    else this.send(command, onReply);
  }

  ask(command: Command): Promise<Fields> {
    return new Promise((resolve, reject) =>
      this.post(command, ({ result = {}, error }) =>
        error === undefined ? resolve(result) : reject(new Error(error)),
      ),
    );
  }

  release(tabId: number): void {
    this.claimed.delete(tabId);
    this.post({ type: 'release', tabId }, () => undefined);
  }

  whenConnected(deadline = new Deadline(RETURN_MS)): Promise<boolean> {
    return this.changed.until(deadline, () => this.isConnected, Boolean);
  }

  private send(command: Command, onReply: (reply: Reply) => void): void {
    if (!this.socket) {
      onReply({ error: 'The browser has been closed.' });
      return;
    }
    this.lastId += 1;
    this.replies.set(this.lastId, onReply);
    this.socket.send({ ...command, id: this.lastId });
  }

  private tabAt(tabId: number): DebuggedTab {
    const tab = this.tabs.get(tabId) ?? new DebuggedTab(tabId, this.send.bind(this), (note) => this.events.emit(note));
    this.tabs.set(tabId, tab);
    return tab;
  }

  private pass(note: ExtensionEvent): void {
    const tab = this.tabs.get(note.tabId);
    if (tab) tab.hear(note);
    else this.events.emit(note);
    if (note.type !== 'gone') return;
    this.tabs.delete(note.tabId);
    // Playwright hears of the closing a turn later, and must not take an error for the page's answer.
    setImmediate(() => tab?.end());
  }
}
