import { mkdir, open, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { WbtError } from '../base/errors.js';
import { safeFileName } from '../base/file-names.js';
import type { Home } from '../base/home.js';
import { newId } from '../base/ids.js';
import { LIMITS } from '../base/limits.js';

/** Files that the owner has sent from a browser, for a run to upload. They are deleted when downloads are. */

export const GIVEN_FILE_ID = /^given_[\da-f]{16}$/;

export interface FilePart {
  name: string;
  content: Buffer;
  /** The id of the file that this part continues. */
  id?: string;
  offset: number;
}

export async function putFilePart(home: Home, part: FilePart): Promise<{ file_id: string; path: string }> {
  const { name, content, offset, id = newId('given') } = part;
  if (offset + content.length > LIMITS.fileBytes) throw new WbtError('too_large', 'A file may be at most 200 MB.');
  const path = join(home.files, id, safeFileName(name));
  const held = await stat(path).catch(() => undefined);
  if (offset > (held?.size ?? 0))
    throw new WbtError('conflict', 'An earlier part of this file is missing.', 'Choose the file again.');
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const file = await open(path, held ? 'r+' : 'wx', 0o600);
  await file.write(content, 0, content.length, offset).finally(() => file.close());
  return { file_id: id, path };
}

/** The real path, if that is one of these files. */
export async function givenFile(home: Home, path: string): Promise<string | undefined> {
  const [real, files] = await Promise.all([path, home.files].map((each) => realpath(each).catch(() => undefined)));
  if (real === undefined) return undefined;
  const folder = dirname(real);
  return dirname(folder) === files && GIVEN_FILE_ID.test(basename(folder)) ? real : undefined;
}
