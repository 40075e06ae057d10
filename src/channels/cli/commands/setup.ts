import { lstatSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { Option } from 'commander';
import { instructionsFor, MCP_CLIENTS, shellWord } from '../../../access/mcp-clients.js';
import { finding } from '../../../base/doctor-finding.js';
import { WbtError } from '../../../base/errors.js';
import { readIfPresent, writeAtomically } from '../../../base/files.js';
import type { Home } from '../../../base/home.js';
import { ENTRY_FILE } from '../../../base/installation.js';
import { findProgram, foldersOnPath } from '../../../base/programs.js';
import type { Commands } from '../context.js';
import { EXIT, show } from '../output.js';
import { agrees, hasTerminal } from '../prompts.js';

interface Options {
  client?: string[];
  path?: boolean;
  yes?: boolean;
  print?: boolean;
}

/** One thing that setup can do, and how to do it by hand. */
interface Offer {
  name: string;
  title: string;
  question: string;
  isCalledFor: boolean;
  instructions: string;
  carryOut(): string | Promise<string>;
}

const LAUNCHER_MARK = '# Written by "wbt setup".';

function putOnPath(): string {
  const folder = join(homedir(), '.local', 'bin');
  const path = join(folder, 'wbt');
  if (lstatSync(path, { throwIfNoEntry: false }) && !readIfPresent(path)?.includes(LAUNCHER_MARK)) {
    throw new WbtError('conflict', `${path} is another program's, so it was left as it is.`);
  }
  mkdirSync(folder, { recursive: true });
  writeAtomically(
    path,
    `#!/bin/sh\n${LAUNCHER_MARK}\nexec ${shellWord(process.execPath)} ${shellWord(ENTRY_FILE)} "$@"\n`,
    0o755,
  );
  const isFound = foldersOnPath().includes(folder);
  return `The command is ${path}.${isFound ? '' : ` Sign in again to have it on PATH, or run: export PATH="${folder}:$PATH"`}`;
}

function offersFor(home: Home): Offer[] {
  const command: Offer = {
    name: 'path',
    title: 'The wbt command',
    question: 'Put the wbt command on your PATH, in ~/.local/bin?',
    isCalledFor:
      process.platform !== 'win32' &&
      findProgram(
        'wbt',
        foldersOnPath().filter((folder) => !folder.includes('node_modules')),
      ) === undefined,
    instructions: `Run:\n${shellWord(process.execPath)} ${shellWord(ENTRY_FILE)} setup --path`,
    carryOut: putOnPath,
  };
  const clients = MCP_CLIENTS.map((client) => ({
    name: client.name,
    title: client.title,
    question: `Connect ${client.title}?`,
    isCalledFor: client.isInstalled(),
    instructions: instructionsFor(client, home),
    carryOut: () => client.connect(home),
  }));
  return [command, ...clients];
}

async function choose(offers: readonly Offer[], { client = [], path, yes, print }: Options): Promise<Offer[]> {
  const named = offers.filter(({ name }) => client.includes(name) || (name === 'path' && path));
  if (print) return [];
  if (named.length > 0) return named;
  const chosen: Offer[] = [];
  for (const offer of offers.filter(({ isCalledFor }) => isCalledFor)) {
    if (yes || (hasTerminal && (await agrees(offer.question)))) chosen.push(offer);
  }
  return chosen;
}

export const setupCommand: Commands = (program, { home }) => {
  program
    .command('setup')
    .description('put wbt on PATH and connect your MCP clients, or print how to')
    .addOption(new Option('--client <name...>', 'connect these clients').choices(MCP_CLIENTS.map(({ name }) => name)))
    .option('--path', 'put wbt on PATH')
    .option('--yes', 'do all that applies to this machine, without asking')
    .option('--print', 'change nothing, and print the lines for each client')
    .action(async (options: Options) => {
      const offers = offersFor(home);
      const chosen = await choose(offers, options);
      const done = await Promise.all(chosen.map(({ name, carryOut }) => finding(name, async () => carryOut())));
      const isTargeted = !options.print && (options.client !== undefined || options.path);
      const hasClient = done.some(({ name, ok }) => ok && name !== 'path');
      const left =
        isTargeted || hasClient
          ? []
          : offers.filter((offer) => !chosen.includes(offer) && (offer.name !== 'path' || offer.isCalledFor));
      const byHand = left.map(({ name, title, instructions }) => ({ name, title, instructions }));
      show({ done, by_hand: byHand }, [
        ...done.map(({ seen }) => seen),
        ...byHand.map(({ title, instructions }) => `\n${title}. ${instructions}`),
        !isTargeted && '\nThen ask your assistant: "Teach WBT a chore."',
      ]);
      if (done.some(({ ok }) => !ok)) process.exitCode = EXIT.failure;
    });
};
