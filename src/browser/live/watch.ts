import type { Session } from '../session.js';
import type { Tab } from '../tab.js';
import type { LivePages } from './live-pages.js';
import { type PageState, type Report, readMessage } from './messages.js';
import { Pointing } from './pointing.js';
import { Screencast } from './screencast.js';
import { Steering } from './steering.js';

export interface Watcher {
  tell(report: Report): void;
  show(picture: Buffer): void;
  dismiss(): void;
  /** Whether the page is one that the watcher is teaching on, and no step is under way in it. */
  mayPoint(): boolean;
}

interface Followed {
  tab: Tab;
  screencast: Screencast;
  steering: Steering;
  stop(): void;
}

/** A tab's address and who has it can change with no pulse, and so can what its frames hold. */
const LOOK_MS = 500;

/** One person watching one page: it follows pop-ups, and ends when the page is no longer shown under its id. */
export class Watch {
  private readonly session?: Session;
  private readonly cleanUps: (() => void)[] = [];
  private readonly pointing = new Pointing(
    () => (this.watcher.mayPoint() ? this.shown?.tab : undefined),
    (outline) => this.shown && this.watcher.tell(this.shown.redactor.clean(outline)),
  );
  private followed?: Followed;
  private toldState?: string;
  private sentPicture?: Buffer;
  private isDrawing = false;
  private isStopped = false;

  constructor(
    private readonly livePages: LivePages,
    private readonly id: string,
    private readonly watcher: Watcher,
  ) {
    this.session = livePages.get(id)?.session;
    const look = (): void => this.look();
    const timer = setInterval(() => {
      look();
      if (this.steerable) this.followed?.steering.prepare();
    }, LOOK_MS);
    this.cleanUps.push(() => clearInterval(timer), livePages.changed.listen(look));
    if (this.session) this.cleanUps.push(this.session.changed.listen(look));
    look();
  }

  hear(json: string): void {
    const message = readMessage(json);
    if (!message) return;
    if (message.type === 'drawn') {
      this.isDrawing = false;
      this.sendPicture();
    } else if (message.type === 'glance') {
      this.pointing.take(message);
    } else if (message.type === 'dialog') {
      if (this.shown?.isTakenOver) this.shown.dialog?.answer(message.isAccepted, message.text);
    } else if (message.type !== 'close_pop_up' || this.shown?.isInPopUp) {
      this.followed?.steering.take(message);
    }
  }

  stop(): void {
    this.isStopped = true;
    for (const cleanUp of this.cleanUps.splice(0)) cleanUp();
    this.followed?.stop();
    this.followed = undefined;
  }

  private get shown(): Session | undefined {
    const { session } = this;
    return !this.isStopped && session?.isAlive && this.livePages.get(this.id)?.session === session
      ? session
      : undefined;
  }

  private get steerable(): Tab | undefined {
    const session = this.shown;
    return session?.isTakenOver && !session.dialog ? session.tab : undefined;
  }

  private look(): void {
    if (this.isStopped) return;
    const session = this.shown;
    if (!session) {
      this.stop();
      this.watcher.tell({ type: 'ended' });
      this.watcher.dismiss();
      return;
    }
    if (session.tab !== this.followed?.tab) this.follow(session.tab);
    if (!session.isTakenOver) this.followed?.steering.release();
    this.sendState(session);
    this.sendPicture();
  }

  private follow(tab: Tab): void {
    this.followed?.stop();
    const screencast = Screencast.of(tab);
    const steering = new Steering(tab, () => this.steerable === tab);
    const stopWatching = screencast.watch(() => this.sendPicture());
    const stop = (): void => {
      stopWatching();
      steering.release();
    };
    this.followed = { tab, screencast, steering, stop };
  }

  private sendState({ tab, dialog, isTakenOver, isInPopUp, redactor }: Session): void {
    const state: PageState = {
      type: 'state',
      address: tab.url,
      isTakenOver,
      isPopUp: isInPopUp,
      dialog: dialog && { type: dialog.type, message: dialog.message, defaultValue: dialog.defaultValue },
    };
    const json = JSON.stringify(state);
    if (json === this.toldState) return;
    this.toldState = json;
    const clean = (text: string): string => redactor.clean(text);
    this.watcher.tell({
      ...state,
      address: clean(state.address),
      dialog: state.dialog && { ...state.dialog, message: clean(state.dialog.message) },
    });
  }

  /** One picture is under way at a time. A slow watcher skips to the newest, and holds up nobody else. */
  private sendPicture(): void {
    const picture = this.followed?.screencast.latest;
    if (!picture || picture === this.sentPicture || this.isDrawing) return;
    this.isDrawing = true;
    this.sentPicture = picture;
    this.watcher.show(picture);
  }
}
