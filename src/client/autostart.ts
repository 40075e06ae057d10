import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Deadline } from '../base/deadline.js';
import { type ErrorBody, WbtError } from '../base/errors.js';
import { createHome, type Home } from '../base/home.js';
import { ENTRY_FILE } from '../base/installation.js';
import { readJson, send } from './http.js';
import { readServerFile, type ServerFile } from './server-file.js';
import { isServiceActive, serviceVariables, startService } from './service.js';
import { lastStop } from './stop-mark.js';

/** What a server that was started in the background tells its starter. */
export type StartReport = { outcome: 'ready' | 'locked' } | { outcome: 'failed'; error: ErrorBody };

const START_MS = 90_000;
const POLL_MS = 100;
/** The holder of the lock may be on its way out, and then someone has to start the next server. */
const RETRY_MS = 2000;

/** The server of this home, if it answers. */
export async function runningServer(home: Home): Promise<ServerFile | undefined> {
  const server = readServerFile(home);
  if (!server) return undefined;
  try {
    const response = await send(server, 'stdio', '/api/health', { signal: AbortSignal.timeout(10_000) });
    return (await readJson<{ pid?: number }>(response)).pid === server.pid ? server : undefined;
  } catch {
    return undefined;
  }
}

async function spawnServer(home: Home): Promise<StartReport> {
  createHome(home);
  const log = openSync(home.log, 'a', 0o600);
  const child = spawn(process.execPath, [ENTRY_FILE, 'serve'], {
    cwd: home.root,
    detached: true,
    stdio: ['ignore', 'ignore', log, 'ipc'],
    env: { ...serviceVariables(home), ...process.env, WBT_HOME: home.root, WBT_REPORT_START: '1' },
    windowsHide: true,
  });
  closeSync(log);
  child.unref();
  const crashed: StartReport = {
    outcome: 'failed',
    error: { code: 'server_unavailable', message: 'The server ended as it started.', next: `See ${home.log}.` },
  };
  const report = await Promise.race([
    once(child, 'message').then(([message]) => message),
    once(child, 'disconnect').then(() => crashed),
  ]);
  if (child.connected) child.disconnect();
  return report;
}

/**
 * Finds the server, or starts it. Of several that start at once, one gets the lock and all use that one.
 * An installed service is asked first. If it does not stay up, a server of our own runs, or says what is wrong.
 * `knownStop` is the last stop as it was when the caller was asked for something. A later one is not undone.
 */
export async function ensureServer(home: Home, knownStop = lastStop(home)): Promise<ServerFile> {
  const deadline = new Deadline(START_MS);
  let nextStart = new Deadline(0);
  let wasServiceStarted = false;
  for (;;) {
    const server = await runningServer(home);
    if (server) return server;
    if (![0, knownStop].includes(lastStop(home)))
      throw new WbtError(
        'server_unavailable',
        'The server was stopped meanwhile.',
        'The next command starts it again, and "wbt runs" shows how each run has ended.',
      );
    if (deadline.expired)
      throw new WbtError(
        'server_unavailable',
        'The server did not come to answer.',
        `See ${home.log}, and run "wbt doctor".`,
      );
    if (!nextStart.expired) {
      await sleep(POLL_MS);
      continue;
    }
    const isServiceComing: boolean = await (wasServiceStarted ? isServiceActive : startService)(home);
    wasServiceStarted ||= isServiceComing;
    const report = isServiceComing ? undefined : await deadline.attempt(spawnServer(home));
    if (report?.outcome === 'failed') throw new WbtError(report.error.code, report.error.message, report.error.next);
    nextStart = new Deadline(RETRY_MS);
  }
}
