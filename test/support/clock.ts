import { mkdtempSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Clock {
  /** For the processes that are to go by this clock. */
  env: { NODE_OPTIONS: string };
  set(time: string): void;
}

const PRELOAD = `
const { readFileSync } = require('node:fs');
const realNow = Date.now;
const now = () => realNow() + Number(readFileSync(__dirname + '/offset', 'utf8'));
Date.now = now;
globalThis.Date = new Proxy(Date, {
  construct: (target, given, newTarget) => Reflect.construct(target, given.length > 0 ? given : [now()], newTarget),
});`;

/** A wall clock that can be set, as by hand or by waking from sleep: it runs on, and timers know nothing of it. */
export function settableClock(scratch: string, start: string): Clock {
  const folder = mkdtempSync(join(scratch, 'clock-'));
  writeFileSync(join(folder, 'preload.cjs'), PRELOAD);
  function set(time: string): void {
    writeFileSync(join(folder, 'next'), String(Date.parse(time) - Date.now()));
    renameSync(join(folder, 'next'), join(folder, 'offset'));
  }
  set(start);
  return { env: { NODE_OPTIONS: `--require ${JSON.stringify(join(folder, 'preload.cjs'))}` }, set };
}
