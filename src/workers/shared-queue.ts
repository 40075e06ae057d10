import { Deadline } from '../base/deadline.js';
import { KeyedQueue } from '../base/keyed-queue.js';
import { retryUntilDone } from '../base/retry.js';
import type { Db } from '../store/database.js';
import { releaseLocks, takeLock } from '../store/workers/roster.js';

export interface LockHolder {
  db: Db;
  holder: string;
  signal: AbortSignal;
  /** Called now and then while another process has the lock. */
  onWait(): void;
  onFailure(error: unknown): void;
}

const LOOK_MS = 250;

/** A keyed queue across the server and its workers, by a lock in the database. A worker's locks end with its lease. */
export class SharedQueue extends KeyedQueue {
  constructor(
    private readonly lockHolder: LockHolder,
    private readonly purpose: string,
  ) {
    super();
  }

  override run<T>(key: string, task: () => Promise<T>): Promise<T> {
    const { db, holder, signal, onWait, onFailure } = this.lockHolder;
    const name = `${this.purpose} ${key}`;
    return super.run(key, async () => {
      while (!(await retryUntilDone(signal, () => takeLock(db, name, holder), onFailure))) {
        onWait();
        await new Deadline(LOOK_MS, signal).elapse();
      }
      try {
        return await task();
      } finally {
        await retryUntilDone(signal, () => releaseLocks(db, holder, name), onFailure).catch(onFailure);
      }
    });
  }
}
