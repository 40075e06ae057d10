import { isAbsolute } from 'node:path';
import { z } from 'zod';
import { requireAtComputer } from '../access/caller.js';
import { type Backup, copyIfDiskIsFull, takeBackup } from '../backup/backup.js';
import { WbtError } from '../base/errors.js';
import { KeyedQueue } from '../base/keyed-queue.js';
import { closed } from '../base/schema.js';
import { ownerOperation } from './operation.js';

const queue = new KeyedQueue();

export const backup = ownerOperation({
  name: 'backup',
  input: closed({ path: z.string().refine(isAbsolute, 'Give the full path.'), passphrase: z.string() }),
  effect: 'reads',
  command: 'backup',
  async run({ services, caller }, { path, passphrase }) {
    requireAtComputer(caller);
    // Whoever picks the passphrase can read every password, which a signed-in console cannot.
    if (caller.browser) throw new WbtError('forbidden', 'Only the command takes a backup.', 'Run "wbt backup FILE".');
    const { home, database, vault } = services;
    const take = async (): Promise<Backup> => {
      const copy = await copyIfDiskIsFull(home);
      const protection = { passphrase, loadKey: () => vault.key() };
      return takeBackup(home, copy ?? database, path, protection).finally(() => copy?.close());
    };
    return { body: await queue.run(path, take) };
  },
});
