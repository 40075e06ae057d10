import { z } from 'zod';
import { readIfPresent, writeAtomically } from '../base/files.js';
import type { Home } from '../base/home.js';
import { isAlive } from '../base/processes.js';

const serverFileSchema = z.object({
  url: z.string(),
  pid: z.number(),
  /** Good until this server stops. Reading the file, which only its user can, is what proves who is asking. */
  credentials: z.object({ owner: z.string(), stdio: z.string() }),
});

export type ServerFile = z.output<typeof serverFileSchema>;

export function writeServerFile(home: Home, server: ServerFile): void {
  writeAtomically(home.serverFile, JSON.stringify(server));
}

/** Undefined when there is none, or a crash has left it behind. */
export function readServerFile(home: Home): ServerFile | undefined {
  try {
    const server = serverFileSchema.parse(JSON.parse(readIfPresent(home.serverFile) ?? ''));
    return isAlive(server.pid) ? server : undefined;
  } catch {
    return undefined;
  }
}
