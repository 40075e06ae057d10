import { resolve } from 'node:path';
import type { Backup } from '../../../backup/backup.js';
import { WbtError } from '../../../base/errors.js';
import { counted } from '../../../base/text.js';
import { runningServer } from '../../../client/autostart.js';
import type { Commands, Context } from '../context.js';
import { show } from '../output.js';
import { hiddenOrPiped } from '../prompts.js';

async function newPassphrase(): Promise<string> {
  const passphrase = await hiddenOrPiped('A passphrase for the secrets in this backup', 'passphrase');
  if (!process.stdin.isTTY || passphrase === (await hiddenOrPiped('The same again'))) return passphrase;
  throw new WbtError('invalid_arguments', 'The two passphrases differ. No backup was written.');
}

async function backUp({ home, api }: Context, path: string, passphrase: string): Promise<Backup> {
  const atRest = (await runningServer(home))
    ? undefined
    : await (await import('../../../backup/offline.js')).backUpOffline(home, path, passphrase);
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
    .action(async (file: string) => {
      const backup = await backUp(context, resolve(file), await newPassphrase());
      show(backup, [
        `Wrote ${backup.path}: ${contentsOf(backup)}.`,
        'The passphrase guards the passwords and saved logins. Whoever has the file can read the rest.',
      ]);
    });

  program
    .command('restore <file>')
    .description('read a backup into an empty home, or the empty PostgreSQL database in WBT_DATABASE_URL')
    .option('--without-secrets', 'when the passphrase or the key is lost: leave out passwords and saved logins')
    .action(async (file: string, { withoutSecrets = false }: { withoutSecrets?: boolean }) => {
      const { restoreBackup } = await import('../../../backup/restore.js');
      const { endOldWork } = await import('../../../runs/restored/old-work.js');
      const askPassphrase = (): Promise<string> => hiddenOrPiped("The backup's passphrase", 'passphrase');
      const restored = await restoreBackup(context.home, resolve(file), { withoutSecrets, askPassphrase, endOldWork });
      const { database, created_at, unknown_runs, unknown_rows, left_out } = restored;
      show(restored, [
        `Restored ${contentsOf(restored)} into ${database}.`,
        `The backup is from ${created_at}. What was written to sites after that is unknown here, and would be sent again if asked.`,
        unknown_runs.length > 0 &&
          `These runs were unfinished and may have written since; "wbt settle" takes what you find: ${unknown_runs.join(' ')}`,
        unknown_rows > 0 &&
          `A batch was under way. Its remaining rows (${unknown_rows}) may have been written since, and count as unknown; see "wbt batches".`,
        Boolean(restored.rows.schedules) && 'Its schedules are paused; "wbt schedule resume" lets one fire here.',
        left_out && `Left out, since they are not WBT's own: ${left_out.join(', ')}.`,
        withoutSecrets && 'It has no secrets. Store them again with "wbt secret set".',
      ]);
    });
};
