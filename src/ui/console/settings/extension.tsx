import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from '../components/button.js';
import { CopyBox } from '../components/copy.js';
import { Panel } from '../components/panel.js';
import { Actions } from '../components/states.js';
import { ask } from '../server/client.js';
import type { BodyOf } from '../server/types.js';
import { useAction } from '../server/use-action.js';

export function ExtensionPanel(): JSX.Element {
  const [pairing, setPairing] = useState<BodyOf<'extension_pair'>>();
  const { isBusy, error, perform } = useAction();
  return (
    <Panel
      title="The Chrome extension"
      lead="It teaches and runs chores in the Chrome that you use, with the logins that it has."
    >
      {pairing && (
        <>
          <p class="message">{pairing.how_to_load} Then paste this into its pop-up, within ten minutes.</p>
          <CopyBox text={pairing.code} name="the pairing code" />
        </>
      )}
      <Actions error={error}>
        <Button
          disabled={isBusy}
          onClick={() => perform(async () => setPairing((await ask('extension_pair', {})).body))}
        >
          {pairing ? 'Make a new code' : 'Pair the extension'}
        </Button>
      </Actions>
    </Panel>
  );
}
