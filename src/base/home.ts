import { closeSync, fsyncSync, mkdirSync, openSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { madeByNewer, systemCode } from './errors.js';
import { VERSION } from './installation.js';

/** Where all state lives. */
export interface Home {
  root: string;
  /** Names the version of WBT that last opened the database. */
  versionFile: string;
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
    lock: join(root, 'server.lock'),
    serverFile: join(root, 'server.json'),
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
  if (readIfPresent(home.versionFile)?.trim() !== VERSION) writeWhole(home.versionFile, `${VERSION}\n`);
}

/** Without this, a power cut can lose the name of a file whose content is on disk. */
export function syncNames(folder: string): void {
  if (process.platform === 'win32') return;
  const handle = openSync(folder, 'r');
  fsyncSync(handle);
  closeSync(handle);
}

/** Replaces a file in one step, so that a reader or a crash never meets half of it. */
export function writeWhole(path: string, content: string, mode = 0o600): void {
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(temporary, content, { mode, flush: true });
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}

export function readIfPresent(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    if (systemCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}
