import { type Command, Option } from 'commander';
import { WbtError } from '../../../base/errors.js';
import { clip, squeeze } from '../../../base/text.js';
import type { ServerClient } from '../../../client/server-client.js';
import { errorsInWords } from '../../../definition/parameters.js';
import type { ArgumentsOf } from '../../../operations/list.js';
import { rowLinesOf } from '../../../runs/schedules/change-words.js';
import type { ScheduleView } from '../../../runs/schedules/views.js';
import { MISSED_CHOICES, NOTIFY_CHOICES, type SchedulePlan } from '../../../store/records.js';
import type { Commands } from '../context.js';
import { columns, show } from '../output.js';
import { collectOption, parametersFrom } from '../parameters.js';

interface PlanOptions {
  cron?: string;
  timeZone?: string;
  set?: string[];
  input?: string;
  ifMissed?: SchedulePlan['if_missed'];
  notify?: SchedulePlan['notify'];
}

const CRON_OPTION = [
  '--cron <expression>',
  'minute, hour, day, month and weekday, in quotes: "30 9 * * MON-FRI"',
] as const;

const MISSED: Record<SchedulePlan['if_missed'], string> = {
  skip: 'it is not run, and you are told',
  run: 'the latest is run late, with the dates of its own day',
};

const NOTIFY: Record<SchedulePlan['notify'], string> = {
  failures: 'of failures',
  changes: 'of failures, and when the data changes',
  always: 'of every run',
};

function withPlanOptions(command: Command): Command {
  const missed = new Option('--if-missed <choice>', '"run" runs the latest missed firing late (default: skip)');
  const notify = new Option('--notify <choice>', 'what you are told of (default: failures)');
  return command
    .option('--time-zone <zone>', "such as Europe/Berlin (default: this computer's)")
    .option('--set <key=value>', 'a parameter, which can hold a date such as {{today-1}}', collectOption)
    .option('--input <json>', 'the parameters as a JSON object')
    .addOption(missed.choices(MISSED_CHOICES))
    .addOption(notify.choices(NOTIFY_CHOICES));
}

async function choicesFrom(api: ServerClient, wbt: string, options: PlanOptions): Promise<Partial<SchedulePlan>> {
  const { inputs } = await api.call('wbt_get', { wbt });
  const { cron, timeZone: time_zone, ifMissed: if_missed, notify } = options;
  return { cron, time_zone, if_missed, notify, parameters: parametersFrom(inputs, options.set, options.input) };
}

function inWords(schedule: ScheduleView): string {
  const { schedule_id, wbt, when, cron, time_zone, parameters, next_firings, paused, problem, need } = schedule;
  const rows = [
    ['When', `${when} (${cron}), in ${time_zone}`],
    paused ? ['Paused', problem ?? 'by you'] : ['Next', next_firings.map(({ local }) => local).join(', ')],
    ...(need && !paused ? [['Needs you', squeeze(need.message)]] : []),
    ['With', Object.keys(parameters).length > 0 ? JSON.stringify(parameters) : 'no parameters'],
    ['If missed', MISSED[schedule.if_missed]],
    ['Tells you', NOTIFY[schedule.notify]],
    ...(schedule.needs_approval ? [['Approval', 'each run waits for yours, since the WBT is supervised']] : []),
  ];
  return `${wbt}, schedule ${schedule_id}\n${columns(rows.map((row) => ['', ...row]))}`;
}

function rowOf(schedule: ScheduleView): string[] {
  const { schedule_id, wbt, when, time_zone, next_firings, last_firing, problem, not_run_in_7_days: notRun } = schedule;
  const next = next_firings[0]?.local ?? (problem ? 'paused: it needs you' : 'paused');
  const last = [last_firing?.status, notRun > 0 && `${notRun} not run in 7 days`].filter(Boolean).join('; ');
  return [schedule_id, wbt, `${clip(when, 60)} (${time_zone})`, next, last];
}

