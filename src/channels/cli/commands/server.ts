import { setTimeout as sleep } from 'node:timers/promises';
import { Option } from 'commander';
import { Deadline } from '../../../base/deadline.js';
import { explain, WbtError } from '../../../base/errors.js';
import type { Home } from '../../../base/home.js';
import { isAlive } from '../../../base/processes.js';
import { ensureServer, runningServer, type StartReport } from '../../../client/autostart.js';
import { ServerClient } from '../../../client/server-client.js';
import type { ServerFile } from '../../../client/server-file.js';
import {
  installService,
  isServiceActive,
  serviceVariables,
  uninstallService,
  variablesFile,
} from '../../../client/service.js';
import { unitName, unitPath } from '../../../client/service-unit.js';
import type { Commands, Context } from '../context.js';
import { show } from '../output.js';

interface ServeOptions {
  background?: boolean;
  install?: boolean;
  uninstall?: boolean;
  asService?: boolean;
}

const STOP_MS = 60_000;
const LOCK_RETRY_MS = 500;

function announce({ url, pid }: ServerFile, wasRunning: boolean): void {
  show({ url, pid, mcp_url: `${url}/mcp`, already_running: wasRunning || undefined }, [
    `WBT is ${wasRunning ? 'already ' : ''}running at ${url} (process ${pid}).`,
    `  A client on this machine starts "wbt mcp"; "wbt setup" connects it.`,
    `  A client over HTTP uses ${url}/mcp, with a token from "wbt token create NAME".`,
    `  "wbt stop" stops it.`,
  ]);
}

/** Started by another command, which waits to hear how the start went. */
async function serveForStarter({ home, startServer }: Context): Promise<void> {
  delete process.env.WBT_REPORT_START;
  const report = await startServer(home).then(
    (server): StartReport => ({ outcome: server ? 'ready' : 'locked' }),
    (error): StartReport => ({
      outcome: 'failed',
      error: (error instanceof WbtError ? error : new WbtError('server_unavailable', explain(error))).toJSON(),
    }),
  );
  // The starter may be gone by now; the server stays all the same.
  await new Promise((resolve) => process.send?.(report, resolve));
  if (report.outcome !== 'ready') process.exit(1);
}

/** The process id of the server that was stopped, if one was running. */
export async function stopServer(home: Home): Promise<number | undefined> {
  const server = await runningServer(home);
  if (!server) return undefined;
  await new ServerClient(home, 'owner').call('stop', {});
  const deadline = new Deadline(STOP_MS);
  while (isAlive(server.pid)) {
    if (deadline.expired)
      throw new WbtError(
        'server_unavailable',
        `Process ${server.pid} did not stop.`,
        `End it with "kill -9 ${server.pid}".`,
      );
    await sleep(50);
  }
  return server.pid;
}

/** Started by systemd, which can watch only its own process. So another server has to make way. */
async function serveAsService({ home, startServer }: Context): Promise<void> {
  Object.assign(process.env, serviceVariables(home));
  for (;;) {
    await stopServer(home);
    const own = await startServer(home);
    if (own) return announce(own, false);
    await sleep(LOCK_RETRY_MS);
  }
}

async function install(home: Home): Promise<void> {
  const kept = await installService(home);
  await stopServer(home);
  const { url, pid } = await ensureServer(home);
  const unit = unitName(home);
  if (!(await isServiceActive(home))) {
    const next = `WBT runs without it for now. See why with "journalctl --user -u ${unit}".`;
    throw new WbtError('server_unavailable', `${unit} is installed, but did not stay up.`, next);
  }
  show({ unit, path: unitPath(home), url, pid }, [
    `WBT runs at ${url} as the service ${unit}, and starts whenever you log in.`,
    kept.length > 0 && `  It keeps ${kept.join(', ')} in ${variablesFile(home)}, which only you can read.`,
    '  "loginctl enable-linger" keeps it running while you are logged out.',
    '  "wbt serve --uninstall" removes it.',
  ]);
}

async function uninstall(home: Home): Promise<void> {
  const uninstalled = await uninstallService(home);
  const words = 'The service was stopped and removed. Schedules fire again once something starts the server.';
  show({ uninstalled }, uninstalled ? words : 'No service is installed.');
}

export const serverCommands: Commands = (program, context) => {
  const { home } = context;
  program
    .command('serve')
    .description('run the server (other commands start it by themselves)')
    .option('--background', 'leave it running, and return')
    .addOption(
      new Option('--install', 'make it a systemd user service, which starts when you log in').conflicts('uninstall'),
    )
    .option('--uninstall', 'stop and remove that service')
    .addOption(new Option('--as-service').hideHelp())
    .action(async (options: ServeOptions) => {
      if (options.install) return install(home);
      if (options.uninstall) return uninstall(home);
      if (options.asService) return serveAsService(context);
      if (process.env.WBT_REPORT_START && process.send) return serveForStarter(context);
      const earlier = await runningServer(home);
      if (earlier) return announce(earlier, true);
      if (options.background) return announce(await ensureServer(home), false);
      const own = await context.startServer(home);
      return announce(own ?? (await ensureServer(home)), !own);
    });

  program
    .command('stop')
    .description('stop the server')
    .action(async () => {
      const pid = await stopServer(home);
      show(
        { stopped: pid !== undefined, pid },
        pid === undefined ? 'The server is not running.' : 'The server has stopped.',
      );
    });

  program
    .command('mcp')
    .description('speak MCP on standard input and output')
    .action(() => context.serveMcp(home));
};
