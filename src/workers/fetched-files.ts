import { createReadStream } from 'node:fs';
import { appendFile, mkdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { filePlaceOf } from '../access/downloads.js';
import { newId } from '../base/ids.js';
import { SERVER_HOLDER } from '../requests/held-pages.js';
import type { RunFiles, RunnerServices } from '../runs/services.js';
import { FILE_PART_BYTES, type ServerCalls, type WorkerCalls } from './protocol.js';
import type { Rpc } from './rpc.js';

/** On a worker: uploads are fetched from the server into the run's folder, and downloads are sent to it. */
export function fetchedFiles(
  services: Pick<RunnerServices, 'home' | 'settings'>,
  rpc: Rpc<WorkerCalls, ServerCalls>,
  ofRun: { runId: string; worker: string },
  signal: AbortSignal,
): RunFiles {
  return {
    async uploadPath(path) {
      const folder = join(services.home.files, ofRun.runId, newId('upload'));
      await mkdir(folder, { recursive: true, mode: 0o700 });
      for (let offset = 0; ; offset += FILE_PART_BYTES) {
        const answer = await rpc.ask(SERVER_HOLDER, 'readFile', { ...ofRun, path, offset }, signal);
        if ('problem' in answer) return answer;
        const content = Buffer.from(answer.part, 'base64');
        const copy = join(folder, basename(answer.name));
        await appendFile(copy, content, { mode: 0o600 });
        if (content.length < FILE_PART_BYTES) return { path: copy };
      }
    },
    files: {
      withInbox: filePlaceOf(services).withInbox,
      async keep(path, name, isForOwner) {
        const file = { ...ofRun, fileId: newId('given') };
        let offset = 0;
        for await (const content of createReadStream(path, { highWaterMark: FILE_PART_BYTES })) {
          await rpc.ask(SERVER_HOLDER, 'writeFile', { ...file, offset, part: content.toString('base64') }, signal);
          offset += content.length;
        }
        return rpc.ask(SERVER_HOLDER, 'keepFile', { ...file, name, isForOwner }, signal);
      },
    },
  };
}
