import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { CheckField, SelectField, TextField } from '../components/fields.js';
import { useQuery } from '../server/use-query.js';
import { ChangeDialog, type DialogProps } from './form.js';
import { NameField } from './name-input.js';
import type { CreatorCall } from './types.js';

const DETAILS = [
  ['url', 'Address of the sign-in page'],
  ['username_field', 'Label of the user name box'],
  ['password_field', 'Label of the password box'],
] as const;

export function SignInDialog(dialog: DialogProps): JSX.Element {
  const { sites, account: own } = dialog.editor.draft;
  const all = useQuery('account_list', {}, []).reply?.body.accounts ?? [];
  const known = all.filter(({ url }) => sites.includes(new URL(url).origin)).map(({ name }) => name);
  const [chosen, setChosen] = useState(own);
  const [name, setName] = useState('');
  const [details, setDetails] = useState<Partial<CreatorCall>>({});
  const existing = chosen ?? known[0] ?? '';
  return (
    <ChangeDialog
      {...dialog}
      title="Sign in to the site"
      verb="Continue"
      call={{ ...details, action: 'sign_in', account: existing || name }}
    >
      {known.length > 0 && (
        <SelectField
          label="Account"
          value={existing}
          onChange={setChosen}
          options={[...known.map((one) => [one, one] as const), ['', 'A new account']]}
        />
      )}
      {!existing && (
        <NameField
          label="Name for this account"
          hint="Such as office. Other tools for this site can share it. The password is asked for next."
          value={name}
          onChange={setName}
        />
      )}
      <details class="more">
        <summary>If the sign-in is not found by itself</summary>
        <div class="stack">
          {DETAILS.map(([key, label]) => (
            <TextField
              key={key}
              label={label}
              value={details[key] ?? ''}
              onChange={(text) => setDetails({ ...details, [key]: text || undefined })}
            />
          ))}
          <CheckField
            label="Use my own Chrome"
            hint="With the logins that it has. Every tool of this account then runs there."
            checked={details.browser === 'own'}
            onChange={(isOwn) => setDetails({ ...details, browser: isOwn ? 'own' : undefined })}
          />
        </div>
      </details>
    </ChangeDialog>
  );
}
