import type { Attachment } from '../own/connection.js';
import type { Command, ExtensionEvent, Fields, Reply, TabCommand } from './messages.js';

type Post = (command: Command, onReply: (reply: Reply) => void) => void;
type PageEvent = Extract<ExtensionEvent, { type: 'event' }>;

const CUT_OFF = /Detached while handling/;
const NOT_SENT = /not attached|No tab with/;
/** A frame that was on its way during the attaching bars commands, and leaves the debugger attached. */
const BARRED = /of different extension/;
/** What a new session knows nothing of. */
const SETTINGS =
  /\.(enable|disable|addBinding|(add|remove)ScriptToEvaluateOnNewDocument|(start|stop)Screencast)$|^(Emulation|Page|Network|Target)\.set/;

/**
 * Chrome takes an extension's debugger from a tab as soon as another extension puts a frame in its page, as password
 * managers do. Ours empties that frame and attaches again. This hides the gap: commands wait, and settings are restored.
 */
export class DebuggedTab {
  private readonly settings: TabCommand[] = [];
  private readonly held: [TabCommand, (reply: Reply) => void][] = [];
  /** Of each frame from another site: the session by which it is known, and the one that it has now. */
  private readonly frames = new Map<string, { known: string; current?: string }>();
  /** A new session would make a new world under the same name. By frame and name. */
  private readonly worlds = new Map<string, Reply>();
  /** Chrome lets the requests go that were paused. */
  private readonly paused = new Set<unknown>();
  private readonly escaped = new Set<unknown>();
  private interruptions = 0;
  private isInterrupted = false;

  constructor(
    private readonly tabId: number,
    private readonly send: Post,
    private readonly pass: (note: ExtensionEvent) => void,
  ) {}

  post(command: TabCommand, onReply: (reply: Reply) => void): void {
    const { method, params } = command;
    const world = method === 'Page.createIsolatedWorld' ? `${params.frameId} ${params.worldName}` : '';
    const known = this.escaped.delete(params.requestId) ? { result: { hasGone: true } } : this.worlds.get(world);
    if (known) onReply(known);
    else if (this.isInterrupted) this.held.push([command, onReply]);
    else {
      this.send(this.addressed(command), (reply) => {
        const { error = '' } = reply;
        if (CUT_OFF.test(error) && /^Input\.|^Page\.(navigate|reload)/.test(method)) onReply({ result: {} });
        else if (CUT_OFF.test(error) || NOT_SENT.test(error)) this.held.push([command, onReply]);
        else if (BARRED.test(error)) {
          this.held.push([command, onReply]);
          if (!this.isInterrupted) void this.resumeAfter(this.ask({ type: 'clear_frames', tabId: this.tabId }));
        } else {
          if (!error) this.noteDone(command, world, reply);
          onReply(reply);
        }
      });
    }
  }

  hear(note: ExtensionEvent): void {
    if (note.type === 'interrupted') this.interrupt();
    else if (note.type === 'reattached') void this.resumeAfter(this.restoreSession(undefined));
    else if (note.type === 'event') this.hearPage(note);
    else this.pass(note);
  }

  end(): void {
    for (const [, onReply] of this.held.splice(0)) onReply({ error: 'The page has been closed.' });
  }

  private noteDone(command: TabCommand, world: string, reply: Reply): void {
    const { method, params } = command;
    if (world) this.worlds.set(world, reply);
    if (method.startsWith('Fetch.')) this.paused.delete(params.requestId);
    if (SETTINGS.test(method)) this.settings.push({ ...command, params: { ...params, runImmediately: undefined } });
  }

  private addressed(command: TabCommand): TabCommand {
    const frame = [...this.frames.values()].find(({ known }) => known === command.sessionId);
    return { ...command, sessionId: frame?.current ?? command.sessionId };
  }

  private knownAs(sessionId: unknown): string | undefined {
    return [...this.frames.values()].find(({ current }) => current && current === sessionId)?.known;
  }

  private hearPage(note: PageEvent): void {
    const { method } = note;
    let { params } = note;
    if (method === 'Fetch.requestPaused') (params.hasGone ? this.escaped : this.paused).add(params.requestId);
    if (method === 'Page.frameNavigated') {
      const { id } = params.frame as Fields;
      for (const world of this.worlds.keys()) if (world.startsWith(`${id} `)) this.worlds.delete(world);
    }
    if (method === 'Target.attachedToTarget' && this.takeBack(params as unknown as Attachment)) return;
    if (method === 'Target.detachedFromTarget') {
      params = { ...params, sessionId: this.knownAs(params.sessionId) ?? params.sessionId };
      this.frames.delete(String(params.targetId));
    }
    this.pass({ ...note, params, sessionId: this.knownAs(note.sessionId) ?? note.sessionId });
  }

  /** True for a frame that was known before the interruption. */
  private takeBack({ sessionId, targetInfo: { targetId } }: Attachment): boolean {
    const known = this.frames.get(targetId)?.known;
    this.frames.set(targetId, { known: known ?? sessionId, current: sessionId });
    if (known) void this.restoreSession(known);
    return known !== undefined;
  }

  private interrupt(): void {
    this.isInterrupted = true;
    this.interruptions += 1;
    for (const requestId of this.paused) this.escaped.add(requestId);
    this.paused.clear();
  }

  private ask(command: Command): Promise<Reply> {
    return new Promise((resolve) => this.send(command, resolve));
  }

  private async restoreSession(sessionId: string | undefined): Promise<void> {
    const { tabId, interruptions } = this;
    // Enabling announces every context again, and Playwright's handles into the old ones are void.
    this.pass({ type: 'event', tabId, sessionId, method: 'Runtime.executionContextsCleared', params: {} });
    let due = this.settings.filter((setting) => setting.sessionId === sessionId);
    while (due.length > 0 && interruptions === this.interruptions) {
      const replies = await Promise.all(due.map((one) => this.ask({ ...this.addressed(one), isRestoring: true })));
      due = due.filter((_setting, index) => BARRED.test(replies[index]?.error ?? ''));
      if (due.length > 0) await this.ask({ type: 'clear_frames', tabId });
    }
  }

  private async resumeAfter(mending: Promise<unknown>): Promise<void> {
    const { interruptions } = this;
    this.isInterrupted = true;
    await mending;
    if (interruptions !== this.interruptions) return;
    void this.ask({ type: 'resume', tabId: this.tabId });
    this.isInterrupted = false;
    for (const [command, onReply] of this.held.splice(0)) this.post(command, onReply);
  }
}
