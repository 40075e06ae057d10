import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from '../components/button.js';
import { SelectField } from '../components/fields.js';
import { Actions, Notice } from '../components/states.js';
import { goTo } from '../location.js';
import { ask } from '../server/client.js';
import type { ArgumentsOf } from '../server/types.js';
import { useAction } from '../server/use-action.js';
import { useQuery } from '../server/use-query.js';
import { completed } from '../tools/form/entries.js';
import { InputsForm, ifWhole, NO_ERRORS } from '../tools/form/inputs-form.js';
import type { Input, Tool } from '../tools/types.js';
import { valueInWords } from '../tools/words.js';
import { TimingFields } from './timing-fields.js';
import { ASKS_EACH_TIME, MISSED, NOTIFY, type Schedule } from './words.js';

type Plan = Pick<Schedule, 'cron' | 'time_zone' | 'parameters' | 'if_missed' | 'notify'>;

const TYPED_AS_TEXT: Partial<Record<Input['type'], string>> = {
  date: 'Such as {{today}}, {{today-7}}, {{month_start}}, {{last_month_end}} or 2031-03-15.',
  file: 'The full path of a file in one of the upload folders. It can hold {{today}}.',
};

/** A date picker cannot hold `{{today}}`, and a file that is sent from the browser is not kept for good. */
function forSchedule(input: Input): Input {
  const hint = TYPED_AS_TEXT[input.type];
  if (!hint) return { ...input, inputs: input.inputs?.map(forSchedule) };
  const description = [input.description?.replace(/(?<![.!?])$/, '.'), hint].filter(Boolean).join(' ');
  return { ...input, type: 'text', description, example: undefined };
}

function firstPlan(schedule: Schedule | undefined): Plan {
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  const usual: Plan = { cron: '0 9 * * *', time_zone: timeZone, parameters: {}, if_missed: 'skip', notify: 'failures' };
  const { cron, time_zone, parameters, if_missed, notify } = schedule ?? usual;
  return { cron, time_zone, parameters, if_missed, notify };
}

function optionsOf<Value extends string>(words: Record<Value, string>): [Value, string][] {
  return Object.entries(words) as [Value, string][];
}

function Preview({ plan }: { plan: ArgumentsOf<'schedule_preview'> }): JSX.Element {
  const { reply, error } = useQuery('schedule_preview', plan, ['catalog']);
  return (
    <div class="coming" role="status" aria-label="The next firings">
      {error && <span class="hint wrong">{error.message}</span>}
      {reply && <strong>{reply.body.when}</strong>}
      {reply?.body.next_firings.map(({ at, local, parameters }) => (
        <span key={at}>
          {local} <span class="hint">{valueInWords(parameters).slice(0, 200)}</span>
        </span>
      ))}
    </div>
  );
}

export function ScheduleForm({ tool, schedule }: { tool: Tool; schedule?: Schedule }): JSX.Element {
  const [chosen, setChosen] = useState(() => firstPlan(schedule));
  const [refusals, setRefusals] = useState(NO_ERRORS);
  const { isBusy, error, perform } = useAction();
  const change = (changes: Partial<Plan>): void => setChosen((last) => ({ ...last, ...changes }));
  const values = completed(tool.inputs, chosen.parameters);
  const plan = {
    ...chosen,
    parameters: Object.fromEntries(Object.entries(values).filter(([, value]) => value !== null)),
  };
  const isWriting = tool.wbt_type === 'submitting_form';

  async function save(): Promise<void> {
    const { errors } = (await ask('schedule_preview', { wbt: tool.id, ...plan })).body;
    setRefusals(errors);
    if (errors.some(({ field }) => field !== undefined)) return;
    const saved = await (schedule
      ? ask('schedule_edit', { schedule: schedule.schedule_id, ...plan })
      : ask('schedule_add', { wbt: tool.id, ...plan }));
    goTo(`/schedules/${saved.body.schedule_id}`);
  }

  return (
    <div class="card stack">
      <TimingFields cron={plan.cron} zone={plan.time_zone} onChange={change} />
      <InputsForm
        inputs={tool.inputs.map(forSchedule)}
        values={values}
        errors={refusals}
        onChange={(name, value) => change({ parameters: { ...chosen.parameters, [name]: value } })}
      >
        <Preview plan={{ wbt: tool.id, ...plan }} />
        <div class="field-pair">
          <SelectField
            label="If a firing is missed"
            hint="As when the computer sleeps. A late run has the dates of its own day."
            value={plan.if_missed}
            options={optionsOf(MISSED)}
            onChange={(if_missed) => change({ if_missed })}
          />
          <SelectField
            label="Tell me"
            hint="On the desktop, and by Telegram and the webhook if they are set up."
            value={plan.notify}
            options={optionsOf(NOTIFY).filter(([value]) => value !== 'changes' || !isWriting || plan.notify === value)}
            onChange={(notify) => change({ notify })}
          />
        </div>
        {tool.wbt_automation_mode === 'supervised' && <Notice tone="neutral" title={ASKS_EACH_TIME} />}
        <Actions error={error}>
          <Button tone="primary" disabled={isBusy} onClick={ifWhole(() => perform(save))}>
            {schedule ? 'Save' : 'Schedule it'}
          </Button>
        </Actions>
      </InputsForm>
    </div>
  );
}
