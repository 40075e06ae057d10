import { WbtError } from '../../base/errors.js';
import { fingerprint } from '../../base/json.js';
import { errorsInWords, type FieldError, fitParameters } from '../../definition/parameters.js';
import { referencesIn } from '../../definition/template.js';
import type { SchedulePlan } from '../../store/records.js';
import { currentSchedules, type Schedule } from '../../store/schedules.js';
import type { Wbt } from '../../store/wbts.js';
import { requireSmall } from '../admission.js';
import { inputsOf, sealedFor } from '../secret-parameters.js';
import type { RunServices } from '../services.js';
import { uploadsOf } from '../uploads.js';
import { checkParameters } from '../wbt-admission.js';
import { readTiming } from './cron.js';
import { parametersAt } from './relative-dates.js';
import { firingsAfter } from './timing.js';

/** Whether what is chosen for a schedule fits its WBT. */

export type Choices = Pick<SchedulePlan, 'cron'> & Partial<SchedulePlan>;

export function planFrom(choices: Choices): SchedulePlan {
  const { cron, time_zone, parameters = {}, if_missed = 'skip', notify = 'failures' } = choices;
  requireSmall(parameters);
  return { ...readTiming(cron, time_zone), parameters, if_missed, notify };
}

export async function sealedPlan(services: RunServices, wbt: Wbt, choices: Choices): Promise<SchedulePlan> {
  const plan = planFrom(choices);
  return { ...plan, parameters: await sealedFor(services, wbt, plan.parameters) };
}

function nextParameters(plan: SchedulePlan): ReturnType<typeof parametersAt> {
  const [next = new Date()] = firingsAfter(plan, new Date(), 1);
  return parametersAt(plan.parameters, next, plan.time_zone);
}

function notifyErrors({ definition }: Wbt, { notify }: SchedulePlan): FieldError[] {
  if (notify !== 'changes' || definition.wbt_type !== 'submitting_form') return [];
  return [{ message: 'Only a WBT that gets data can notify of "changes", and this one submits a form.' }];
}

/** By the contract alone: a file may well come and go between firings. */
export function contractErrorsOf(wbt: Wbt, plan: SchedulePlan): FieldError[] {
  return [...fitParameters(wbt.definition.inputs, nextParameters(plan).parameters).errors, ...notifyErrors(wbt, plan)];
}

/** What the next firing would be refused for. A file with a date in its name need not be there yet. */
export async function errorsOf(services: RunServices, wbt: Wbt, plan: SchedulePlan): Promise<FieldError[]> {
  const { parameters, errors: unknownDates } = nextParameters(plan);
  if (unknownDates.length > 0) return unknownDates;
  const dated = Object.keys(parameters)
    .filter((name) => referencesIn(plan.parameters[name]).length > 0)
    .map((name) => parameters[name]);
  const uploads = uploadsOf(services, false);
  const { errors } = await checkParameters({ inputs: await inputsOf(services, wbt) }, parameters, async (path) =>
    dated.includes(path) ? { path } : uploads(path),
  );
  return [...errors, ...notifyErrors(wbt, plan)];
}

export async function requireFit(services: RunServices, wbt: Wbt, plan: SchedulePlan): Promise<void> {
  const errors = await errorsOf(services, wbt, plan);
  if (errors.length === 0) return;
  const isAboutDate = wbt.definition.inputs.some(
    ({ name, type }) => type === 'date' && errors.some(({ field }) => field === name),
  );
  const hint = isAboutDate ? ' A date can follow the firing: {{today}}, {{today-1}}.' : '';
  throw new WbtError('invalid_arguments', errorsInWords(errors), `Nothing was changed.${hint}`);
}

/** The schedules that would send the same at the same times. */
export async function duplicatesOf({ db }: RunServices, wbt: Wbt, plan: SchedulePlan): Promise<Schedule[]> {
  const identityOf = (each: SchedulePlan): string => {
    const { values } = fitParameters(wbt.definition.inputs, nextParameters(each).parameters);
    return fingerprint([values, firingsAfter(each, new Date(), 10)]);
  };
  const identity = identityOf(plan);
  return (await currentSchedules(db)).filter((other) => other.wbt_id === wbt.id && identityOf(other) === identity);
}
