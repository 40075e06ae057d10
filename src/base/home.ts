import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { systemCode } from './errors.js';

/** Where all state lives. */
export interface Home {
  root: string;
  database: string;
  /** Names the PostgreSQL server that is used in place of `database`. */
  databaseFile: string;
  lock: string;
  serverFile: string;
  settingsFile: string;
  keyFile: string;
  log: string;
  /** Downloads, in a folder for each run. */
  files: string;
  /** The filled-in form of each `secret` request that waits. */
  forms: string;
}

export function homeAt(folder: string = process.env.WBT_HOME || envPaths('wbt', { suffix: '' }).data): Home {
  const root = resolve(folder);
  return {
    root,
    database: join(root, 'database'),
    databaseFile: join(root, 'database.url'),
    lock: join(root, 'server.lock'),
    serverFile: join(root, 'server.json'),
    settingsFile: join(root, 'settings.json'),
    keyFile: join(root, 'vault.key'),
    log: join(root, 'server.log'),
    files: join(root, 'files'),
    forms: join(root, 'forms'),
  };
}

export function createHome(home: Home): void {
  mkdirSync(home.root, { recursive: true, mode: 0o700 });
}

/** Replaces a file in one step, so that a reader or a crash never meets half of it. */
export function writeWhole(path: string, content: string, mode = 0o600): void {
  const temporary = `${path}.${process.pid}.tmp`;
  writeFileSync(temporary, content, { mode, flush: true });
  renameSync(temporary, path);
}

export function readIfPresent(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    if (systemCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}
