import { RIGHTS, type Right } from '../../../store/records.js';
import type { Commands } from '../context.js';
import { columns, show } from '../output.js';

const RIGHTS_HELP = `any of ${RIGHTS.join(', ')}, with commas between them; or none`;

/** The server checks each word. */
function rightsIn(text: string): Right[] {
  return text === 'none' ? [] : (text.split(/[\s,]+/).filter(Boolean) as Right[]);
}

export const tokenCommands: Commands = (program, { api }) => {
  const token = program.command('token').description('the clients that may connect, and their rights');
  token
    .command('list', { isDefault: true })
    .description(
      'list the clients; "stdio" is every client of "wbt mcp", "webmcp" any agent in the console, and "ask" the assistant',
    )
    .action(async () => {
      const { clients } = await api.call('token_list', {});
      const waits = ', suspended since a restore: see "wbt requests"';
      const lines = clients.map(({ name, rights, suspended }) => [
        name,
        (rights.join(',') || 'none') + (suspended ? waits : ''),
      ]);
      show(clients, columns(lines));
    });
  token
    .command('create <name>')
    .description('make a token for a client that connects over HTTP')
    .option('--rights <rights>', `${RIGHTS_HELP} (default: run,teach)`, rightsIn)
    .action(async (name: string, { rights }: { rights?: Right[] }) => {
      const created = await api.call('token_create', { name, rights });
      const url = `${(await api.server()).url}/mcp`;
      show({ ...created, url }, [
        `URL:    ${url}`,
        `Header: Authorization: Bearer ${created.token}`,
        'The token is shown only now.',
      ]);
    });
  token
    .command('rights <name> <rights>')
    .description(`replace a client's rights: ${RIGHTS_HELP}`)
    .action(async (name: string, rights: string) => {
      const client = await api.call('token_rights', { name, rights: rightsIn(rights) });
      show(client, [`${name} may now: ${client.rights.join(', ') || 'only list WBTs'}.`, client.message]);
    });
  token
    .command('revoke <name>')
    .description("end a client's token")
    .action(async (name: string) => {
      const revoked = await api.call('token_revoke', { name });
      show(revoked, [`The token of ${name} no longer works.`, revoked.message]);
    });
};
