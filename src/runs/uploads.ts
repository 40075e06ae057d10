import { OWNER } from '../access/caller.js';
import { filePlaceOf } from '../access/downloads.js';
import { type UploadCheck, uploadCheck } from '../access/uploads.js';
import type { Run } from '../store/runs.js';
import { givenFile } from './given-files.js';
import type { RunFiles, RunServices } from './services.js';
import { withTakenFiles } from './taken-files.js';

export function uploadsOf({ home, settings }: RunServices, isOwner: boolean): UploadCheck {
  return async (path) => {
    const given = isOwner ? await givenFile(home, path) : undefined;
    return given ? { path: given } : uploadCheck(home, isOwner ? undefined : settings().upload_folders)(path);
  };
}

/** A run's files on the server's own disk. */
export function ownFiles(services: RunServices, run: Run): RunFiles {
  return {
    uploadPath: withTakenFiles(services.home, run, uploadsOf(services, run.client === OWNER.name)),
    files: filePlaceOf(services, run),
  };
}
