import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from '../components/button.js';
import { ConfirmButton } from '../components/dialog.js';
import { Panel } from '../components/panel.js';
import { Actions, Notice } from '../components/states.js';
import { ask } from '../server/client.js';
import { useAction } from '../server/use-action.js';
import type { RunRecord } from '../tools/types.js';

export function Doubt({ run, onChange }: { run: RunRecord; onChange(): void }): JSX.Element {
  const { run_id, site, can_read_back } = run;
  const { isBusy, error, perform } = useAction();
  const [wasInVain, setInVain] = useState(false);
  const settle = (written: 'yes' | 'no'): Promise<void> => ask('settle', { run_id, written }).then(onChange);
  async function check(): Promise<void> {
    setInVain(false);
    setInVain((await ask('settle', { run_id })).body.status !== 'succeeded');
    onChange();
  }
  const own = can_read_back ? 'WBT can look for the record again. Or look' : 'WBT cannot look this one up, so look';
  return (
    <Panel title="Was it saved?" lead={`${own} at ${site} yourself, and say what you find.`}>
      {wasInVain && (
        <Notice tone="warning" title="WBT still cannot tell">
          It found nothing that proves the write. That does not mean that it was not saved.
        </Notice>
      )}
      <Actions error={error}>
        {can_read_back && (
          <Button tone="primary" icon="reload" disabled={isBusy} onClick={() => perform(check)}>
            {isBusy ? 'Checking…' : 'Check again'}
          </Button>
        )}
        <ConfirmButton label="It was saved" tone="plain" question="Is it on the site?" onConfirm={() => settle('yes')}>
          The run is recorded as saved. This cannot be undone.
        </ConfirmButton>
        <ConfirmButton
          label="It was not saved"
          tone="plain"
          question="Are you sure that it is not on the site?"
          onConfirm={() => settle('no')}
        >
          The same values can then be sent again. If the site has them after all, it would have them twice.
        </ConfirmButton>
      </Actions>
    </Panel>
  );
}
