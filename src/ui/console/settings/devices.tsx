import type { JSX } from 'preact';
import { ConfirmButton } from '../components/dialog.js';
import { Panel } from '../components/panel.js';
import { Badge, Pending } from '../components/states.js';
import { timeInWords } from '../components/time.js';
import { ask } from '../server/client.js';
import type { BodyOf } from '../server/types.js';
import { useQuery } from '../server/use-query.js';
import { ExtensionPanel } from './extension.js';
import { Entry, SettingsFrame } from './frame.js';
import { Phone } from './phone.js';

function Browsers({ browsers }: BodyOf<'console_browsers'>): JSX.Element {
  return (
    <Panel title="Signed-in browsers" lead="Each of these can do what you can do here.">
      <ul class="entries">
        {browsers.map(({ id, label, created_at, expires_at, is_current }) => (
          <Entry
            key={id}
            title={label}
            detail={
              id.startsWith('extension_')
                ? `Paired ${timeInWords(created_at)}.`
                : `Signed in ${timeInWords(created_at)}. Ends ${timeInWords(expires_at)}.`
            }
          >
            {is_current ? (
              <Badge tone="good">This browser</Badge>
            ) : (
              <ConfirmButton
                label="Sign out"
                name={`Sign out ${label}`}
                question="Sign that browser out?"
                onConfirm={() => ask('console_sign_out', { id })}
              >
                {label} will need a new link to come back.
              </ConfirmButton>
            )}
          </Entry>
        ))}
      </ul>
      <div class="actions">
        <ConfirmButton
          label="Sign out everywhere"
          question="Sign every browser out?"
          onConfirm={() => ask('console_sign_out', {})}
        >
          This one is signed out too, and links and QR codes that have not been used stop working. Come back with{' '}
          <code>wbt open</code>.
        </ConfirmButton>
      </div>
    </Panel>
  );
}

export function DevicesPage(): JSX.Element {
  const config = useQuery('config_list', {}, ['settings']);
  const signedIn = useQuery('console_browsers', {}, ['settings']);
  const browsers = signedIn.reply?.body.browsers;
  return (
    <SettingsFrame tab="/settings/devices">
      {browsers &&
        (config.reply ? <Phone config={config.reply.body} browsers={browsers} /> : <Pending query={config} />)}
      <ExtensionPanel />
      {browsers ? <Browsers browsers={browsers} /> : <Pending query={signedIn} />}
    </SettingsFrame>
  );
}
