import { basename } from 'node:path';
import {
  type Batch,
  type BatchRow,
  batchesWithRows,
  type KeyHolder,
  keyHolders,
  rowsOfBatch,
  sentBatches,
} from '../../store/batches.js';
import type { Db } from '../../store/database.js';
import { KEY_PREFIX, partsOfKey } from './keys.js';

/** What was sent for a WBT before: which rows, and in which files. */

/** A row that was written, or may have been, with its latest run. */
export interface SentRow extends KeyHolder {
  rowKey: string;
  round: number;
}

export interface EarlierRow extends Pick<BatchRow, 'number' | 'parameters' | 'repeated'> {
  rowKey: string;
  round: number;
  isSent: boolean;
}

export interface EarlierFile extends Pick<Batch, 'file' | 'acknowledged' | 'finished_at'> {
  /** It is the latest batch of a file with the name that the present one has. */
  isNamesake: boolean;
  rows: EarlierRow[];
}

export interface Source {
  path: string;
  folder?: string;
  piped?: boolean;
}

const MOST_FILES = 10;

/** By row key. */
export async function sentRows(db: Db, wbtId: string): Promise<Map<string, SentRow>> {
  const latest = new Map<string, SentRow>();
  for (const holder of await keyHolders(db, wbtId, KEY_PREFIX)) {
    const { rowKey, round } = partsOfKey(holder.idempotency_key ?? '');
    if (round >= (latest.get(rowKey)?.round ?? 0)) latest.set(rowKey, { ...holder, rowKey, round });
  }
  return latest;
}

/** A file keeps its name when it is saved in another format, and its results file has it too. */
function stemOf(name: string): string {
  return name.replace(/(\.(results|preview))*\.[a-z]+$/i, '').toLowerCase();
}

/** The console knows no folders. */
function hasName({ file, folder }: Batch, source: Source): boolean {
  const isElsewhere = folder !== null && source.folder !== undefined && folder !== source.folder;
  return !source.piped && !isElsewhere && stemOf(file) === stemOf(basename(source.path));
}

/** The file's namesake, and then the latest batches that had one of these rows. */
export async function earlierFiles(
  db: Db,
  wbtId: string,
  source: Source,
  sent: ReadonlyMap<string, SentRow>,
  rowKeys: readonly string[],
): Promise<EarlierFile[]> {
  if (sent.size === 0) return [];
  const all = await sentBatches(db, wbtId);
  const namesake = all.find((batch) => hasName(batch, source));
  const sharing = new Set(rowKeys.length > 0 ? await batchesWithRows(db, wbtId, rowKeys) : []);
  const digests = new Set([namesake?.digest]);
  const others = all.filter(({ id, digest }) => sharing.has(id) && !digests.has(digest) && digests.add(digest));
  const files: EarlierFile[] = [];
  for (const batch of [namesake ?? [], others].flat().slice(0, MOST_FILES)) {
    const rows = (await rowsOfBatch(db, batch.id)).map(({ number, parameters, repeated, idempotency_key }) => {
      const { rowKey, round } = partsOfKey(idempotency_key);
      // What an interrupted "again" has left is sent only by the next "again".
      const isSent = (sent.get(rowKey)?.round ?? -1) >= (batch.again ? 0 : round);
      return { number, parameters, repeated, rowKey, round, isSent };
    });
    const { file, acknowledged, finished_at } = batch;
    files.push({ file, acknowledged, finished_at, isNamesake: batch === namesake, rows });
  }
  return files;
}
