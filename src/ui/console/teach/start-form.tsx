import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from '../components/button.js';
import { RadioGroup, SelectField, TextField } from '../components/fields.js';
import { Form } from '../components/form.js';
import { Panel } from '../components/panel.js';
import { Notice } from '../components/states.js';
import { goTo, useParameter } from '../location.js';
import { useAction } from '../server/use-action.js';
import { useQuery } from '../server/use-query.js';
import { type About, ModeField, NameFields } from './about-fields.js';
import { Refusal } from './outcome.js';
import { PendingRequest } from './pending-request.js';
import type { CreatorCall, CreatorReply, Draft } from './types.js';
import { useCreator } from './use-creator.js';

const KINDS: [Draft['wbt_type'], label: string, hint: string][] = [
  ['submitting_form', 'Fill in and send a form', 'It saves something on the site.'],
  ['getting_data', 'Get data or files', 'It only reads, and changes nothing.'],
];

/** An address is often copied without its scheme. */
function inFull(address: string): string {
  return /^[a-z]+:\/\//i.test(address.trim()) ? address.trim() : `https://${address.trim()}`;
}

function isShowing({ request }: CreatorReply): boolean {
  return request?.demonstration !== undefined;
}

export function StartForm(): JSX.Element {
  const [givenUrl] = useParameter('url');
  const [givenAccount] = useParameter('account');
  const [typedUrl, setUrl] = useState<string>();
  const [chosenAccount, setAccount] = useState<string>();
  const [about, setAbout] = useState<About>({ name: '', description: '', wbt_automation_mode: 'supervised' });
  const [kind, setKind] = useState<Draft['wbt_type']>('submitting_form');
  const [refusal, setRefusal] = useState<CreatorReply>();
  const accounts = useQuery('account_list', {}, ['requests']).reply?.body.accounts ?? [];
  const { waiting, call } = useCreator();
  const { isBusy, error, perform } = useAction();
  const url = typedUrl ?? givenUrl;
  const account = chosenAccount ?? givenAccount;
  const onChange = (part: Partial<About>): void => setAbout({ ...about, ...part });

  async function begin(how: CreatorCall): Promise<void> {
    setRefusal(undefined);
    const reply = await call({ ...how, url: inFull(url), account: account || undefined }, isShowing);
    if (reply.ok || isShowing(reply)) goTo(`/teach/${reply.draft_id}`);
    else setRefusal(reply);
  }

  if (waiting) return <PendingRequest key={waiting.requestId} {...waiting} />;
  return (
    <Panel title="A new tool">
      <Form onSubmit={() => perform(() => begin({ action: 'start', ...about, wbt_type: kind }))}>
        <TextField
          label="Address"
          hint="The page on which the chore begins."
          placeholder="https://"
          required
          value={url}
          onChange={setUrl}
        />
        <div class="actions">
          <Button
            icon="play"
            disabled={isBusy || url.trim() === ''}
            onClick={() => perform(() => begin({ action: 'demonstrate' }))}
          >
            Do it once
          </Button>
          <span class="hint">
            WBT watches, and works out the rest. Or fill in what follows, and point at each step.
          </span>
        </div>
        <NameFields about={about} onChange={onChange} />
        <RadioGroup legend="The chore is to" value={kind} options={KINDS} onChange={setKind} />
        {accounts.length > 0 && (
          <SelectField
            label="Account"
            value={account}
            onChange={setAccount}
            options={[
              ['', 'None, or sign in later'],
              ...accounts.map(({ name, origin }) => [name, `${name} (${origin})`] as const),
            ]}
          />
        )}
        <ModeField about={about} onChange={onChange} />
        {refusal && <Refusal reply={refusal} />}
        {error && <Notice tone="bad" title={error.problem} />}
        <div class="actions">
          <Button type="submit" tone="primary" disabled={isBusy}>
            {isBusy ? 'Working…' : 'Start teaching'}
          </Button>
        </div>
      </Form>
    </Panel>
  );
}
