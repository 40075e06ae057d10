import type { Dispatcher } from '../dispatcher.js';

export class Scheduler {
  constructor(readonly dispatcher: Dispatcher) {}

  start(): Promise<void> {
    return Promise.resolve();
  }

  close(): Promise<void> {
    return Promise.resolve();
  }
}
