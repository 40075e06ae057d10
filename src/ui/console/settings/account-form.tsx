import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button, LinkButton } from '../components/button.js';
import { CheckField, RadioGroup, TextField } from '../components/fields.js';
import { Form } from '../components/form.js';
import { Page } from '../components/page.js';
import { ErrorNotice, Notice, Pending } from '../components/states.js';
import { goTo, useParameter } from '../location.js';
import { ask } from '../server/client.js';
import type { ArgumentsOf } from '../server/types.js';
import { useAction } from '../server/use-action.js';
import { NoSuchAccount } from './account.js';
import { ACCOUNTS, type Account, useAccounts } from './account-state.js';

const METHODS = [
  ['password', 'With my user name and password', 'WBT stores them encrypted, and signs in by itself.'],
  ['by_hand', 'I sign in by hand', 'No password is used. WBT asks you whenever the site has signed you out.'],
  ['own', 'In my own Chrome', 'For sites that need a passkey or a known device. Chrome must allow remote debugging.'],
] as const;
type Method = (typeof METHODS)[number][0];

const DETAILS = [
  ['username_field', 'Label of the user name box'],
  ['password_field', 'Label of the password box'],
  ['remember_field', 'Label of “keep me signed in”'],
  ['code_field', 'Label of the one-time code box'],
  ['password_origin', 'Address that asks for the password'],
] as const;
type Details = Pick<ArgumentsOf<'account_add'>, (typeof DETAILS)[number][0]>;

function methodOf(account: Account | undefined): Method {
  if (account?.browser === 'own') return 'own';
  return account?.by_hand ? 'by_hand' : 'password';
}

function nameProblem(name: string, taken: readonly string[]): string | undefined {
  if (taken.includes(name)) return 'You already have an account of this name.';
  if (name === '' || /^[a-z][a-z\d_]{0,39}$/.test(name)) return undefined;
  return 'Use up to 40 small letters, digits and underscores, starting with a letter.';
}

function withScheme(address: string): string {
  return address.includes('://') ? address.trim() : `https://${address.trim()}`;
}

function AccountForm({ earlier, taken }: { earlier?: Account; taken: string[] }): JSX.Element {
  const [[wantedName], [wantedUrl]] = [useParameter('name'), useParameter('url')];
  const [name, setName] = useState(earlier?.name ?? wantedName);
  const [address, setAddress] = useState(earlier?.url ?? wantedUrl);
  const [method, setMethod] = useState(methodOf(earlier));
  const [details, setDetails] = useState<Details>({});
  const [allowsHttp, setAllowsHttp] = useState(false);
  const { isBusy, error, perform } = useAction();
  const url = withScheme(address);
  const isUnencrypted = /^http:\/\/(?!(localhost|127\.0\.0\.1|\[::1\])([:/]|$))/i.test(url);
  const problem = isBusy ? undefined : nameProblem(name, taken);

  async function add(): Promise<void> {
    const origin = details.password_origin;
    await ask('account_add', {
      name,
      url,
      ...(method === 'password' && { ...details, password_origin: origin && withScheme(origin) }),
      by_hand: method === 'by_hand',
      browser: method === 'own' ? 'own' : 'managed',
      allow_http: isUnencrypted && allowsHttp,
    });
    goTo(`/settings/accounts/${name}`);
  }

  return (
    <Form class="card stack" onSubmit={() => !problem && perform(add)}>
      {!earlier && (
        <TextField
          label="Name"
          hint="What your tools call it, such as office."
          error={problem}
          required
          value={name}
          onChange={setName}
        />
      )}
      <TextField
        label="Sign-in page"
        hint="Its address, or that of a page that leads to it."
        placeholder="https://example.com/login"
        required
        value={address}
        onChange={setAddress}
      />
      {isUnencrypted && (
        <CheckField
          label="Sign in although this site is not encrypted"
          hint="Anyone on the network between here and there could read the password."
          checked={allowsHttp}
          onChange={setAllowsHttp}
        />
      )}
      <RadioGroup legend="How to sign in" value={method} options={METHODS} onChange={setMethod} />
      {method === 'password' && (
        <details class="more">
          <summary>Help WBT find the form</summary>
          <div class="field-pair">
            {DETAILS.map(([key, label]) => (
              <TextField
                key={key}
                label={label}
                value={details[key] ?? ''}
                onChange={(value) => setDetails({ ...details, [key]: value.trim() ? value : undefined })}
              />
            ))}
          </div>
        </details>
      )}
      {error?.code === 'sign_in_failed' ? (
        <Notice tone="bad" title={error.message}>
          Check the address, name the boxes under “Help WBT find the form”, or choose to sign in by hand.
        </Notice>
      ) : (
        <ErrorNotice error={error} />
      )}
      <div class="actions">
        <Button type="submit" tone="primary" disabled={isBusy || (isUnencrypted && !allowsHttp)}>
          {isBusy ? 'Looking at the page…' : 'Continue'}
        </Button>
        <LinkButton path={earlier ? `${ACCOUNTS.path}/${name}` : ACCOUNTS.path}>Cancel</LinkButton>
      </div>
    </Form>
  );
}

export function NewAccountPage(): JSX.Element {
  const query = useAccounts();
  return (
    <Page
      title="Add an account"
      parent={ACCOUNTS}
      lead="WBT looks at the sign-in page first, and asks for the password after that."
    >
      {query.reply ? (
        <AccountForm taken={query.reply.body.accounts.map(({ name }) => name)} />
      ) : (
        <Pending query={query} />
      )}
    </Page>
  );
}

export function ChangeAccountPage({ id }: { id: string }): JSX.Element {
  const query = useAccounts();
  const account = query.reply?.body.accounts.find(({ name }) => name === id);
  return (
    <Page
      title="Change the sign-in"
      parent={{ name: id, path: `${ACCOUNTS.path}/${id}` }}
      lead="WBT looks for the form anew, and forgets labels that you gave before. The password is kept if it still goes to the same site."
    >
      {!query.reply && <Pending query={query} />}
      {query.reply && (account ? <AccountForm earlier={account} taken={[]} /> : <NoSuchAccount name={id} />)}
    </Page>
  );
}
