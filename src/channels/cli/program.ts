import { Command, CommanderError } from 'commander';
import { WbtError } from '../../base/errors.js';
import { homeAt } from '../../base/home.js';
import { VERSION } from '../../base/installation.js';
import { harmless } from '../../base/text.js';
import { ServerClient } from '../../client/server-client.js';
import { accountCommands } from './commands/accounts.js';
import { askCommand } from './commands/ask.js';
import { backupCommands } from './commands/backup.js';
import { catalogCommands } from './commands/catalog.js';
import { configCommands } from './commands/config.js';
import { demoCommand } from './commands/demo.js';
import { doctorCommand } from './commands/doctor.js';
import { importCommand } from './commands/import.js';
import { openCommand } from './commands/open.js';
import { requestCommands } from './commands/requests.js';
import { runCommands } from './commands/runs.js';
import { scheduleCommands } from './commands/schedules.js';
import { secretCommands } from './commands/secrets.js';
import { serverCommands } from './commands/server.js';
import { setupCommand } from './commands/setup.js';
import { siteCommands } from './commands/sites.js';
import { teachCommands } from './commands/teach.js';
import { telegramCommands } from './commands/telegram.js';
import { tokenCommands } from './commands/tokens.js';
import { webhookCommands } from './commands/webhook.js';
import { workerCommands } from './commands/worker.js';
import type { Commands, Launchers } from './context.js';
import { EXIT, showError, wantsJson } from './output.js';

const COMMANDS: Commands[] = [
  setupCommand,
  demoCommand,
  openCommand,
  serverCommands,
  doctorCommand,
  configCommands,
  teachCommands,
  importCommand,
  catalogCommands,
  runCommands,
  scheduleCommands,
  requestCommands,
  accountCommands,
  secretCommands,
  siteCommands,
  askCommand,
  telegramCommands,
  webhookCommands,
  tokenCommands,
  backupCommands,
  workerCommands,
];

export function buildProgram(launchers: Launchers): Command {
  const home = homeAt();
  const program = new Command('wbt')
    .description('Teach a website chore once; run it from any MCP client as one typed tool.')
    .version(VERSION)
    .option('--json', 'print one JSON value')
    .showHelpAfterError('Add --help to see how it is used.')
    .configureOutput({ outputError: (text, write) => write(harmless(text)) })
    .exitOverride();
  for (const add of COMMANDS) add(program, { ...launchers, home, api: new ServerClient(home, 'owner') });
  return program;
}

export async function runCommandLine(launchers: Launchers): Promise<void> {
  try {
    await buildProgram(launchers).parseAsync();
  } catch (error) {
    if (!(error instanceof CommanderError)) return showError(error);
    if (error.exitCode === 0) return;
    if (wantsJson) showError(new WbtError('invalid_arguments', error.message.replace(/^error: /, '')));
    process.exitCode = EXIT.usage;
  }
}
