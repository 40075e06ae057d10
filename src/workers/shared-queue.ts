import { Deadline } from '../base/deadline.js';
import { KeyedQueue } from '../base/keyed-queue.js';
import { untilDone } from '../base/persisting.js';
import type { Db } from '../store/database.js';
import { endTurns, takeTurn } from '../store/workers/roster.js';

export interface TurnTaker {
  db: Db;
  holder: string;
  signal: AbortSignal;
  /** Called now and then while another process has the turn. */
  onWait(): void;
  onFailure(error: unknown): void;
}

const LOOK_MS = 250;

/** Turns that hold across the server and its workers. Those of a worker end with its lease. */
export class SharedQueue extends KeyedQueue {
  constructor(
    private readonly taker: TurnTaker,
    private readonly purpose: string,
  ) {
    super();
  }

  override run<T>(key: string, task: () => Promise<T>): Promise<T> {
    const { db, holder, signal, onWait, onFailure } = this.taker;
    const name = `${this.purpose} ${key}`;
    return super.run(key, async () => {
      while (!(await untilDone(signal, () => takeTurn(db, name, holder), onFailure))) {
        onWait();
        await new Deadline(LOOK_MS, signal).elapse();
      }
      try {
        return await task();
      } finally {
        await untilDone(signal, () => endTurns(db, holder, name), onFailure).catch(onFailure);
      }
    });
  }
}
