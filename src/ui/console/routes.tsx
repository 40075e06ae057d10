import type { JSX } from 'preact';
import type { IconName } from './components/icon.js';
import { Inbox } from './pages/inbox.js';
import { LivePagesPage } from './pages/live-pages.js';
import { RequestPage } from './pages/request.js';
import { WatchPage } from './pages/watch.js';
import { BatchPage } from './runs/batch-page.js';
import { ProblemList } from './runs/problem-list.js';
import { ProblemPage } from './runs/problem-page.js';
import { RunList } from './runs/run-list.js';
import { RunPage } from './runs/run-page.js';
import { EditSchedule, NewSchedule } from './schedules/form-pages.js';
import { ScheduleList } from './schedules/schedule-list.js';
import { SchedulePage } from './schedules/schedule-page.js';
import { AccountPage } from './settings/account.js';
import { ChangeAccountPage, NewAccountPage } from './settings/account-form.js';
import { AccountsPage } from './settings/account-list.js';
import { ClientsPage } from './settings/clients.js';
import { DevicesPage } from './settings/devices.js';
import { GeneralPage } from './settings/general.js';
import { SitesPage } from './settings/sites.js';
import { DraftPage, EditPage, RepairPage } from './teach/draft-page.js';
import { TeachPage } from './teach/teach-page.js';
import { ImportPage } from './tools/import-page.js';
import { ToolList } from './tools/tool-list.js';
import { ToolPage } from './tools/tool-page.js';
import { WelcomePage } from './welcome/welcome.js';

/** An entry of the navigation, with the pages under it. A pattern's group is the page's `id`. */
export interface Section {
  name: string;
  icon: IconName;
  path: string;
  pages: [pattern: RegExp, page: (props: { id: string }) => JSX.Element][];
}

export const SECTIONS: Section[] = [
  {
    name: 'Inbox',
    icon: 'inbox',
    path: '/',
    pages: [
      [/^\/$/, Inbox],
      [/^\/requests\/(\w+)$/, RequestPage],
    ],
  },
  {
    name: 'Tools',
    icon: 'tool',
    path: '/tools',
    pages: [
      [/^\/tools$/, ToolList],
      [/^\/tools\/(\w+)$/, ToolPage],
      [/^\/import$/, ImportPage],
    ],
  },
  {
    name: 'Teach',
    icon: 'pointer',
    path: '/teach',
    pages: [
      [/^\/teach$/, TeachPage],
      [/^\/teach\/edit\/(\w+)$/, EditPage],
      [/^\/teach\/repair\/(\w+)$/, RepairPage],
      [/^\/teach\/(\w+)$/, DraftPage],
    ],
  },
  {
    name: 'Runs',
    icon: 'history',
    path: '/runs',
    pages: [
      [/^\/runs$/, RunList],
      [/^\/runs\/(\w+)$/, RunPage],
      [/^\/batches\/(\w+)$/, BatchPage],
      [/^\/problems$/, ProblemList],
      [/^\/problems\/(\w+)$/, ProblemPage],
    ],
  },
  {
    name: 'Schedules',
    icon: 'calendar',
    path: '/schedules',
    pages: [
      [/^\/schedules$/, ScheduleList],
      [/^\/schedules\/new$/, NewSchedule],
      [/^\/schedules\/(\w+)$/, SchedulePage],
      [/^\/schedules\/(\w+)\/edit$/, EditSchedule],
    ],
  },
  {
    name: 'Settings',
    icon: 'settings',
    path: '/settings',
    pages: [
      [/^\/settings(?:\/accounts)?$/, AccountsPage],
      [/^\/settings\/new-account$/, NewAccountPage],
      [/^\/settings\/accounts\/(\w+)$/, AccountPage],
      [/^\/settings\/accounts\/(\w+)\/change$/, ChangeAccountPage],
      [/^\/settings\/sites$/, SitesPage],
      [/^\/settings\/clients$/, ClientsPage],
      [/^\/settings\/devices$/, DevicesPage],
      [/^\/settings\/general$/, GeneralPage],
    ],
  },
];

export const WATCH: Section = {
  name: 'Watch',
  icon: 'eye',
  path: '/watch',
  pages: [
    [/^\/watch$/, LivePagesPage],
    [/^\/watch\/(\w+)$/, WatchPage],
  ],
};

/** Beside the main navigation: at the foot of the sidebar, or in a phone's top bar. */
export const SIDE_SECTIONS: Section[] = [
  WATCH,
  { name: 'Get started', icon: 'help', path: '/welcome', pages: [[/^\/welcome$/, WelcomePage]] },
];

export function routeOf(path: string): { section: Section; page: JSX.Element } | undefined {
  for (const section of [...SECTIONS, ...SIDE_SECTIONS]) {
    for (const [pattern, Screen] of section.pages) {
      const match = pattern.exec(path);
      if (match) return { section, page: <Screen key={path} id={match[1] ?? ''} /> };
    }
  }
  return undefined;
}
