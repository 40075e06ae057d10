import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { SelectField, TextField } from '../components/fields.js';

/** The usual rhythms, each as the last three fields of a cron expression. */
const RHYTHMS = [
  ['* * *', 'Every day'],
  ['* * MON-FRI', 'Monday to Friday'],
  ['* * MON', 'Every Monday'],
  ['* * FRI', 'Every Friday'],
  ['1 * *', 'On the first of the month'],
  ['L * *', 'On the last day of the month'],
] as const;

const HOURLY = '0 * * * *';
const OTHER = 'other';
const CRON_HINT = 'Minute, hour, day of the month, month and weekday. */15 * * * * is every 15 minutes.';

interface Props {
  cron: string;
  zone: string;
  onChange(change: { cron?: string; time_zone?: string }): void;
}

function readRhythm(cron: string): { rhythm: string; time: string } {
  const [, minute = '0', hour = '9', days] = /^(\d\d?) (\d\d?) (.+)$/.exec(cron) ?? [];
  const usual = RHYTHMS.find(([fields]) => fields === days)?.[0];
  const time = `${hour.padStart(2, '0')}:${minute.padStart(2, '0')}`;
  return { rhythm: cron === HOURLY ? HOURLY : (usual ?? OTHER), time };
}

export function TimingFields({ cron, zone, onChange }: Props): JSX.Element {
  const [{ rhythm, time }, setChoice] = useState(() => readRhythm(cron));
  const zones = [...new Set([zone, 'UTC', ...Intl.supportedValuesOf('timeZone')])].sort();
  function choose(nextRhythm: string, nextTime: string): void {
    setChoice({ rhythm: nextRhythm, time: nextTime });
    const [hour, minute] = nextTime.split(':').map(Number);
    if (nextRhythm === HOURLY) onChange({ cron: HOURLY });
    else if (nextRhythm !== OTHER) onChange({ cron: nextTime ? `${minute} ${hour} ${nextRhythm}` : '' });
  }
  return (
    <>
      <div class="field-pair">
        <SelectField
          label="When"
          value={rhythm}
          options={[...RHYTHMS, [HOURLY, 'Every hour'], [OTHER, 'By a cron expression…']]}
          onChange={(next) => choose(next, time)}
        />
        {rhythm === OTHER && (
          <TextField
            label="Cron expression"
            hint={CRON_HINT}
            value={cron}
            onChange={(next) => onChange({ cron: next })}
          />
        )}
        {rhythm !== OTHER && rhythm !== HOURLY && (
          <TextField label="At" type="time" value={time} onChange={(next) => choose(rhythm, next)} />
        )}
      </div>
      <SelectField
        label="Time zone"
        value={zone}
        options={zones.map((name) => [name, name.replaceAll('_', ' ')])}
        onChange={(time_zone) => onChange({ time_zone })}
      />
    </>
  );
}
