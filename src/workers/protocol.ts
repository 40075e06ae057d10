import type { DownloadedFile } from '../base/downloaded-file.js';
import type { Report } from '../browser/live/messages.js';
import type { Question } from '../requests/requests.js';

/** What the server and a worker can ask of each other. They share no connection but the database. */

/** The payloads of a worker's notifications to the server. Any other is the id of a run that has changed. */
export const NEWS = { requests: 'requests', roster: 'roster' } as const;

/** The holder of a run that its worker has let go of, unfinished. */
export const HANDED_BACK = 'returned';

export const FILE_PART_BYTES = 1024 * 1024;

/** The server answers only the worker that holds the run. */
interface OfRun {
  runId: string;
  worker: string;
}

export interface ServerCalls {
  awaitSecret(call: OfRun & { question: Question }): Promise<void>;
  /** One part of a file that the run may upload, in base64. A short one is the last. */
  readFile(
    call: OfRun & { path: string; offset: number },
  ): Promise<{ name: string; part: string } | { problem: string }>;
  writeFile(call: OfRun & { fileId: string; offset: number; part: string }): Promise<void>;
  keepFile(call: OfRun & { fileId: string; name: string; isForOwner: boolean }): Promise<DownloadedFile>;
  report(call: { watchId: string; report: Report }): void;
  picture(call: { watchId: string; jpeg: string }): void;
}

export interface WorkerCalls {
  cancel(call: { runId: string }): void;
  giveCode(call: { requestId: string; code: string; by: string }): Promise<void>;
  resolveElsewhere(call: { requestId: string; by: string }): Promise<void>;
  watch(call: { watchId: string; pageId: string }): void;
  hear(call: { watchId: string; json: string }): void;
  unwatch(call: { watchId: string }): void;
}
