import type {
  Command,
  ExtensionEvent,
  Fields,
  FromExtension,
  Role,
  ToExtension,
} from '../../browser/extension/messages.js';
import { asPaused, attach, clearFrames } from './attaching.js';
import { cancelDownload, followDownload } from './downloads.js';
import { evidenceIn } from './evidence.js';
import { dial } from './handshake.js';
import { loadPairing, type PopUpRequest, type State } from './state.js';

const RETRY_MS = 2000;
const CODE = /^(\d{1,5})(-[\da-f]{5}){4}$/;

/** The extension's service worker. It touches no tab but those that it opened for the server and those that the owner gave it. */
export class ExtensionWorker {
  private socket?: WebSocket;
  private dialling?: Promise<void>;
  /** The tabs whose debugger is away, or not restored yet. */
  private readonly interrupted = new Set<number>();
  private readonly taughtPopUps = new Set<number | undefined>();
  /** Each ends the watch on a tab's requests. */
  private readonly watches = new Map<number, () => void>();

  constructor(private readonly state: State) {}

  connect(): Promise<void> {
    if (this.socket) return Promise.resolve();
    this.dialling ??= this.dialOnce().finally(() => {
      this.dialling = undefined;
    });
    return this.dialling;
  }

  /** Gives what went wrong, if anything did. */
  async grant(request: PopUpRequest): Promise<string | undefined> {
    if (request.type === 'pair') return this.pair(request.code.trim().toLowerCase());
    if (request.type === 'unpair') await this.unpair();
    await this.connect();
    if (!('tabId' in request)) return undefined;
    if ('url' in request) return this.socket ? void this.send(request) : 'WBT is not running.';
    const { type, tabId } = request;
    if (type === 'take_back' || (type === 'stop' && !this.socket)) return void (await this.release(tabId));
    if (!this.socket) return 'WBT is not running.';
    if (type !== 'stop') await this.attach(tabId, type === 'teach' ? 'taught' : 'lent');
    this.note({ type, tabId });
    return undefined;
  }

  hearEvent({ tabId, sessionId }: chrome.debugger.DebuggerSession, method: string, all: Fields): void {
    const role = this.roleOf(tabId);
    const params = role === 'taught' ? evidenceIn(method, all) : all;
    if (tabId === undefined || !role || !params) return;
    if (method === 'Page.downloadWillBegin' && role !== 'taught')
      void followDownload(params, (news, fields) => this.send({ type: 'event', tabId, method: news, params: fields }));
    this.note({ type: 'event', tabId, sessionId, method, params });
  }

  /** Chrome gives the same reason when the tab is closed and when it shows another extension's frame. */
  async hearDetached(tabId: number | undefined, reason: string): Promise<void> {
    if (tabId === undefined || !this.roleOf(tabId)) return;
    this.interrupted.add(tabId);
    this.note({ type: 'interrupted', tabId });
    const [outcome] =
      reason === 'target_closed' ? await Promise.allSettled([clearFrames(tabId).then(() => attach(tabId))]) : [];
    if (outcome?.status === 'fulfilled') this.note({ type: 'reattached', tabId });
    else await this.release(tabId);
  }

  async hearPopUp(tabId: number, openerId: number): Promise<void> {
    const role = this.roleOf(openerId);
    if (!role || this.roleOf(tabId)) return;
    if (role === 'taught') this.taughtPopUps.add(tabId);
    await this.attach(tabId, role);
    this.note({ type: 'opened', tabId, openerId });
  }

  private forget(tabId: number): void {
    if (!this.roleOf(tabId)) return;
    this.watches.get(tabId)?.();
    this.watches.delete(tabId);
    this.interrupted.delete(tabId);
    this.note({ type: 'gone', tabId });
    delete this.state.roles[tabId];
    this.save('roles');
  }

  private roleOf(tabId: number | undefined): Role | undefined {
    return tabId === undefined ? undefined : this.state.roles[tabId];
  }

  private save(...keys: (keyof State)[]): void {
    const { state } = this;
    void chrome.storage.session.set(Object.fromEntries(['epoch' as const, ...keys].map((key) => [key, state[key]])));
  }

  private send(message: FromExtension): void {
    this.socket?.send(JSON.stringify(message));
  }

  private note(note: ExtensionEvent): void {
    const { state } = this;
    if (this.roleOf(note.tabId) !== 'taught') {
      this.send(note);
      return;
    }
    state.lastNumber += 1;
    const numbered = { ...note, number: state.lastNumber };
    state.unacknowledged.push(numbered);
    this.save('lastNumber', 'unacknowledged');
    this.send(numbered);
  }

