import { statfsSync } from 'node:fs';
import { WbtError } from './errors.js';

/** The embedded database takes the files of its log 16 MB at a time, and gives up if it cannot have one. */
export const ROOM_BYTES = 17 * 2 ** 20;

export function freeBytes(folder: string): number {
  const { blocks, bavail, bsize } = statfsSync(folder);
  // Some file systems do not count.
  return blocks === 0 ? Number.POSITIVE_INFINITY : bavail * bsize;
}

export function diskFull(place: string, consequence: string, next = 'Free some space there, and try again.'): WbtError {
  return new WbtError('disk_full', `The disk that holds ${place} is full. ${consequence}`, next);
}

export function requireRoom(folder: string, bytes = ROOM_BYTES): void {
  if (freeBytes(folder) < bytes) throw diskFull(folder, `WBT needs ${bytes / 2 ** 20} MB free, so it did not begin.`);
}
