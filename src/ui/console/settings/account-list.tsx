import type { JSX } from 'preact';
import { LinkButton } from '../components/button.js';
import { Row, Rows } from '../components/rows.js';
import { Empty, Pending } from '../components/states.js';
import { StateBadge, useAccounts } from './account-state.js';
import { SettingsFrame } from './frame.js';

export function AccountsPage(): JSX.Element {
  const query = useAccounts();
  const accounts = query.reply?.body.accounts;
  const add = (
    <LinkButton path="/settings/new-account" tone="primary" icon="plus">
      Add an account
    </LinkButton>
  );
  return (
    <SettingsFrame tab="/settings/accounts">
      {!accounts && <Pending query={query} />}
      {accounts?.length === 0 && (
        <Empty icon="user" title="No accounts yet" actions={add}>
          An account is your sign-in at one site. Its password is stored encrypted, and no assistant ever sees it.
        </Empty>
      )}
      {accounts?.[0] && (
        <>
          <div class="spread">
            <p class="lead">The sites at which your tools sign in as you.</p>
            {add}
          </div>
          <Rows>
            {accounts.map((account) => (
              <Row
                key={account.name}
                path={`/settings/accounts/${account.name}`}
                icon="user"
                title={account.name}
                detail={new URL(account.url).host}
                aside={<StateBadge account={account} />}
              />
            ))}
          </Rows>
        </>
      )}
    </SettingsFrame>
  );
}
