import type { JSX } from 'preact';
import { ConfirmButton } from '../components/dialog.js';
import { Panel } from '../components/panel.js';
import { ask } from '../server/client.js';
import { useQuery } from '../server/use-query.js';
import { actorInWords } from '../tools/words.js';

export function AccountGrants({ name }: { name: string }): JSX.Element | null {
  const query = useQuery('account_grants', { name }, ['requests', 'catalog']);
  const grants = query.reply?.body.grants ?? [];
  if (grants.length === 0) return null;
  return (
    <Panel title="Lent to" lead="These tools have another account of their own.">
      {grants.map(({ client, wbt }) => (
        <div class="spread" key={`${client} ${wbt}`}>
          <p>
            {actorInWords(client)} may run <a href={`#/tools/${wbt}`}>{wbt}</a> as “{name}”.
          </p>
          <ConfirmButton
            label="Take back"
            name={`Take back ${wbt} from ${client}`}
            question={`Take “${name}” back?`}
            onConfirm={() => ask('account_revoke', { name, client, wbt }).then(query.retry)}
          >
            Its runs of {wbt} with this account stop before their next write. For the next one it has to ask you again.
          </ConfirmButton>
        </div>
      ))}
    </Panel>
  );
}
