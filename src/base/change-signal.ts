import type { Deadline } from './deadline.js';

/** Says "something changed" to whoever is waiting. */
export class ChangeSignal<Change = void> {
  private readonly listeners = new Set<(change: Change) => void>();

  emit(change: Change): void {
    for (const listener of [...this.listeners]) listener(change);
  }

  /** Returns the function that stops listening. */
  listen(listener: (change: Change) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Reads after every change until `isDone` or the deadline, and returns the last reading. */
  async until<T>(deadline: Deadline, read: () => T | Promise<T>, isDone: (value: T) => boolean): Promise<T> {
    for (;;) {
      let stopListening = (): void => undefined;
      const changed = new Promise<void>((resolve) => {
        stopListening = this.listen(() => resolve());
      });
      try {
        const value = await read();
        if (isDone(value) || deadline.expired) return value;
        await deadline.attempt(changed);
      } finally {
        stopListening();
      }
    }
  }
}
