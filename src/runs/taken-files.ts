import { constants, copyFile, mkdir, readdir, rename, rm, stat } from 'node:fs/promises';
import { basename, isAbsolute, join } from 'node:path';
import type { UploadCheck } from '../access/uploads.js';
import { ignoreMissing } from '../base/files.js';
import type { Home } from '../base/home.js';
import { fingerprint, stringsIn } from '../base/json.js';
import type { Values } from '../definition/inputs.js';

/** A run sends the files that its parameters name as they were when it was asked for. It has copies, until it ends. */

function folderOf(home: Home, holder: string): string {
  return join(home.files, `taken_${holder}`);
}

async function copyIn(folder: string, path: string): Promise<string | undefined> {
  const own = join(folder, fingerprint(path));
  const [name] = (await readdir(own).catch(ignoreMissing)) ?? [];
  return name && join(own, name);
}

/** A text can be filled into a file field too, so every path is taken. `holder` is the run, or a stand-in until it has an id. */
export async function takeFiles(home: Home, holder: string, values: Values, check: UploadCheck): Promise<void> {
  const folder = folderOf(home, holder);
  for (const path of new Set(stringsIn(values).filter((text) => isAbsolute(text)))) {
    if (await copyIn(folder, path)) continue;
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const allowed = await check(path);
    if ('problem' in allowed) continue;
    await mkdir(join(folder, fingerprint(path)));
    await copyFile(allowed.path, join(folder, fingerprint(path), basename(allowed.path)), constants.COPYFILE_FICLONE);
  }
}

export async function handOverFiles(home: Home, standIn: string, runId: string): Promise<void> {
  await rename(folderOf(home, standIn), folderOf(home, runId)).catch(ignoreMissing);
}

export function dropFiles(home: Home, holder: string): Promise<void> {
  return rm(folderOf(home, holder), { recursive: true, force: true });
}

/** Gives the run's copy. `check` judges a path that is none of its parameters. */
export function withTakenFiles(home: Home, run: { id: string; parameters: Values }, check: UploadCheck): UploadCheck {
  const folder = folderOf(home, run.id);
  return async (path) => {
    const copy = await copyIn(folder, path);
    if (copy) return { path: copy };
    const checked = await check(path);
    const wasMissed = stringsIn(run.parameters).includes(path) && (await stat(folder).catch(ignoreMissing));
    return wasMissed && 'path' in checked ? { problem: `${path} was not there when the run was asked for.` } : checked;
  };
}
