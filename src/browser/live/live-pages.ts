import { ChangeSignal } from '../../base/change-signal.js';
import type { Session } from '../session.js';

/** A page that the owner can watch. */
export interface LivePage {
  /** The id of the run, the draft, the field workflow's tab or the takeover request. */
  id: string;
  title: string;
  session: Session;
}

export interface ListedLivePage extends Pick<LivePage, 'id' | 'title'> {
  is_taken_over: boolean;
  request_id?: string;
}

/** The pages that are open now. */
export class LivePages {
  readonly changed = new ChangeSignal();
  private readonly shown = new Map<string, LivePage>();

  get(id: string): LivePage | undefined {
    return this.shown.get(id);
  }

  all(): LivePage[] {
    return [...this.shown.values()];
  }

  listed(): ListedLivePage[] {
    const open = this.all().filter(({ session }) => session.isAlive);
    return open.map(({ id, title, session }) => ({
      id,
      title,
      is_taken_over: session.isTakenOver,
      request_id: open.find((other) => other.session === session && other.id.startsWith('req_'))?.id,
    }));
  }

  show(livePage: LivePage): void {
    this.shown.set(livePage.id, livePage);
    this.changed.emit();
  }

  hide(id: string): void {
    if (this.shown.delete(id)) this.changed.emit();
  }

  /** A session can be handed to another run, which those who watched the last one must not see under its name. */
  hideSession(session: Session): void {
    for (const livePage of this.all()) if (livePage.session === session) this.hide(livePage.id);
  }
}
