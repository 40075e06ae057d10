import type { JSX } from 'preact';
import { LinkButton } from '../components/button.js';
import { Page } from '../components/page.js';
import { Row, Rows } from '../components/rows.js';
import { Badge, Empty, Pending } from '../components/states.js';
import { Time } from '../components/time.js';
import { StatusBadge } from '../results/run-rows.js';
import { useQuery } from '../server/use-query.js';
import type { Firing, Schedule } from './words.js';

export function FiringBadge({ firing: { status } }: { firing: Firing }): JSX.Element {
  if (status === 'missed') return <Badge tone="warning">Missed</Badge>;
  return status === 'skipped' ? <Badge tone="warning">Skipped</Badge> : <StatusBadge status={status} />;
}

function ScheduleState({ schedule }: { schedule: Schedule }): JSX.Element {
  const { paused, problem, last_firing, next_firings, not_run_in_7_days: notRun } = schedule;
  const [next] = next_firings;
  return (
    <span class="badges">
      {paused && <Badge tone={problem ? 'bad' : 'neutral'}>{problem ? 'Needs you' : 'Paused'}</Badge>}
      {!paused && last_firing?.run_id && <FiringBadge firing={last_firing} />}
      {notRun > 0 && <Badge tone="warning">{notRun} not run in 7 days</Badge>}
      {next && (
        <span class="hint">
          Next <Time at={next.at} />
        </span>
      )}
    </span>
  );
}

export function ScheduleRows({ schedules }: { schedules: Schedule[] }): JSX.Element {
  return (
    <Rows>
      {schedules.map((schedule) => (
        <Row
          key={schedule.schedule_id}
          path={`/schedules/${schedule.schedule_id}`}
          icon="calendar"
          title={schedule.wbt}
          detail={[schedule.need?.message, `${schedule.when} (${schedule.time_zone})`].filter(Boolean).join(' · ')}
          aside={<ScheduleState schedule={schedule} />}
        />
      ))}
    </Rows>
  );
}

export function ScheduleList(): JSX.Element {
  const query = useQuery('schedule_list', {}, ['runs', 'catalog']);
  const schedules = query.reply?.body.schedules;
  const add = (
    <LinkButton path="/schedules/new" tone="primary" icon="plus">
      New schedule
    </LinkButton>
  );
  return (
    <Page title="Schedules" lead="Tools that run by the clock, while WBT is running." actions={add}>
      {!schedules && <Pending query={query} />}
      {schedules?.length === 0 && (
        <Empty icon="calendar" title="Nothing is scheduled">
          Have a tool send a form every morning, or tell you when a page has changed.
        </Empty>
      )}
      {schedules?.[0] && <ScheduleRows schedules={schedules} />}
      <p class="hint">
        To start WBT whenever you log in, run <code>wbt serve --install</code>.
      </p>
    </Page>
  );
}
