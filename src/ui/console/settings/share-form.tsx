import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { FormDialog } from '../components/dialog.js';
import { CheckField, SelectField, TextField } from '../components/fields.js';
import { ErrorNotice } from '../components/states.js';
import { ask } from '../server/client.js';
import type { BodyOf } from '../server/types.js';
import { useAction } from '../server/use-action.js';
import { useQuery } from '../server/use-query.js';
import { useAccounts } from './account-state.js';
import { titleOfClient } from './tokens.js';

export type Share = BodyOf<'site_share'>;

/** No account can have these names. */
const FITTING = '*';
const NONE = '-';

export function ShareForm({ share, onClose }: { share?: Share; onClose(): void }): JSX.Element {
  const [url, setUrl] = useState(share?.url ?? '');
  const [account, setAccount] = useState(share ? (share.account ?? NONE) : FITTING);
  const [named, setNamed] = useState(share?.clients);
  const accounts = useAccounts().reply?.body.accounts ?? [];
  const clients = useQuery('token_list', {}, ['settings']).reply?.body.clients ?? [];
  const { isBusy, error, perform } = useAction();
  function save(): void {
    const chosen = account === FITTING ? undefined : account !== NONE && account;
    const known = (named ?? []).filter((name) => clients.some((client) => client.name === name));
    if (named && known.length === 0) return;
    perform(() => ask('site_share', { url, account: chosen, clients: known }).then(onClose));
  }
  return (
    <FormDialog
      title={share ? 'Change how it is shared' : 'Share a site'}
      verb="Share"
      disabled={isBusy || named?.length === 0}
      onSubmit={save}
      onClose={onClose}
    >
      <TextField label="The page that offers the tools" type="url" required value={url} onChange={setUrl} />
      <SelectField
        label="Sign in as"
        value={account}
        options={[
          ...(share ? [] : [[FITTING, 'The site’s account, if it has one'] as const]),
          [NONE, 'Nobody'],
          ...accounts.map(({ name }) => [name, name] as const),
        ]}
        onChange={setAccount}
      />
      <fieldset class="stack">
        <legend>Share it with</legend>
        <CheckField label="All clients" checked={!named} onChange={(isAll) => setNamed(isAll ? undefined : [])} />
        {named &&
          clients.map(({ name }) => (
            <CheckField
              key={name}
              label={titleOfClient(name)}
              checked={named.includes(name)}
              onChange={(isNamed) => setNamed(isNamed ? [...named, name] : named.filter((other) => other !== name))}
            />
          ))}
      </fieldset>
      <ErrorNotice error={error} />
    </FormDialog>
  );
}
