import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button, LinkButton } from '../components/button.js';
import { ConfirmButton } from '../components/dialog.js';
import { CheckField } from '../components/fields.js';
import { Panel } from '../components/panel.js';
import { Actions, Notice } from '../components/states.js';
import { ask } from '../server/client.js';
import { useAction } from '../server/use-action.js';
import type { RunRecord } from '../tools/types.js';

/** Each part is settled on its own page, which has its receipt. */
function DoubtfulParts({ run, parts }: { run: RunRecord; parts: NonNullable<RunRecord['writes']> }): JSX.Element {
  return (
    <Panel title="Was it saved?" lead="What is in doubt is not sent again. Look at the site, and say what you find.">
      <div class="actions">
        {parts.map(({ run_id, row }) => (
          <LinkButton key={run_id} path={`/runs/${run_id}`} tone="primary">
            Settle {row ? `row ${row}` : run.parts.find((part) => part.run_id === run_id)?.wbt}
          </LinkButton>
        ))}
      </div>
    </Panel>
  );
}

export function Doubt({ run, onChange }: { run: RunRecord; onChange(): void }): JSX.Element {
  const { run_id, site, can_read_back, may_go_on } = run;
  const [go_on, setGoingOn] = useState(true);
  const { isBusy, error, perform } = useAction();
  const [wasInVain, setInVain] = useState(false);
  const settle = (written: 'yes' | 'no'): Promise<void> => ask('settle', { run_id, written, go_on }).then(onChange);
  async function check(): Promise<void> {
    setInVain(false);
    setInVain((await ask('settle', { run_id })).body.status !== 'succeeded');
    onChange();
  }
  const parts = (run.writes ?? []).filter((write) => write.written === 'maybe' && write.run_id);
  if (parts.length > 0) return <DoubtfulParts run={run} parts={parts} />;
  const sequel = (hint: string): JSX.Element | false =>
    may_go_on && (
      <CheckField label="Then go on with what is missing" hint={hint} checked={go_on} onChange={setGoingOn} />
    );
  const ifFound = may_go_on ? ', and if it finds it, goes on with what is missing' : '';
  const own = can_read_back
    ? `WBT can look for the record again${ifFound}. Or look`
    : 'WBT cannot look this one up, so look';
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
          <div class="stack">
            <p>This write is recorded as saved. That cannot be undone.</p>
            {sequel('WBT makes the other writes of the chore at once. Untick this to do them yourself.')}
          </div>
        </ConfirmButton>
        <ConfirmButton
          label="It was not saved"
          tone="plain"
          question="Are you sure that it is not on the site?"
          onConfirm={() => settle('no')}
        >
          <div class="stack">
            <p>The same values can then be sent again. If the site has them after all, it would have them twice.</p>
            {sequel('If the chore is half done, WBT sends this and the rest at once. Untick this to do that yourself.')}
          </div>
        </ConfirmButton>
      </Actions>
    </Panel>
  );
}
