import { createReadStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { WbtError } from '../base/errors.js';
import type { Dispatcher } from '../runs/dispatcher.js';
import { GIVEN_FILE_ID, putFilePart } from '../runs/given-files.js';
import type { Run } from '../store/runs.js';
import { FILE_PART_BYTES, type ServerCalls } from './protocol.js';

/** The server's end of a worker's uploads and downloads. The rules for both are those of a run on the server. */

export async function runHeldBy(dispatcher: Dispatcher, runId: string, worker: string): Promise<Run> {
  const run = await dispatcher.get(runId);
  if (run.holder === worker && !run.finished_at) return run;
  throw new WbtError('conflict', `Run ${runId} is no longer this worker's.`);
}

export function fileHandlers(dispatcher: Dispatcher): Pick<ServerCalls, 'readFile' | 'writeFile' | 'keepFile'> {
  const { home, filesOf } = dispatcher.services;
  async function append(id: string, offset: number, part: string): Promise<string> {
    if (!GIVEN_FILE_ID.test(id)) throw new WbtError('invalid_arguments', 'That is not the id of a file.');
    return (await putFilePart(home, { id, name: 'download', offset, content: Buffer.from(part, 'base64') })).path;
  }
  return {
    async readFile({ runId, worker, path, offset }) {
      const allowed = await filesOf(await runHeldBy(dispatcher, runId, worker)).uploadPath(path);
      if ('problem' in allowed) return allowed;
      const part = await buffer(createReadStream(allowed.path, { start: offset, end: offset + FILE_PART_BYTES - 1 }));
      return { name: basename(allowed.path), part: part.toString('base64') };
    },
    async writeFile({ runId, worker, fileId, offset, part }) {
      await runHeldBy(dispatcher, runId, worker);
      await append(fileId, offset, part);
    },
    async keepFile({ runId, worker, fileId, name, isForOwner }) {
      const { files } = filesOf(await runHeldBy(dispatcher, runId, worker));
      // An empty file has had no part yet.
      const path = await append(fileId, 0, '');
      return files.keep(path, name, isForOwner).finally(() => rm(dirname(path), { recursive: true, force: true }));
    },
  };
}
