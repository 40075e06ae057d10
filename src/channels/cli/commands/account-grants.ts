import type { Command } from 'commander';
import { counted } from '../../../base/text.js';
import type { ServerClient } from '../../../client/server-client.js';
import { columns, show } from '../output.js';

export function addGrantCommands(account: Command, api: ServerClient): void {
  account
    .command('grants [name]')
    .description("list which client may run which WBT as an account that is not that WBT's own")
    .action(async (name: string | undefined) => {
      const { grants } = await api.call('account_grants', { name });
      const rows = grants.map(({ account, client, wbt }) => [account, `${client} may run ${wbt}`]);
      show(grants, columns(rows) || 'There are no such grants.');
    });
  account
    .command('revoke <name>')
    .description('take back those grants for an account')
    .option('--client <name>', 'only those of this client')
    .option('--wbt <name>', 'only those for this WBT')
    .action(async (name: string, { client, wbt }: { client?: string; wbt?: string }) => {
      const result = await api.call('account_revoke', { name, client, wbt });
      show(result, [`That took back ${counted(result.revoked.length, 'grant')}.`, result.message]);
    });
}
