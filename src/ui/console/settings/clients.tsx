import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { CopyBox } from '../components/copy.js';
import { ConfirmButton } from '../components/dialog.js';
import { Panel } from '../components/panel.js';
import { Notice, Pending } from '../components/states.js';
import { useParameter } from '../location.js';
import { Chips } from '../runs/run-list.js';
import { ask } from '../server/client.js';
import type { BodyOf } from '../server/types.js';
import { useQuery } from '../server/use-query.js';
import { SettingsFrame } from './frame.js';
import { Tokens } from './tokens.js';

type Setup = BodyOf<'setup_list'>['clients'][number];

const OTHER = { name: 'other', title: 'Another' };

const laidOut = (json: string): string => JSON.stringify(JSON.parse(json), null, 2);

function Instructions({ setup: { name, title, is_installed, file, lines } }: { setup: Setup }): JSX.Element {
  const [message, setMessage] = useState<string>();
  const connect = async (): Promise<void> => setMessage((await ask('setup_connect', { name })).body.message);
  if (message) return <Notice tone="good" title={message} />;
  return (
    <>
      {is_installed && (
        <div class="spread">
          <p>{title} is on this computer.</p>
          <ConfirmButton
            label="Connect it for me"
            verb="Connect"
            tone="primary"
            question={`Connect ${title}?`}
            onConfirm={connect}
          >
            This adds WBT to its settings, and leaves the rest of them as they are.
          </ConfirmButton>
        </div>
      )}
      <p class="hint">
        {is_installed ? 'Or do it by hand. ' : `${title} was not found on this computer. Once it is there: `}
        {file ? 'Add this to ' : 'Run this in a terminal:'}
        {file && <code>{file}</code>}
      </p>
      <CopyBox name={`the lines for ${title}`} text={file ? laidOut(lines) : lines} />
    </>
  );
}

function Connecting({ clients, other_lines }: BodyOf<'setup_list'>): JSX.Element {
  const [wanted, choose] = useParameter('client');
  const chosen = wanted || (clients.find(({ is_installed }) => is_installed) ?? clients[0])?.name;
  const setup = clients.find(({ name }) => name === chosen);
  const choices = [...clients, OTHER].map(({ name, title }) => [name, title] as const);
  return (
    <>
      <Chips label="Your assistant" choices={choices} value={(setup ?? OTHER).name} onChange={choose} />
      {setup && <Instructions key={setup.name} setup={setup} />}
      {!setup && (
        <>
          <p class="hint">Most MCP clients take these lines in their settings:</p>
          <CopyBox name="the lines" text={laidOut(other_lines)} />
        </>
      )}
    </>
  );
}

export function ClientsPage(): JSX.Element {
  const query = useQuery('setup_list', {}, []);
  return (
    <SettingsFrame tab="/settings/clients">
      <Panel title="Connect your assistant" lead="It can then run your tools, and teach new ones with you.">
        {query.reply ? <Connecting {...query.reply.body} /> : <Pending query={query} />}
      </Panel>
      <Tokens />
    </SettingsFrame>
  );
}
