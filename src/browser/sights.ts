import { Pulse } from '../base/pulse.js';
import type { Visit } from './visit.js';

/** A page that the owner can watch. */
export interface Sight {
  /** Of the run, the draft, the field workflow's tab or the takeover request. */
  id: string;
  title: string;
  visit: Visit;
}

export interface ListedSight extends Pick<Sight, 'id' | 'title'> {
  is_taken_over: boolean;
  request_id?: string;
}

/** The pages that are open now. */
export class Sights {
  readonly changed = new Pulse();
  private readonly shown = new Map<string, Sight>();

  get(id: string): Sight | undefined {
    return this.shown.get(id);
  }

  all(): Sight[] {
    return [...this.shown.values()];
  }

  listed(): ListedSight[] {
    const open = this.all().filter(({ visit }) => visit.isAlive);
    return open.map(({ id, title, visit }) => ({
      id,
      title,
      is_taken_over: visit.isTakenOver,
      request_id: open.find((other) => other.visit === visit && other.id.startsWith('req_'))?.id,
    }));
  }

  show(sight: Sight): void {
    this.shown.set(sight.id, sight);
    this.changed.emit();
  }

  hide(id: string): void {
    if (this.shown.delete(id)) this.changed.emit();
  }

  /** A visit can be handed to another run, which those who watched the last one must not see under its name. */
  hideVisit(visit: Visit): void {
    for (const sight of this.all()) if (sight.visit === visit) this.hide(sight.id);
  }
}
