import type { Db } from '../store/database.js';
import { addEvents, type NewEvent } from '../store/problems.js';
import type { Run } from '../store/runs.js';
import { SERVER } from './ledger.js';

/** How far the console may lag behind a run. */
const FLUSH_MS = 400;

/** A run's steps, recorded several at a time: a commit for each would take longer than most steps. */
export class StepLog {
  private unwritten: NewEvent[] = [];
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly db: Db,
    private readonly run: Pick<Run, 'id' | 'problem_id'>,
  ) {}

  add(detail: NewEvent['detail']): void {
    const { id, problem_id } = this.run;
    this.unwritten.push({ problem_id, run_id: id, at: new Date(), actor: SERVER, kind: 'step', detail });
    // What fails here is tried again before the write and at the end, where a failure counts.
    this.timer ??= setTimeout(() => Promise.allSettled([this.flush()]), FLUSH_MS);
  }

  async flush(db = this.db): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    const events = this.unwritten.splice(0);
    if (events.length === 0) return;
    await addEvents(db, events).catch((error) => {
      this.unwritten = [...events, ...this.unwritten];
      throw error;
    });
  }
}
