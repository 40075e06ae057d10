import cronstrue from 'cronstrue';
import { headline, WbtError } from '../../base/errors.js';
import { counted, quote, squeeze, suggestion } from '../../base/text.js';
import { firingsAfter, type Timing } from './timing.js';
import { readingAt } from './wall-clock.js';

/** Cron expressions and time zones as people write and read them. */

const CRON_ADVICE =
  'Give five fields: minute, hour, day of the month, month and weekday. "30 9 * * MON-FRI" is 9:30 on working days.';

export function cronInWords(cron: string): string {
  return cronstrue.toString(cron, { use24HourTimeFormat: true, verbose: true });
}

/** As "Sat 2031-03-15 09:30". */
export function timeInWords(time: Date, timeZone: string): string {
  const reading = new Date(readingAt(time.getTime(), timeZone));
  return `${reading.toUTCString().slice(0, 3)} ${reading.toISOString().slice(0, 16).replace('T', ' ')}`;
}

function readZone(given = new Intl.DateTimeFormat().resolvedOptions().timeZone ?? 'UTC'): string {
  const name = given.trim();
  const known = Intl.supportedValuesOf('timeZone');
  const refusal = new WbtError(
    'invalid_arguments',
    `${quote(name)} is not the name of a time zone.${suggestion(name, known)}`,
    'Write it like Europe/Berlin, America/New_York or UTC.',
  );
  // "EST" and "IST" are taken by the runtime, but not always for the place that is meant.
  if (!/\/|^(UTC|GMT)$/i.test(name)) throw refusal;
  try {
    const { timeZone } = new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions();
    return timeZone.toLowerCase() === name.toLowerCase() ? timeZone : name;
  } catch {
    throw refusal;
  }
}

function problemOf(timing: Timing): string | undefined {
  const fields = timing.cron.split(' ').length;
  if (fields !== 5 && !/^@(hourly|daily|weekly|monthly|yearly)$/.test(timing.cron))
    return `has ${counted(fields, 'field')}, not five.`;
  try {
    const [first] = firingsAfter(timing, new Date(), 1);
    cronInWords(timing.cron);
    return first ? undefined : 'names a day that never comes.';
  } catch (error) {
    return `cannot be read: ${headline(error).replace(/^(CronPattern|Error): /, '')}`;
  }
}

/** Without a zone, it is this computer's. */
export function readTiming(cron: string, zone: string | undefined): Timing {
  const timing = { cron: squeeze(cron), time_zone: readZone(zone) };
  const problem = problemOf(timing);
  if (problem) throw new WbtError('invalid_arguments', `The cron expression ${quote(cron)} ${problem}`, CRON_ADVICE);
  return timing;
}
