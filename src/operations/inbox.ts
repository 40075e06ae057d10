import { currentNeed } from '../runs/schedules/needs.js';
import { type ScheduleView, scheduleView } from '../runs/schedules/views.js';
import { currentSchedules } from '../store/schedules.js';
import { ownerOperation } from './operation.js';
import { listRuns } from './run-records.js';

const DOUBTS_SHOWN = 5;

/** All that needs the owner: requests, runs in doubt, and schedules that do not do their work. */
export const inbox = ownerOperation({
  name: 'inbox',
  effect: 'reads',
  command: 'inbox',
  async run(call) {
    const { services } = call;
    const requests = (await services.requests.pending()).map((request) => services.requests.viewOf(request));
    const { body: in_doubt } = await listRuns.run(call, { only: 'in_doubt', limit: DOUBTS_SHOWN });
    const schedules: ScheduleView[] = [];
    for (const schedule of await currentSchedules(services.db)) {
      const isAskedAbout = requests.some(({ schedule_id }) => schedule_id === schedule.id);
      if (!isAskedAbout && (await currentNeed(services, schedule)))
        schedules.push(await scheduleView(services, schedule));
    }
    return { body: { total: requests.length + in_doubt.total + schedules.length, requests, in_doubt, schedules } };
  },
});
