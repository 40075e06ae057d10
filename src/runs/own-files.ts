import { OWNER } from '../access/caller.js';
import { filePlaceOf } from '../access/files.js';
import type { Run } from '../store/runs.js';
import { uploadsOf } from './admission.js';
import type { RunFiles, RunServices } from './services.js';

/** A run's files on the server's own disk. */
export function ownFiles(services: RunServices, run: Run): RunFiles {
  return { uploadPath: uploadsOf(services, run.client === OWNER.name), files: filePlaceOf(services, run) };
}
