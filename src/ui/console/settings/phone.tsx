import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Button } from '../components/button.js';
import { CopyBox } from '../components/copy.js';
import { Panel } from '../components/panel.js';
import { Actions, Notice } from '../components/states.js';
import { ask } from '../server/client.js';
import type { BodyOf } from '../server/types.js';
import { useAction } from '../server/use-action.js';
import { QrCode } from './qr-code.js';
import { type Config, Setting } from './setting.js';

const SHOWN_MS = 5 * 60 * 1000;

type Browsers = BodyOf<'console_browsers'>['browsers'];

function Invitation({ browsers }: { browsers: Browsers }): JSX.Element {
  const [offer, setOffer] = useState<{ url: string; known: string[] }>();
  const { isBusy, error, perform } = useAction();
  const arrived = offer && browsers.find(({ id }) => !offer.known.includes(id));
  useEffect(() => {
    const timer = offer ? setTimeout(() => setOffer(undefined), SHOWN_MS) : undefined;
    return () => clearTimeout(timer);
  }, [offer]);
  async function invite(): Promise<void> {
    const { url } = (await ask('console_link', { phone: true })).body;
    setOffer({ url, known: browsers.map(({ id }) => id) });
  }
  if (offer && !arrived) {
    return (
      <div class="invitation">
        <QrCode text={offer.url} label="The QR code that signs your phone in" />
        <div class="stack">
          <h3>Point your phone’s camera at this code</h3>
          <p class="lead">It works once, within five minutes. Whoever scans it acts as you, so show it to nobody.</p>
          <CopyBox name="the link" text={offer.url} />
          <div class="actions">
            <Button onClick={() => setOffer(undefined)}>Hide it</Button>
          </div>
        </div>
      </div>
    );
  }
  return (
    <>
      {arrived && <Notice tone="good" title={`Signed in: ${arrived.label}`} />}
      <Actions error={error}>
        <Button tone="primary" icon="phone" disabled={isBusy} onClick={() => perform(invite)}>
          Show a QR code
        </Button>
      </Actions>
    </>
  );
}

export function Phone({ config, browsers }: { config: Config; browsers: Browsers }): JSX.Element {
  const { public_url } = config.settings;
  const wording = {
    label: 'Your tunnel’s address',
    hint: `The tunnel must lead to ${config.url}. Links to requests then use this address.`,
    placeholder: 'https://wbt.example.com',
  };
  return (
    <Panel
      title="Use WBT from your phone"
      lead="WBT listens on its own computer only. A phone reaches it through an HTTPS tunnel that you run, such as Tailscale Serve or Cloudflare Tunnel."
    >
      <Setting config={config} name="public_url" wording={wording} />
      {public_url && <Invitation key={public_url} browsers={browsers} />}
    </Panel>
  );
}
