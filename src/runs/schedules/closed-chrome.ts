import { SCHEDULE } from '../../access/caller.js';
import { partsUsedBy } from '../../catalog/parts.js';
import { latestOnTopic } from '../../store/requests.js';
import type { Schedule } from '../../store/schedules.js';
import type { RunServices } from '../services.js';
import type { Due } from './timing.js';

const RULES: Record<Schedule['if_missed'], string> = {
  run: 'It runs as soon as Chrome is open.',
  skip: 'It runs if Chrome is open within five minutes. After that it is missed, as its schedule runs nothing late.',
};

/**
 * While the owner's Chrome is closed, a firing that needs it is left undecided, as if the computer slept, and a request
 * says so. Gives what is to be fired now. The owner's no makes the firing a missed one.
 */
export async function unlessChromeIsClosed(
  services: RunServices,
  schedule: Schedule,
  due: Due,
): Promise<Due | undefined> {
  const { catalog, accounts, logins, requests, db } = services;
  const wbt = catalog.get(schedule.wbt_id);
  const names = [wbt, ...partsUsedBy(catalog, wbt.definition)].flatMap(({ definition }) => definition.account ?? []);
  const used = await Promise.all(names.map((name) => accounts.find(name)));
  if (!used.some((account) => account?.browser === 'own')) return due;
  const topic = `${schedule.id} after ${schedule.decided_until.toISOString()}`;
  if (!due.run || (await logins.browsers.wayToOwn())) return due;
  if ((await latestOnTopic(db, topic))?.status === 'rejected')
    return { until: due.until, missed: { last: due.until, count: (due.missed?.count ?? 0) + 1 } };
  const message = `${schedule.wbt} is due, and your Chrome is closed. ${RULES[schedule.if_missed]}`;
  await requests.ask({
    kind: 'chrome',
    topic,
    client: SCHEDULE.name,
    message,
    subject: { wbt: schedule.wbt, schedule_id: schedule.id },
  });
  return undefined;
}
