import type { JSX } from 'preact';
import { Button, LinkButton } from '../components/button.js';
import { ConfirmButton } from '../components/dialog.js';
import { Facts } from '../components/facts.js';
import { Page } from '../components/page.js';
import { Panel } from '../components/panel.js';
import { Actions, Notice, Pending } from '../components/states.js';
import { replacePath } from '../location.js';
import { messageOf } from '../results/words.js';
import { ask } from '../server/client.js';
import { useAction } from '../server/use-action.js';
import { useQuery } from '../server/use-query.js';
import { actorInWords, valueInWords } from '../tools/words.js';
import { ChangedRows } from './changes.js';
import { FiringBadge } from './schedule-list.js';
import { ASKS_EACH_TIME, type Firing, MISSED, NOTIFY, SCHEDULE_LIST, type Schedule } from './words.js';

function Controls({ schedule: { schedule_id: schedule, paused, wbt, need } }: { schedule: Schedule }): JSX.Element {
  const { isBusy, error, perform } = useAction();
  const toggle = (): Promise<unknown> => ask(paused ? 'schedule_resume' : 'schedule_pause', { schedule });
  async function remove(): Promise<void> {
    await ask('schedule_remove', { schedule });
    replacePath(SCHEDULE_LIST.path);
  }
  return (
    <Actions error={error}>
      <Button aria-busy={isBusy} onClick={({ detail: clicks }) => clicks < 2 && perform(toggle)}>
        {paused ? 'Resume' : 'Pause'}
      </Button>
      {need && (
        <Button onClick={() => perform(() => ask('schedule_dismiss', { schedule }))}>Take it out of the Inbox</Button>
      )}
      <LinkButton path={`/schedules/${schedule}/edit`} icon="edit">
        Edit
      </LinkButton>
      <ConfirmButton label="Remove" icon="trash" question={`Remove this schedule of ${wbt}?`} onConfirm={remove}>
        A run of it that has not begun is cancelled. Its earlier runs stay on record.
      </ConfirmButton>
    </Actions>
  );
}

function Firings({ firings }: { firings: Firing[] }): JSX.Element {
  const latestChange = firings.find(({ changes }) => changes);
  return (
    <Panel title="Latest firings" lead={firings.length === 0 && 'It has not fired yet.'}>
      {firings.length > 0 && (
        <ul class="spaced-list firings">
          {firings.map((firing) => (
            <li key={firing.at}>
              {firing.run_id ? <a href={`#/runs/${firing.run_id}`}>{firing.local}</a> : <span>{firing.local}</span>}
              <FiringBadge firing={firing} />
              <span class="hint">{messageOf(firing)}</span>
              {firing.changes?.lists[0] && (
                <ChangedRows lists={firing.changes.lists} isOpen={firing === latestChange} />
              )}
            </li>
          ))}
        </ul>
      )}
    </Panel>
  );
}

export function SchedulePage({ id }: { id: string }): JSX.Element {
  const query = useQuery('schedule_get', { schedule: id }, ['runs', 'catalog']);
  const schedule = query.error?.code === 'not_found' ? undefined : query.reply?.body;
  if (!schedule) {
    return (
      <Page title="Schedule" parent={SCHEDULE_LIST}>
        <Pending query={query} />
      </Page>
    );
  }
  const { wbt, when, cron, time_zone, parameters, paused, problem, need, next_firings } = schedule;
  return (
    <Page title={`Schedule of ${wbt}`} parent={SCHEDULE_LIST} lead={`${when} (${time_zone})`}>
      {paused && (
        <Notice tone={problem ? 'bad' : 'neutral'} title={problem ? 'WBT has paused this schedule' : 'It is paused'}>
          {problem}
        </Notice>
      )}
      {need && !paused && (
        <Notice tone="warning" title="It needs you">
          {need.message}
        </Notice>
      )}
      <div class="card stack">
        <Facts
          facts={[
            ['Next', next_firings.map(({ local }) => local).join('\n') || undefined],
            ['Cron expression', cron],
            ['Values', valueInWords(parameters) || undefined],
            ['If a firing is missed', MISSED[schedule.if_missed]],
            ['Tell me', NOTIFY[schedule.notify]],
            ['Approval', schedule.needs_approval ? ASKS_EACH_TIME : undefined],
            ['Made by', actorInWords(schedule.created_by)],
          ]}
        />
        <Controls schedule={schedule} />
      </div>
      <Firings firings={schedule.firings} />
    </Page>
  );
}
