import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { TextField } from '../components/fields.js';
import { Page } from '../components/page.js';
import { Row, Rows } from '../components/rows.js';
import { Empty, Pending } from '../components/states.js';
import { useParameter } from '../location.js';
import { useQuery } from '../server/use-query.js';
import { ScheduleForm } from './schedule-form.js';
import { SCHEDULE_LIST, type Schedule } from './words.js';

function FormFor({ wbt, schedule }: { wbt: string; schedule?: Schedule }): JSX.Element {
  const query = useQuery('wbt_get', { wbt }, ['catalog']);
  return query.reply ? <ScheduleForm tool={query.reply.body} schedule={schedule} /> : <Pending query={query} />;
}

function ToolChoice(): JSX.Element {
  const [words, setWords] = useState('');
  const query = useQuery('wbt_list', { q: words.trim() || undefined, limit: 20 }, ['catalog']);
  const tools = query.reply?.body.wbts;
  return (
    <>
      <TextField label="Which tool?" type="search" placeholder="Search" value={words} onChange={setWords} />
      {!tools && <Pending query={query} />}
      {tools?.length === 0 && (
        <Empty icon="tool" title="No tool was found">
          <a href="#/teach">Teach one</a>
        </Empty>
      )}
      <Rows>
        {tools?.map(({ id, name, description }) => (
          <Row key={id} path={`/schedules/new?tool=${name}`} icon="tool" title={name} detail={description} />
        ))}
      </Rows>
    </>
  );
}

export function NewSchedule(): JSX.Element {
  const [tool] = useParameter('tool');
  return (
    <Page key={tool} title={tool ? `Schedule ${tool}` : 'New schedule'} parent={SCHEDULE_LIST}>
      {tool ? <FormFor wbt={tool} /> : <ToolChoice />}
    </Page>
  );
}

export function EditSchedule({ id }: { id: string }): JSX.Element {
  const query = useQuery('schedule_get', { schedule: id }, []);
  const schedule = query.reply?.body;
  const parent = { name: schedule ? `Schedule of ${schedule.wbt}` : 'Schedule', path: `/schedules/${id}` };
  return (
    <Page title="Edit the schedule" parent={parent}>
      {schedule ? <FormFor wbt={schedule.wbt_id} schedule={schedule} /> : <Pending query={query} />}
    </Page>
  );
}
