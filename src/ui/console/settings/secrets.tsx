import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from '../components/button.js';
import { TextField } from '../components/fields.js';
import { Form } from '../components/form.js';
import { Panel } from '../components/panel.js';
import { ErrorNotice, Notice } from '../components/states.js';
import { ask } from '../server/client.js';
import { useAction } from '../server/use-action.js';
import type { Account } from './account-state.js';

type SecretName = Account['stored'][number];

const BOXES: [name: SecretName, label: string, hint?: string][] = [
  ['username', 'User name'],
  ['password', 'Password'],
  [
    'totp',
    'Authenticator key (optional)',
    'With the key that the site shows beside its QR code, WBT makes the six-digit codes itself. Without it, it asks you.',
  ],
];

interface Props {
  account: Account;
  /** Called when what kept the account from signing in has been stored. */
  onComplete(): void;
}

/** Write-only: the server says which secrets it has, and never what they are. */
export function Secrets({ account, onComplete }: Props): JSX.Element {
  const [typed, setTyped] = useState<Partial<Record<SecretName, string>>>({});
  // The site that was on the screen when the typing began. The server stores nothing if the account has moved since.
  const [typedFor, setTypedFor] = useState(account.origin);
  const [isSaved, setSaved] = useState(false);
  const { isBusy, error, perform } = useAction();
  const hasTyped = Object.values(typed).some(Boolean);
  const origin = hasTyped ? typedFor : account.origin;
  const isHeldBack = account.state === 'refused' || account.state === 'held_back';
  const signsIn = account.missing.length > 0 || (isHeldBack && typed.password !== undefined);

  function type(name: SecretName, value: string): void {
    setTyped({ ...typed, [name]: value || undefined });
    setTypedFor(origin);
    setSaved(false);
  }

  async function save(): Promise<void> {
    const username = typed.username?.trim() || undefined;
    const { body } = await ask('secret_set', { account: account.name, origin, ...typed, username });
    setTyped({});
    setSaved(true);
    if (signsIn && body.missing.length === 0 && body.answered.length === 0) onComplete();
  }

  const lead = (
    <>
      They are stored encrypted, typed only at <strong>{origin}</strong>, and never shown again.
    </>
  );
  return (
    <Panel title="User name and password" lead={lead}>
      <Form onSubmit={() => perform(save)}>
        {BOXES.map(([name, label, hint]) => (
          <TextField
            key={name}
            label={label}
            hint={hint}
            type={name === 'username' ? 'text' : 'password'}
            autocomplete={name === 'username' ? 'off' : 'new-password'}
            placeholder={account.stored.includes(name) ? 'Stored. Type to replace it.' : undefined}
            required={account.missing.some((missing) => missing === name)}
            value={typed[name] ?? ''}
            onChange={(value) => type(name, value)}
          />
        ))}
        <ErrorNotice error={error} />
        {isSaved && <Notice tone="good" title="Stored, encrypted" />}
        <div class="actions">
          <Button type="submit" tone="primary" disabled={isBusy || !hasTyped}>
            {signsIn ? 'Save and sign in' : 'Save'}
          </Button>
        </div>
      </Form>
    </Panel>
  );
}
