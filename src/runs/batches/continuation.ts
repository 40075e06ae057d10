import { DAY_MS } from '../schedules/wall-clock.js';
import type { EarlierFile } from './history.js';

/** Whether a file goes on with an earlier one, or is a new one that has some of its rows. It reads no database and no clock. */

export interface PresentFile {
  isPiped: boolean;
  /** Of its rows. A row that is taken for a correction has the key of the one that it corrects. */
  rowKeys: ReadonlySet<string>;
  /** Of those that were sent and are still in doubt, or under way. */
  unsettledKeys: ReadonlySet<string>;
  /** How many of its rows were never sent. */
  unsentCount: number;
  /** Whether each of these is one that the earlier file has left unsent, as it was or mended. */
  hasOnlyLeftovers(earlier: EarlierFile): boolean;
}

function hasWorkLeft(file: PresentFile, { rows }: EarlierFile): boolean {
  const isLeft = (row: EarlierFile['rows'][number]): boolean =>
    file.rowKeys.has(row.rowKey) && (!row.isSent || file.unsettledKeys.has(row.rowKey));
  return file.unsentCount > 0 || rows.some(isLeft);
}

/**
 * A file of the same name goes on if it has lost none of its written rows; it may have grown. Under another name it
 * must have the same rows, and something left to do. A copy that is run the same day is no new file either, but a
 * piped list is, once its end has been shown.
 */
export function continuedFile(
  file: PresentFile,
  earlierFiles: readonly EarlierFile[],
  now: number,
): EarlierFile | undefined {
  const earlier = earlierFiles.find((each) => {
    if (each.rows.some(({ isSent, rowKey }) => isSent && !file.rowKeys.has(rowKey))) return false;
    return each.isNamesake || (file.rowKeys.size <= each.rows.length && file.hasOnlyLeftovers(each));
  });
  if (!earlier || earlier.isNamesake || hasWorkLeft(file, earlier)) return earlier;
  const isRecent = now - (earlier.finished_at?.getTime() ?? now) < DAY_MS;
  const isWhole = file.rowKeys.size === earlier.rows.length;
  return isRecent && isWhole && !(file.isPiped && earlier.acknowledged) ? earlier : undefined;
}
