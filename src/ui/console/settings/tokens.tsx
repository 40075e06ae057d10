import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { Button } from '../components/button.js';
import { CopyBox } from '../components/copy.js';
import { ConfirmButton, FormDialog } from '../components/dialog.js';
import { TextField } from '../components/fields.js';
import { Panel } from '../components/panel.js';
import { ErrorNotice, Notice, Pending } from '../components/states.js';
import { ask } from '../server/client.js';
import type { BodyOf } from '../server/types.js';
import { useAction } from '../server/use-action.js';
import { useQuery } from '../server/use-query.js';
import { tellStopped } from '../stopped.js';
import { Entry } from './frame.js';
import { type Client, type Right, RightsFields, rightsInWords } from './rights.js';

const BUILT_IN = new Map([
  ['stdio', 'Assistants on this computer'],
  ['webmcp', 'Agents in this browser'],
  ['ask', 'WBT’s assistant'],
]);

export function titleOfClient(name: string): string {
  return BUILT_IN.get(name) ?? name;
}

interface FormProps {
  title: string;
  verb: string;
  rights: Right[];
  onSave(rights: Right[]): Promise<unknown>;
  onClose(): void;
  children?: ComponentChildren;
}

function RightsDialog({ title, verb, rights: given, onSave, onClose, children }: FormProps): JSX.Element {
  const [rights, setRights] = useState(given);
  const { isBusy, error, perform } = useAction();
  const save = (): unknown => perform(() => onSave(rights).then(onClose));
  return (
    <FormDialog title={title} verb={verb} disabled={isBusy} onSubmit={save} onClose={onClose}>
      {children}
      <RightsFields rights={rights} onChange={setRights} />
      <ErrorNotice error={error} />
    </FormDialog>
  );
}

function ClientEntry({ client: { name, rights } }: { client: Client }): JSX.Element {
  const [isChanging, setChanging] = useState(false);
  const title = titleOfClient(name);
  return (
    <Entry title={title} detail={rightsInWords(rights)}>
      <Button aria-label={`Rights of ${title}`} onClick={() => setChanging(true)}>
        Rights
      </Button>
      {!BUILT_IN.has(name) && (
        <ConfirmButton
          label="Revoke"
          name={`Revoke ${name}`}
          question={`Revoke the token of “${name}”?`}
          onConfirm={() => ask('token_revoke', { name }).then(tellStopped)}
        >
          It stops working at once, and cannot be brought back.
        </ConfirmButton>
      )}
      {isChanging && (
        <RightsDialog
          title={title}
          verb="Save"
          rights={rights}
          onSave={(changed) => ask('token_rights', { name, rights: changed }).then(tellStopped)}
          onClose={() => setChanging(false)}
        />
      )}
    </Entry>
  );
}

type Made = BodyOf<'token_create'>;

function NewToken({ onMade, onClose }: { onMade(made: Made): void; onClose(): void }): JSX.Element {
  const [name, setName] = useState('');
  const create = async (rights: Right[]): Promise<void> => onMade((await ask('token_create', { name, rights })).body);
  return (
    <RightsDialog title="New token" verb="Create" rights={['run', 'teach']} onSave={create} onClose={onClose}>
      <TextField
        label="Name"
        hint="Requests and runs are shown under it. Letters, digits, dots and dashes."
        required
        value={name}
        onChange={setName}
      />
    </RightsDialog>
  );
}

function ShownOnce({ made: { name, token }, onDone }: { made: Made; onDone(): void }): JSX.Element {
  const url = useQuery('config_list', {}, []).reply?.body.url;
  const place = useRef<HTMLDivElement>(null);
  useEffect(() => place.current?.querySelector('button')?.focus(), []);
  return (
    <div ref={place} class="stack shown-once">
      <Notice tone="good" title={`The token for “${name}” is ready`}>
        Copy it now. It is shown only this once.
      </Notice>
      <CopyBox name="the token" text={token} />
      <p class="hint">The client sends it as “Authorization: Bearer …” to this address, over Streamable HTTP:</p>
      {url && <CopyBox name="the address" text={`${url}/mcp`} />}
      <div class="actions">
        <Button onClick={onDone}>I have copied it</Button>
      </div>
    </div>
  );
}

export function Tokens(): JSX.Element {
  const query = useQuery('token_list', {}, ['settings']);
  const [isAdding, setAdding] = useState(false);
  const [made, setMade] = useState<Made>();
  const add = (
    <Button icon="plus" disabled={made !== undefined} onClick={() => setAdding(true)}>
      New token
    </Button>
  );
  return (
    <Panel title="Rights and tokens" lead="A client that connects over HTTP needs a token." aside={add}>
      {made && <ShownOnce made={made} onDone={() => setMade(undefined)} />}
      {!query.reply && <Pending query={query} />}
      <ul class="entries">
        {query.reply?.body.clients.map((client) => (
          <ClientEntry key={client.name} client={client} />
        ))}
      </ul>
      {isAdding && <NewToken onMade={setMade} onClose={() => setAdding(false)} />}
    </Panel>
  );
}
