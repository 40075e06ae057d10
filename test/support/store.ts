import { cpSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, inject } from 'vitest';
import { newId } from '../../src/base/ids.js';
import { openProblem } from '../../src/runs/problems.js';
import type { Db } from '../../src/store/database.js';
import { openEmbedded } from '../../src/store/embedded.js';
import { insertRun, type NewRun, type Run } from '../../src/store/runs.js';

/** An empty embedded database in this process. It is closed at the end of the file. */
export async function useStore(): Promise<Db> {
  const folder = mkdtempSync(join(inject('scratch'), 'store-'));
  cpSync(join(inject('scratch'), 'database'), folder, { recursive: true });
  const { db, close } = await openEmbedded(folder);
  afterAll(close);
  return db;
}

export async function storeRun(db: Db, rest: Partial<NewRun> = {}): Promise<Run> {
  return insertRun(db, {
    id: newId('run'),
    problem_id: await openProblem(db, 'A chore.', 'owner'),
    wbt_id: 'wbt_1',
    wbt: 'chore',
    revision: 1,
    client: 'owner',
    site: 'https://site.example',
    submitted: {},
    submitted_hash: '',
    parameters: {},
    parameters_hash: '',
    status: 'queued',
    writes: [],
    ...rest,
  });
}
