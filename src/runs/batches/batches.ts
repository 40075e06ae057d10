import type { Dispatcher } from '../dispatcher.js';

export class Batches {
  constructor(readonly dispatcher: Dispatcher) {}

  start(): Promise<void> {
    return Promise.resolve();
  }

  close(): Promise<void> {
    return Promise.resolve();
  }
}
