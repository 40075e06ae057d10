import type { JSX } from 'preact';
import { ConfirmButton } from '../components/dialog.js';
import { Panel } from '../components/panel.js';
import { ask } from '../server/client.js';
import type { RunRecord } from '../tools/types.js';

export function HalfDone({
  run: { run_id, half_done },
  onChange,
}: {
  run: RunRecord;
  onChange(): void;
}): JSX.Element | null {
  if (!half_done) return null;
  if (!half_done.can_go_on)
    return <Panel title="It is half done" lead={`WBT cannot go on with it. ${half_done.why}`} />;
  return (
    <Panel title="It is half done" lead="WBT can go on with what is missing. What was saved is not sent again.">
      <div class="actions">
        <ConfirmButton
          label="Go on"
          icon="play"
          tone="primary"
          question="Go on with what is missing?"
          onConfirm={() => ask('run_go_on', { run_id }).then(onChange)}
        >
          It uses the same values. If you have done the rest on the site yourself, it would be done twice.
        </ConfirmButton>
      </div>
    </Panel>
  );
}
