import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { madeByNewer } from './errors.js';
import { readIfPresent, writeAtomically } from './files.js';
import { VERSION } from './installation.js';

/** Where all state lives. */
export interface Home {
  root: string;
  /** Names the version of WBT that last opened the database. */
  versionFile: string;
  database: string;
  /** Names the PostgreSQL server that is used in place of `database`. */
  databaseFile: string;
  /** Says which database the home last used, so that no other is taken for it. */
  currentFile: string;
  lock: string;
  serverFile: string;
  /** It is there from a stop until the next start. */
  stopFile: string;
  settingsFile: string;
  keyFile: string;
  log: string;
  /** Downloads, in a folder for each run. */
  files: string;
  /** The filled-in form of each `secret` request that waits. */
  forms: string;
  /** The backups that are taken before migrations. */
  backups: string;
}

export function homeAt(folder: string = process.env.WBT_HOME || envPaths('wbt', { suffix: '' }).data): Home {
  const root = resolve(folder);
  return {
    root,
    versionFile: join(root, 'version'),
    database: join(root, 'database'),
    databaseFile: join(root, 'database.url'),
    currentFile: join(root, 'database.json'),
    lock: join(root, 'server.lock'),
    serverFile: join(root, 'server.json'),
    stopFile: join(root, 'server.stopped'),
    settingsFile: join(root, 'settings.json'),
    keyFile: join(root, 'vault.key'),
    log: join(root, 'server.log'),
    files: join(root, 'files'),
    forms: join(root, 'forms'),
    backups: join(root, 'backups'),
  };
}

function releaseOf(version: string): string {
  return /^\d+\.\d+\.\d+/.exec(version)?.[0] ?? '0';
}

/** Whoever is about to change a home calls this first, so that one of a newer version is left as it is. */
export function createHome(home: Home): void {
  const version = readIfPresent(home.versionFile)?.trim() ?? VERSION;
  if (releaseOf(version).localeCompare(releaseOf(VERSION), 'en', { numeric: true }) > 0)
    throw madeByNewer(`The home ${home.root}`, version);
  mkdirSync(home.root, { recursive: true, mode: 0o700 });
}

export function markVersion(home: Home): void {
  if (readIfPresent(home.versionFile)?.trim() !== VERSION) writeAtomically(home.versionFile, `${VERSION}\n`);
}
