import type { BodyOf } from '../server/types.js';

export type Schedule = BodyOf<'schedule_add'>;
export type Firing = BodyOf<'schedule_get'>['firings'][number];

export const SCHEDULE_LIST = { name: 'Schedules', path: '/schedules' };

export const MISSED: Record<Schedule['if_missed'], string> = {
  skip: 'Leave it out, and tell me',
  run: 'Run the latest one late',
};

export const NOTIFY: Record<Schedule['notify'], string> = {
  failures: 'When something goes wrong',
  changes: 'Also when the data changes',
  always: 'After every run',
};

export const ASKS_EACH_TIME = 'This tool is supervised, so each run waits for your approval.';
