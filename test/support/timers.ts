import { mkdtempSync, readdirSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { inject } from 'vitest';
import { preloading } from './wbt.js';

/**
 * Moves the processes that have `env` past a time limit. Every limit in them moves, so skip only when an event has shown
 * that they are waiting for the one that is meant. The date stays as it is; clock.ts sets that.
 */
export function movableTimers() {
  const folder = mkdtempSync(join(inject('scratch'), 'timers-'));

  /** Gives the lengths of the pending timers. A process that has ended leaves its socket behind, and has none. */
  async function tellAll(milliseconds) {
    const answers = readdirSync(folder).map((name) => {
      const socket = connect(join(folder, name), () => socket.write(String(milliseconds)));
      return json(socket).catch(() => []);
    });
    return (await Promise.all(answers)).flat();
  }

  return {
    env: { TEST_TIMERS: folder, NODE_OPTIONS: preloading('timers-preload.cjs') },
    skip: (seconds) => tellAll(seconds * 1000),
    /** Whether a wait of this length has begun. */
    isWaitingFor: async (seconds) => (await tellAll(0)).some((lengthMs) => Math.ceil(lengthMs / 1000) === seconds),
  };
}
