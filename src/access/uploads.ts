import { realpath, stat } from 'node:fs/promises';
import { dirname, isAbsolute, relative, sep } from 'node:path';
import type { Home } from '../base/home.js';
import { LIMITS } from '../base/limits.js';

export type UploadCheck = (path: string) => Promise<{ path: string } | { problem: string }>;

function resolved(path: string): Promise<string | undefined> {
  return realpath(path).catch(() => undefined);
}

export async function isInside(folder: string, path: string): Promise<boolean> {
  const real = await resolved(folder);
  if (real === undefined) return false;
  const fromFolder = relative(real, path);
  return fromFolder !== '..' && !fromFolder.startsWith(`..${sep}`) && !isAbsolute(fromFolder);
}

/** `folders` is undefined for the owner, who may upload from anywhere. Links are followed before judging. */
export function uploadCheck(home: Home, folders: readonly string[] | undefined): UploadCheck {
  return async (given) => {
    if (!isAbsolute(given)) return { problem: `Give the full path of ${given}, starting at the root.` };
    const path = await resolved(given);
    const inFolders = await Promise.all((folders ?? []).map((folder) => path !== undefined && isInside(folder, path)));
    // An agent hears the same whether or not the file exists, and so learns nothing of the rest of the disk.
    if (folders && !inFolders.includes(true)) {
      const named = folders.join(', ') || 'none is set';
      return {
        problem: `${given} is not a file in the upload folders (${named}). The owner can allow its folder with: wbt config set upload_folders ${[...folders, dirname(given)].map((folder) => JSON.stringify(folder)).join(' ')}`,
      };
    }
    const file = path === undefined ? undefined : await stat(path);
    if (path === undefined || !file?.isFile()) return { problem: `There is no file ${given}.` };
    if (await isInside(home.root, path)) return { problem: "WBT's own files are never uploaded." };
    return file.size > LIMITS.fileBytes ? { problem: `${given} is larger than 200 MB.` } : { path };
  };
}
