import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button, LinkButton } from '../components/button.js';
import { ConfirmButton } from '../components/dialog.js';
import { Panel } from '../components/panel.js';
import { Actions, ErrorNotice, Notice, Pending } from '../components/states.js';
import { replacePath } from '../location.js';
import { ScheduleRows } from '../schedules/schedule-list.js';
import { ask } from '../server/client.js';
import { useAction } from '../server/use-action.js';
import { useQuery } from '../server/use-query.js';
import { tellStopped } from '../stopped.js';
import { saveJson } from './transfer.js';
import type { Tool } from './types.js';
import { MODES } from './words.js';

export const WAITING_RUNS_LAPSE = 'Runs of it that wait for you, or are no longer allowed, are cancelled.';

export function ExportButton({ tool, revision }: { tool: Tool; revision?: number }): JSX.Element {
  const { isBusy, error, perform } = useAction();
  const name = revision ? `${tool.name}-revision-${revision}` : tool.name;
  const save = async (): Promise<void> => saveJson(name, (await ask('export', { wbt: tool.id, revision })).body);
  return (
    <>
      <Button icon="download" disabled={isBusy} onClick={() => perform(save)}>
        Export
      </Button>
      <ErrorNotice error={error} />
    </>
  );
}

function Mode({ tool }: { tool: Tool }): JSX.Element {
  const query = useQuery('outline', { wbt: tool.id }, ['catalog']);
  if (!query.reply) return <Pending query={query} />;
  const { wbt_automation_mode: mode, untested, uses = [] } = query.reply.body;
  const supervised = uses.filter((part) => part.wbt_automation_mode === 'supervised').map(({ name }) => name);
  const other = mode === 'supervised' ? 'autonomous' : 'supervised';
  return (
    <Panel title={`Mode: ${mode}`} lead={MODES[mode].meaning}>
      {supervised[0] && (
        <Notice
          tone="neutral"
          title={`Its runs wait for you in either mode, as it uses the supervised ${supervised.join(', ')}.`}
        />
      )}
      {untested && (
        <Notice tone="neutral" title="Not all of it has been tried, so it is supervised until a run succeeds." />
      )}
      <div class="actions">
        <ConfirmButton
          label={`Make it ${other}`}
          tone="plain"
          question={`Make ${tool.name} ${other}?`}
          onConfirm={() => ask('mode', { wbt: tool.id, wbt_automation_mode: other }).then(tellStopped)}
        >
          {MODES[other].meaning} {WAITING_RUNS_LAPSE}
        </ConfirmButton>
      </div>
    </Panel>
  );
}

function Pin({ tool }: { tool: Tool }): JSX.Element {
  const { isBusy, error, perform } = useAction();
  const [isLeftOut, setLeftOut] = useState(false);
  async function toggle(): Promise<void> {
    const { pinned, listed } = (await ask('pin', { wbt: tool.id, pinned: !tool.pinned })).body;
    setLeftOut(pinned && !listed);
  }
  return (
    <Panel
      title={tool.pinned ? 'Pinned' : 'Not pinned'}
      lead="Assistants see the pinned and the newest tools at once, and find the others by searching."
    >
      {isLeftOut && <Notice tone="warning" title="Their list is full of earlier pins, so this one is not on it yet." />}
      <Actions error={error}>
        <Button icon="pin" aria-busy={isBusy} onClick={({ detail: clicks }) => clicks < 2 && perform(toggle)}>
          {tool.pinned ? 'Unpin' : 'Pin'}
        </Button>
      </Actions>
    </Panel>
  );
}

function Schedules({ tool }: { tool: Tool }): JSX.Element {
  const schedules = useQuery('schedule_list', { wbt: tool.id }, ['runs']).reply?.body.schedules;
  return (
    <Panel title="Run it by the clock" lead="Every morning, say, or on the last day of the month.">
      {schedules?.[0] && <ScheduleRows schedules={schedules} />}
      <div class="actions">
        <LinkButton path={`/schedules/new?tool=${tool.name}`} icon="calendar">
          New schedule
        </LinkButton>
      </div>
    </Panel>
  );
}

export function Manage({ tool }: { tool: Tool }): JSX.Element {
  async function remove(): Promise<void> {
    tellStopped(await ask('remove', { wbt: tool.id }));
    replacePath('/tools');
  }
  return (
    <>
      <Mode tool={tool} />
      <Schedules tool={tool} />
      <Pin tool={tool} />
      <Panel title="Keep a copy" lead="A file with its steps, to keep or to import elsewhere. It holds no password.">
        <div class="actions">
          <ExportButton tool={tool} />
        </div>
      </Panel>
      <Panel title="Remove this tool" lead="Assistants can no longer run it. Its runs stay on record.">
        <div class="actions">
          <ConfirmButton label="Remove" icon="trash" question={`Remove ${tool.name}?`} onConfirm={remove}>
            {tool.used_by && <strong>Without it, {tool.used_by.join(', ')} cannot run. </strong>}
            This cannot be undone, except by importing an exported copy. {WAITING_RUNS_LAPSE}
          </ConfirmButton>
        </div>
      </Panel>
    </>
  );
}
