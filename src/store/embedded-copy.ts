import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MemoryFS, PGlite } from '@electric-sql/pglite';
import { drizzle } from 'drizzle-orm/pglite';
import type { Database } from './database.js';

/** PostgreSQL writes even to be read. So on a full disk a backup reads a copy of the embedded database in memory. */

/** Where PGlite looks for its files. */
const DATA_FOLDER = '/pglite/data';

class CopiedFolder extends MemoryFS {
  constructor(private readonly folder: string) {
    super();
  }

  /** Nothing else runs in this process meanwhile, so the copy is what a crash would have left, and is recovered alike. */
  override async initialSyncFs(): Promise<void> {
    const files = this.pg?.Module.FS;
    const copy = (from: string, to: string): void => {
      files?.mkdirTree(to, 0o700);
      for (const entry of readdirSync(from, { withFileTypes: true })) {
        if (entry.isDirectory()) copy(join(from, entry.name), `${to}/${entry.name}`);
        else files?.writeFile(`${to}/${entry.name}`, readFileSync(join(from, entry.name)));
      }
    };
    copy(this.folder, DATA_FOLDER);
  }
}

/** The caller holds the home's lock. What is changed in the copy is lost. */
export async function openCopy(folder: string): Promise<Database> {
  const client = await PGlite.create({
    fs: new CopiedFolder(folder),
    startParams: [...PGlite.defaultStartParams, '-c', 'shared_buffers=32MB'],
  });
  return { db: drizzle(client), place: folder, close: () => client.close() };
}
