import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openEmbedded } from '../../src/store/embedded.js';
import { migrate } from '../../src/store/migrations.js';

/** Making a database takes seconds, so it is made once and copied into each test's home. */
export default async function setup({ provide }) {
  const folder = mkdtempSync(join(tmpdir(), 'wbt-tests-'));
  const { db, close } = await openEmbedded(join(folder, 'database'));
  await migrate(db);
  await close();
  provide('scratch', folder);
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
