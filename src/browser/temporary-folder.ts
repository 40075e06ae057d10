import { existsSync, lstatSync, mkdtempSync, readdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { type Home, homeAt } from '../base/home.js';
import { fingerprint } from '../base/json.js';
import { KeyedQueue } from '../base/keyed-queue.js';
import { isAlive } from '../base/processes.js';

/**
 * Playwright deletes a browser's profile only if its own process ends in order. So each process keeps its profiles in a
 * folder that names it and its home, and the next one deletes that. A confined browser could not reach one in the home.
 */

const SYSTEM_FOLDER = tmpdir();
const launches = new KeyedQueue();
let own: string | undefined;

function prefixOf({ root }: Home): string {
  return `wbt-browser-${fingerprint(root).slice(0, 12)}-`;
}

function linkAt(path: string): string[] {
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? [readlinkSync(path)] : [];
}

/** Chromium keeps a socket in a folder of its own. Only its profile links to that, and Playwright may delete the profile. */
function noteSocketFolders(folder: string): void {
  const profiles = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  for (const socket of profiles.flatMap(({ name }) => linkAt(join(folder, name, 'SingletonSocket')))) {
    const note = join(folder, basename(dirname(socket)));
    if (dirname(dirname(socket)) === SYSTEM_FOLDER && linkAt(note).length === 0) symlinkSync(dirname(socket), note);
  }
}

/** False if it has to be left to a later start. A browser that is still ending may write into it meanwhile. */
function remove(folder: string): boolean {
  try {
    const stats = lstatSync(folder);
    if (!stats.isDirectory() || stats.uid !== (process.getuid?.() ?? stats.uid)) return false;
    const sockets = readdirSync(folder).flatMap((name) => linkAt(join(folder, name)));
    for (const path of [...sockets, folder]) rmSync(path, { recursive: true, force: true, maxRetries: 3 });
    return true;
  } catch {
    return false;
  }
}

/** Some systems let nobody list it. */
function temporaryNames(): string[] {
  try {
    return readdirSync(SYSTEM_FOLDER);
  } catch {
    return [];
  }
}

/** Deletes what the killed processes of this home have left. */
export function removeOrphanedProfiles(home: Home): void {
  const prefix = prefixOf(home);
  for (const name of temporaryNames()) {
    if (name.startsWith(prefix) && !isAlive(Number.parseInt(name.slice(prefix.length), 10)))
      remove(join(SYSTEM_FOLDER, name));
  }
}

/** The system may have cleared it away while no browser ran. */
function ownFolder(): string {
  if (own !== undefined && existsSync(own)) return own;
  const home = homeAt();
  removeOrphanedProfiles(home);
  const folder = mkdtempSync(join(SYSTEM_FOLDER, `${prefixOf(home)}${process.pid}-`));
  process.once('exit', () => remove(folder));
  own = folder;
  return folder;
}

/** Playwright has no option for this, and goes by TMPDIR. The browser gets `env`, since its socket needs a short path. */
export function withOwnTemporaryFolder<T>(launch: (env: NodeJS.ProcessEnv) => Promise<T>): Promise<T> {
  return launches.run('', async () => {
    const env = { ...process.env };
    const folder = ownFolder();
    process.env.TMPDIR = folder;
    try {
      const browser = await launch(env);
      // A full disk must not lose a browser that has started.
      await Promise.allSettled([Promise.resolve(folder).then(noteSocketFolders)]);
      return browser;
    } finally {
      if (env.TMPDIR === undefined) delete process.env.TMPDIR;
      else process.env.TMPDIR = env.TMPDIR;
    }
  });
}
