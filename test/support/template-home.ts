import { mkdtempSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { homeAt } from '../../dist/base/home.js';
import { isAlive } from '../../dist/base/processes.js';
import { readServerFile } from '../../dist/client/server-file.js';
import { openEmbedded } from '../../dist/store/embedded.js';
import { migrate } from '../../dist/store/migrations.js';
import { eventually } from './wbt.js';

/** A server outlives whoever started it. No file stops a shared one, and Ctrl-C skips the hooks that stop the others. */
function stopServersIn(folder) {
  const homes = readdirSync(folder).filter((entry) => entry.startsWith('wbt-'));
  const pids = homes.flatMap((name) => readServerFile(homeAt(join(folder, name, 'home')))?.pid ?? []);
  for (const pid of pids) process.kill(pid);
  return pids;
}

/** Making a database takes seconds, so it is made once and copied into each test's home. */
export default async function setup({ provide }) {
  const folder = mkdtempSync(join(tmpdir(), 'wbt-tests-'));
  const { db, close } = await openEmbedded(join(folder, 'database'));
  await migrate(db);
  await close();
  provide('scratch', folder);
  const onExit = () => stopServersIn(folder);
  process.once('exit', onExit);
  return async () => {
    process.off('exit', onExit);
    const pids = stopServersIn(folder);
    await eventually(() => !pids.some(isAlive));
    // This can take many seconds, and Vitest is waiting on the same thread for its last worker to end.
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  };
}
