import { isRecord } from './json.js';

/** A downloaded file as a run's data names it. A file that was downloaded while teaching has no `uri`. `others` came with the same click. */
export type DownloadedFile = { name: string; bytes: number; uri?: string; path: string; others?: DownloadedFile[] };

export const FILE_PARTS = ['name', 'bytes', 'uri', 'path'];

export function fileUri(runId: string, name: string): string {
  return `wbt://runs/${runId}/files/${encodeURIComponent(name)}`;
}

export function readFileUri(uri: string): { run_id: string; name: string } | undefined {
  const [, run_id, name] = /^wbt:\/\/runs\/(\w+)\/files\/([^/]+)$/.exec(uri) ?? [];
  if (run_id === undefined || name === undefined) return undefined;
  try {
    return { run_id, name: decodeURIComponent(name) };
  } catch {
    return { run_id, name };
  }
}

export function isDownloadedFile(value: unknown): value is DownloadedFile {
  if (!isRecord(value)) return false;
  return typeof value.name === 'string' && typeof value.bytes === 'number' && typeof value.path === 'string';
}

/** The files anywhere in a run's data, those in rows too. */
export function filesIn(data: unknown): DownloadedFile[] {
  if (isDownloadedFile(data)) return [data, ...filesIn(data.others)];
  return typeof data === 'object' && data !== null ? Object.values(data).flatMap(filesIn) : [];
}
