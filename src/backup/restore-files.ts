import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { filesIn } from '../base/downloaded-file.js';
import { readIfPresent, writeAtomically } from '../base/files.js';
import type { Home } from '../base/home.js';
import { SETTING_NAMES, settingsSchema, storedSettings } from '../base/settings.js';
import { unique } from '../base/text.js';
import type { Db } from '../store/database.js';
import { runById, updateRun } from '../store/runs.js';

/** Putting a backup's files and settings into a home. Each change notes how it is taken back. */

export type Undo = (() => void)[];

function makeFolder(path: string, undo: Undo): void {
  const first = mkdirSync(path, { recursive: true, mode: 0o700 });
  if (first) undo.push(() => rmSync(first, { recursive: true, force: true }));
}

export function noteFile(path: string, undo: Undo): void {
  const before = readIfPresent(path);
  undo.push(() => {
    if (before === undefined) rmSync(path, { force: true });
    else if (readIfPresent(path) !== before) writeAtomically(path, before);
  });
}

/** What the home has been set to already stays, such as the port or the browser of this machine. */
export function restoreSettings(home: Home, settings: Record<string, unknown>, undo: Undo): void {
  const fitting = SETTING_NAMES.filter((name) => settingsSchema.shape[name].safeParse(settings[name]).success);
  const merged = { ...Object.fromEntries(fitting.map((name) => [name, settings[name]])), ...storedSettings(home) };
  noteFile(home.settingsFile, undo);
  writeAtomically(home.settingsFile, `${JSON.stringify(merged, null, 2)}\n`);
}

/** A result names a download by its full path, which was in the other home. */
async function mendPaths(db: Db, home: Home, runId: string): Promise<void> {
  const result = (await runById(db, runId))?.result;
  const moved = filesIn(result?.data).filter(({ name, path }) =>
    path.replaceAll('\\', '/').endsWith(`/${runId}/${name}`),
  );
  for (const file of moved) file.path = join(home.files, runId, file.name);
  if (moved.length > 0) await updateRun(db, runId, { result });
}

export async function restoreFiles(db: Db, home: Home, from: string, names: string[], undo: Undo): Promise<void> {
  for (const name of names) {
    const path = join(home.files, name);
    // A home that moves to PostgreSQL has them already.
    if (existsSync(path)) continue;
    makeFolder(dirname(path), undo);
    renameSync(join(from, name), path);
    undo.push(() => rmSync(path));
  }
  for (const folder of unique(names.map((name) => name.split(sep)[0] ?? ''))) await mendPaths(db, home, folder);
}
