import type { Command } from 'commander';
import type { Home } from '../../base/home.js';
import type { ServerClient } from '../../client/server-client.js';
import type { ServerFile } from '../../client/server-file.js';

/** The other channels and the server, handed in by the entry point, since channels do not import each other. */
export interface Launchers {
  serveMcp(home: Home): Promise<void>;
  startServer(home: Home): Promise<ServerFile | undefined>;
}

export interface Context extends Launchers {
  home: Home;
  /** Speaks as the owner. */
  api: ServerClient;
}

export type Commands = (program: Command, context: Context) => void;