  private async pair(code: string): Promise<string | undefined> {
    const port = Number(CODE.exec(code)?.[1]);
    if (!port || port > 65_535) return 'That is not a pairing code. "wbt extension" prints one.';
    await this.dialling;
    await chrome.storage.local.set({ pairing: { port, token: code } });
    await this.connect();
    if (this.socket) return undefined;
    await chrome.storage.local.remove('pairing');
    return this.state.connection === 'no_server'
      ? 'WBT is not running at that port.'
      : 'That code has been used or has expired.';
  }

  private async unpair(): Promise<void> {
    await chrome.storage.local.remove('pairing');
    await Promise.all(Object.keys(this.state.roles).map((tabId) => this.release(Number(tabId))));
    this.socket?.close();
  }

  private async dialOnce(): Promise<void> {
    const pairing = await loadPairing();
    if (!pairing) return;
    const connection = await dial(pairing, this.state, (socket, token) => {
      if (token) void chrome.storage.local.set({ pairing: { ...pairing, token } });
      this.socket = socket;
      socket.onmessage = ({ data }) => this.hear(JSON.parse(data));
      socket.onclose = () => this.noteConnection('no_server');
      for (const message of this.state.unacknowledged) this.send(message);
    });
    this.noteConnection(connection);
  }

  private noteConnection(connection: State['connection']): void {
    this.state.connection = connection;
    this.save('connection');
    if (connection === 'connected') return;
    this.socket = undefined;
    this.hear({ type: 'status', waiting: [] });
    // A run's tab must not be left to send a form with nobody watching.
    for (const [tabId, role] of Object.entries(this.state.roles))
      if (role !== 'taught') void this.release(Number(tabId));
    if (Object.keys(this.state.roles).length > 0) setTimeout(() => this.connect(), RETRY_MS);
  }

  private hear(message: ToExtension): void {
    const { state } = this;
    if (message.type === 'status') {
      const isNews = message.news && !message.news.url && message.news.message !== state.status.news?.message;
      if (isNews) void Promise.allSettled([chrome.action.openPopup()]);
      state.status = message;
      this.save('status');
      void chrome.action.setBadgeText({ text: String(message.waiting.length || '') });
    } else if (message.type === 'acknowledge') {
      state.unacknowledged = state.unacknowledged.filter(
        (note) => 'number' in note && (note.number ?? 0) > message.number,
      );
      this.save('unacknowledged');
    } else {
      this.obey(message).then(
        (result) => this.send({ type: 'reply', id: message.id, result }),
        (error: Error) => this.send({ type: 'reply', id: message.id, error: error.message }),
      );
    }
  }

  private async obey(command: Command): Promise<Fields | undefined> {
    if (command.type === 'release') return void (await this.release(command.tabId));
    if (command.type === 'resume') return void this.interrupted.delete(command.tabId);
    if (command.type === 'clear_frames') return this.roleOf(command.tabId) && clearFrames(command.tabId);
    if (command.type === 'cancel_download') return void (await cancelDownload(command.guid));
    if (command.type === 'show') {
      const [before] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
      const active = before?.id === command.tabId || this.taughtPopUps.has(before?.id);
      const { windowId } = await chrome.tabs.create({ url: command.url, active });
      return void (active && (await chrome.windows.update(windowId, { focused: true })));
    }
    if (command.type === 'open') {
      const { id: tabId = 0 } = await chrome.tabs.create({ url: 'about:blank', active: false });
      await this.attach(tabId, 'run');
      return { tabId };
    }
    const { tabId, sessionId, method, params, isRestoring } = command;
    if (!this.roleOf(tabId)) throw new Error('The page has been closed.');
    if (this.interrupted.has(tabId) && !isRestoring) throw new Error('The debugger is not attached.');
    return (await chrome.debugger.sendCommand({ tabId, sessionId }, method, params)) as Fields | undefined;
  }

  private async attach(tabId: number, role: Role): Promise<void> {
    await attach(tabId);
    this.state.roles[tabId] = role;
    this.save('roles');
    if (role !== 'taught') this.watchRequests(tabId);
  }

  private watchRequests(tabId: number): void {
    const { onBeforeRequest } = chrome.webRequest;
    const hear = (request: chrome.webRequest.OnBeforeRequestDetails): undefined => {
      if (this.interrupted.has(tabId) && (request.method !== 'GET' || request.type === 'main_frame'))
        this.send({ type: 'event', tabId, method: 'Fetch.requestPaused', params: asPaused(request) });
    };
    onBeforeRequest.addListener(hear, { tabId, urls: ['http://*/*', 'https://*/*'] }, ['requestBody']);
    this.watches.set(tabId, () => onBeforeRequest.removeListener(hear));
  }

  private async release(tabId: number): Promise<void> {
    const role = this.roleOf(tabId);
    if (!role) return;
    await Promise.allSettled([role === 'run' ? chrome.tabs.remove(tabId) : chrome.debugger.detach({ tabId })]);
    this.forget(tabId);
  }
}