async function showPreview(api: ServerClient, plan: ArgumentsOf<'schedule_preview'>): Promise<void> {
  const preview = await api.call('schedule_preview', plan);
  if (preview.errors.length > 0) throw new WbtError('invalid_arguments', errorsInWords(preview.errors));
  const rows = preview.next_firings.map(({ local, parameters }) => ['', local, JSON.stringify(parameters)]);
  show(preview, [`${preview.when}, in ${preview.time_zone}:`, columns(rows), 'Nothing was scheduled.']);
}

export const scheduleCommands: Commands = (program, { api }) => {
  const group = program.command('schedule').description('run WBTs by the clock');
  group
    .command('list', { isDefault: true })
    .description('list the schedules')
    .option('--wbt <name>', 'only those of this WBT')
    .action(async ({ wbt }: { wbt?: string }) => {
      const { schedules } = await api.call('schedule_list', { wbt });
      const table = columns([['ID', 'WBT', 'WHEN', 'NEXT', 'LAST'], ...schedules.map(rowOf)]);
      const none = 'There are no schedules. Make one with: wbt schedule add NAME --cron "30 9 * * MON-FRI"';
      show(schedules, schedules.length > 0 ? table : none);
    });

  withPlanOptions(group.command('add <name>').requiredOption(...CRON_OPTION))
    .description('have a WBT run by a cron expression; a supervised one asks each time')
    .option('--dry-run', 'show the next firings with their parameters, and schedule nothing')
    .action(async (wbt: string, options: PlanOptions & { cron: string; dryRun?: boolean }) => {
      const plan = { ...(await choicesFrom(api, wbt, options)), wbt, cron: options.cron };
      if (options.dryRun) return showPreview(api, plan);
      const added = await api.call('schedule_add', plan);
      show(added, [
        inWords(added),
        'It fires while the server runs; "wbt serve --install" starts that with your login.',
      ]);
    });

  group
    .command('show <schedule>')
    .description('show a schedule and its latest firings; name it by its id or its WBT')
    .action(async (schedule: string) => {
      const found = await api.call('schedule_get', { schedule });
      const rows = found.firings.map(({ local, status, run_id = '', message }) => [
        local,
        status,
        run_id,
        clip(squeeze(message), 100),
      ]);
      const { local, changes } = found.firings.find((firing) => firing.changes?.lists[0]) ?? {};
      const latest = changes ? ['', `The latest changes, of ${local}:`, ...rowLinesOf(changes)] : [];
      show(found, [inWords(found), '', columns(rows) || 'It has not fired yet.', ...latest]);
    });

  withPlanOptions(group.command('edit <schedule>').option(...CRON_OPTION))
    .description('change a schedule; --set changes one parameter, and --input replaces them all')
    .action(async (name: string, options: PlanOptions) => {
      const { schedule_id: schedule, wbt_id, parameters: earlier } = await api.call('schedule_get', { schedule: name });
      const changes = await choicesFrom(api, wbt_id, options);
      const parameters = { ...(options.input === undefined && earlier), ...changes.parameters };
      const changed = await api.call('schedule_edit', { ...changes, schedule, parameters });
      show(changed, inWords(changed));
    });

  group
    .command('pause <schedule>')
    .description('stop a schedule from firing')
    .action(async (schedule: string) => {
      const paused = await api.call('schedule_pause', { schedule });
      show(paused, `It is paused, until: wbt schedule resume ${paused.schedule_id}`);
    });

  group
    .command('resume <schedule>')
    .description('let a paused schedule fire again, from now on')
    .action(async (schedule: string) => {
      const resumed = await api.call('schedule_resume', { schedule });
      show(resumed, inWords(resumed));
    });

  group
    .command('dismiss <schedule>')
    .description('take a schedule out of the inbox, until another firing goes wrong')
    .action(async (schedule: string) => {
      const dismissed = await api.call('schedule_dismiss', { schedule });
      show(dismissed, `Schedule ${dismissed.schedule_id} is out of the inbox.`);
    });

  group
    .command('remove <schedule>')
    .description('remove a schedule; its runs stay on record')
    .action(async (schedule: string) => {
      const removed = await api.call('schedule_remove', { schedule });
      show(removed, `Schedule ${removed.schedule_id} was removed.`);
    });
};
