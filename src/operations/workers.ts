import { writeFile } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { z } from 'zod';
import { requireAtComputer } from '../access/caller.js';
import { headline, systemCode, WbtError } from '../base/errors.js';
import { closed } from '../base/schema.js';
import { unfinishedRuns } from '../store/runs.js';
import type { WorkerRow } from '../store/workers/roster.js';
import { ownerOperation, type Services } from './operation.js';

export async function workersOf({ workerPool }: Services): Promise<WorkerRow[]> {
  await workerPool?.readRoster();
  return workerPool?.workers ?? [];
}

const listWorkers = ownerOperation({
  name: 'workers',
  effect: 'reads',
  command: 'worker list',
  async run({ services }) {
    const runs = await unfinishedRuns(services.db);
    const workers = (await workersOf(services)).map(({ id, host, pid }) => ({
      id,
      host,
      pid,
      run_ids: runs.filter(({ holder }) => holder === id).map((run) => run.id),
    }));
    return { body: { workers } };
  },
});

const workerKey = ownerOperation({
  name: 'worker_key',
  input: closed({ path: z.string().refine(isAbsolute, 'Give the full path.') }),
  effect: 'records',
  command: 'worker key',
  async run({ services, caller }, { path }) {
    requireAtComputer(caller);
    if (caller.browser || !services.workerPool)
      throw new WbtError(
        'conflict',
        'Only a server on PostgreSQL has workers, and only the command gives out its key.',
      );
    const { bytes } = await services.vault.key();
    await writeFile(path, `${bytes.toString('base64')}\n`, { mode: 0o600, flag: 'wx' }).catch((error) => {
      const reason = systemCode(error) === 'EEXIST' ? 'exists already' : `could not be written (${headline(error)})`;
      throw new WbtError('conflict', `${path} ${reason}.`, 'Name another file.');
    });
    return { body: { path } };
  },
});

export const WORKER_OPERATIONS = [listWorkers, workerKey] as const;
