import { ownerOperation } from './operation.js';
import { listRuns } from './run-records.js';
import { viewsOf } from './schedules.js';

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
    const isAskedAbout = (id: string): boolean => requests.some(({ schedule_id }) => schedule_id === id);
    const schedules = (await viewsOf(services)).filter(({ need, schedule_id }) => need && !isAskedAbout(schedule_id));
    return { body: { total: requests.length + in_doubt.total + schedules.length, requests, in_doubt, schedules } };
  },
});
