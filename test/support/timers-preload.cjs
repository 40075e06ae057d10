// Preloaded into the processes under test, so that timers.ts can move them past a time limit.
const { createServer } = require('node:net');
const { join } = require('node:path');

/** Shorter timers pace the work itself, and are left alone. */
const SHORTEST_MS = 1000;

const real = { now: performance.now.bind(performance), setTimeout, setInterval, clearTimeout };
const pending = new Map();
let skippedMs = 0;

function clear(handle) {
  real.clearTimeout(pending.get(handle)?.early);
  pending.delete(handle);
  real.clearTimeout(handle);
}

function tracked(set, repeats) {
  function apply(_target, _this, [callback, lengthMs, ...args]) {
    if (!(lengthMs >= SHORTEST_MS)) return set(callback, lengthMs, ...args);
    const timer = { lengthMs, dueAt: performance.now() + lengthMs };
    timer.fire = () => {
      real.clearTimeout(timer.early);
      if (repeats) timer.dueAt = performance.now() + lengthMs;
      else clear(handle);
      callback(...args);
    };
    const handle = set(timer.fire, lengthMs);
    pending.set(handle, timer);
    return handle;
  }
  return new Proxy(set, { apply });
}

function skip(milliseconds) {
  skippedMs += milliseconds;
  for (const timer of pending.values()) {
    real.clearTimeout(timer.early);
    timer.early = real.setTimeout(timer.fire, Math.ceil(timer.dueAt - performance.now())).unref();
  }
}

performance.now = () => real.now() + skippedMs;
Object.assign(globalThis, {
  setTimeout: tracked(real.setTimeout, false),
  setInterval: tracked(real.setInterval, true),
  clearTimeout: clear,
  clearInterval: clear,
});

// It is told a number of milliseconds to skip, and answers with the lengths of its timers.
createServer((socket) => {
  socket.once('data', (milliseconds) => {
    skip(Number(milliseconds));
    socket.end(JSON.stringify([...pending.values()].map(({ lengthMs }) => lengthMs)));
  });
})
  .listen(join(process.env.TEST_TIMERS, String(process.pid)))
  .unref();
