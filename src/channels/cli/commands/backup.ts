import { resolve } from 'node:path';
import type { Backup } from '../../../backup/backup.js';
import { WbtError } from '../../../base/errors.js';
import { counted } from '../../../base/text.js';
import { runningServer } from '../../../client/autostart.js';
import type { Commands, Context } from '../context.js';
import { show } from '../output.js';
import { hiddenOrPiped } from '../prompts.js';

async function newPassphrase(): Promise<string> {
  const passphrase = await hiddenOrPiped('A passphrase for this backup', 'passphrase');
  if (!process.stdin.isTTY || passphrase === (await hiddenOrPiped('The same again'))) return passphrase;
  throw new WbtError('invalid_arguments', 'The two passphrases differ. No backup was written.');
}

async function backUp({ home, api }: Context, path: string, isLeftBehind: boolean): Promise<Backup> {
  const passphrase = await newPassphrase();
  const atRest = (await runningServer(home))
    ? undefined
    : await (await import('../../../backup/offline.js')).backUpOffline(home, path, { passphrase, isLeftBehind });
  if (!atRest && isLeftBehind)
    throw new WbtError('conflict', 'A server is running. No backup was written.', 'Run "wbt stop" first.');
  return atRest ?? api.call('backup', { path, passphrase });
}

function contentsOf({ rows, files }: Pick<Backup, 'rows' | 'files'>): string {
  const counts = { WBT: rows.wbts, account: rows.accounts, run: rows.runs, file: files };
  return Object.entries(counts)
    .map(([noun, count = 0]) => counted(count, noun))
    .join(', ');
}

export const backupCommands: Commands = (program, context) => {
  program
    .command('backup <file>')
    .description('write everything to one file; the passphrase comes from a hidden prompt or standard input')
    .option('--left-behind', 'back up the database that this home has moved away from')
    .action(async (file: string, { leftBehind = false }: { leftBehind?: boolean }) => {
      const backup = await backUp(context, resolve(file), leftBehind);
      show(backup, [
        `Wrote ${backup.path}: ${contentsOf(backup)}.`,
        'It is encrypted. Keep the passphrase safe: without it nothing in the file can be restored.',
      ]);
    });

  program
    .command('restore <file>')
    .description('read a backup into an empty home, or the empty PostgreSQL database in WBT_DATABASE_URL')
    .option(
      '--without-secrets',
      'leave out passwords and saved logins, as when the key to an unencrypted backup is lost',
    )
    .action(async (file: string, { withoutSecrets = false }: { withoutSecrets?: boolean }) => {
      const { restoreBackup } = await import('../../../backup/restore.js');
      const { endOldWork } = await import('../../../runs/restored/old-work.js');
      const askPassphrase = (): Promise<string> => hiddenOrPiped("The backup's passphrase", 'passphrase');
      const restored = await restoreBackup(context.home, resolve(file), { withoutSecrets, askPassphrase, endOldWork });
      const { database, requests, unknown_runs, unknown_rows, left_out } = restored;
      show(restored, [
        `Restored ${contentsOf(restored)} into ${database}.`,
        unknown_runs.length > 0 &&
          `These runs were unfinished and may have written since; "wbt settle" takes what you find: ${unknown_runs.join(' ')}`,
        unknown_rows > 0 &&
          `A batch was under way. Its remaining rows (${unknown_rows}) may have been written since, and count as unknown; see "wbt batches".`,
        requests.length > 0 &&
          Boolean(restored.rows.schedules) &&
          'Its schedules are paused; "wbt schedule resume" lets one fire here.',
        left_out && `Left out, since they are not WBT's own: ${left_out.join(', ')}.`,
        withoutSecrets && 'It has no secrets. Store them again with "wbt secret set".',
        ...requests.map(
          ({ id, message }) => `\n${message}\nAnswer with "wbt answer ${id}", or in the Inbox: "wbt open".`,
        ),
      ]);
    });
};
