import { constants } from 'node:fs';
import { chmod, copyFile, lstat, mkdir, readdir, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { configFolder } from '../base/desktop.js';
import { fileUri } from '../base/downloaded-file.js';
import { headline, systemCode, WbtError } from '../base/errors.js';
import { numberedName, safeFileName } from '../base/file-names.js';
import { ignoreMissing, readIfPresent } from '../base/files.js';
import type { Home } from '../base/home.js';
import { newId } from '../base/ids.js';
import type { Settings } from '../base/settings.js';
import { sha256OfFile } from '../base/sha256.js';
import type { FilePlace } from '../engine/host.js';

interface FileServices {
  home: Home;
  settings(): Settings;
}

const PRIVATE_FOLDER = { recursive: true, mode: 0o700 };
const INBOX = 'inbox';

const inboxesInUse = new Set<string>();

function desktopDownloads(): string {
  const folders = readIfPresent(join(configFolder(), 'user-dirs.dirs'));
  const named = process.env.XDG_DOWNLOAD_DIR || /^XDG_DOWNLOAD_DIR="(.+)"/m.exec(folders ?? '')?.[1];
  return named?.replace(/^\$HOME/, '~') ?? '~/Downloads';
}

function ownersFolder({ download_folder }: Settings): string {
  const folder = download_folder || join(desktopDownloads(), 'WBT');
  return resolve(homedir(), folder.replace(/^~(\/|$)/, ''));
}

async function isCopyOf(source: string, path: string): Promise<boolean> {
  const [original, other] = await Promise.all([lstat(source), lstat(path)]);
  return other.isFile() && other.size === original.size && (await sha256OfFile(source)) === (await sha256OfFile(path));
}

/** Never replaces a file: one with the same content is used again, and any other makes this one take a number. */
async function copyInto(folder: string, name: string, source: string): Promise<string> {
  await mkdir(folder, PRIVATE_FOLDER);
  for (let number = 1; ; number += 1) {
    const path = join(folder, numberedName(name, number));
    try {
      await copyFile(source, path, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
      return path;
    } catch (error) {
      if (systemCode(error) !== 'EEXIST') throw error;
      if (await isCopyOf(source, path)) return path;
    }
  }
}

async function saveForOwner(settings: Settings, name: string, source: string): Promise<string> {
  const folder = ownersFolder(settings);
  try {
    return await copyInto(folder, name, source);
  } catch (error) {
    const next = 'The owner can name another with "wbt config set download_folder FOLDER".';
    throw new WbtError('conflict', `The file could not be saved in ${folder} (${headline(error)}).`, next);
  }
}

/** Where downloads go. Only a real run reaches the owner's folder; without a run, they are a teacher's trials. */
export function filePlaceOf({ home, settings }: FileServices, run?: { id: string; dry_run: boolean }): FilePlace {
  const folder = join(home.files, run?.id ?? newId('trial'));
  return {
    async withInbox(use) {
      const name = newId(INBOX);
      inboxesInUse.add(name);
      try {
        await mkdir(join(home.files, name), PRIVATE_FOLDER);
        return await use(join(home.files, name));
      } finally {
        inboxesInUse.delete(name);
        await removeInboxes(home);
      }
    },
    async keep(source, wanted, isForOwner) {
      await chmod(source, 0o600);
      const safe = safeFileName(wanted);
      const saved = isForOwner && run && !run.dry_run ? await saveForOwner(settings(), safe, source) : undefined;
      const kept = await copyInto(folder, basename(saved ?? safe), source);
      const name = basename(kept);
      const { size } = await lstat(kept);
      return { name, bytes: size, ...(run && { uri: fileUri(run.id, name) }), path: saved ?? kept };
    },
  };
}

/** Removes every unused inbox, since the browser can make one anew for a download that was cancelled as it began. */
async function removeInboxes(home: Home): Promise<void> {
  for (const name of await namesIn(home.files)) {
    if (name.startsWith(`${INBOX}_`) && !inboxesInUse.has(name))
      await rm(join(home.files, name), { recursive: true, force: true, maxRetries: 3 });
  }
}

async function namesIn(folder: string): Promise<string[]> {
  return (await readdir(folder).catch(ignoreMissing)) ?? [];
}

/** The name is looked up among the run's files, and so cannot be a path. */
export async function pathOfDownload(home: Home, runId: string, name: string): Promise<string | undefined> {
  const folder = join(home.files, runId);
  return (await namesIn(folder)).includes(name) ? join(folder, name) : undefined;
}

export async function deleteFiles(home: Home, before: Date): Promise<void> {
  for (const name of await namesIn(home.files)) {
    const folder = join(home.files, name);
    // An inbox can go at any moment.
    const found = await lstat(folder).catch(() => undefined);
    if (found && found.mtime < before) await rm(folder, { recursive: true, force: true });
  }
}
