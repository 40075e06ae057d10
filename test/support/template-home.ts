import { mkdtempSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { homeAt } from '../../src/base/home.js';
import { readServerFile } from '../../src/client/server-file.js';
import { openEmbedded } from '../../src/store/embedded.js';
import { migrate } from '../../src/store/migrations.js';

/** A server outlives whoever started it, and Ctrl-C skips the hooks that would stop it. */
function stopServersIn(folder) {
  for (const name of readdirSync(folder).filter((entry) => entry.startsWith('wbt-'))) {
    const server = readServerFile(homeAt(join(folder, name, 'home')));
    if (server) process.kill(server.pid);
  }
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
    // This can take many seconds, and Vitest is waiting on the same thread for its last worker to end.
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  };
}
