import type { Section } from '../section.js';
import { EditSchedule, NewSchedule } from './form-pages.js';
import { ScheduleList } from './schedule-list.js';
import { SchedulePage } from './schedule-page.js';

export const SCHEDULES: Section = {
  name: 'Schedules',
  icon: 'calendar',
  path: '/schedules',
  pages: [
    [/^\/schedules$/, ScheduleList],
    [/^\/schedules\/new$/, NewSchedule],
    [/^\/schedules\/(\w+)$/, SchedulePage],
    [/^\/schedules\/(\w+)\/edit$/, EditSchedule],
  ],
};
