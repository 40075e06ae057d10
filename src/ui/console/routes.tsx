import type { JSX } from 'preact';
import { Inbox } from './pages/inbox.js';
import { LivePagesPage } from './pages/live-pages.js';
import { RequestPage } from './pages/request.js';
import { WatchPage } from './pages/watch.js';
import { RUNS } from './runs/section.js';
import { SCHEDULES } from './schedules/section.js';
import type { Section } from './section.js';
import { SETTINGS } from './settings/section.js';
import { TEACH } from './teach/section.js';
import { TOOLS } from './tools/section.js';
import { WELCOME } from './welcome/welcome.js';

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
  TOOLS,
  TEACH,
  RUNS,
  SCHEDULES,
  SETTINGS,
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
export const SIDE_SECTIONS: Section[] = [WATCH, WELCOME];

export function routeOf(path: string): { section: Section; page: JSX.Element } | undefined {
  for (const section of [...SECTIONS, ...SIDE_SECTIONS]) {
    for (const [pattern, Screen] of section.pages) {
      const match = pattern.exec(path);
      if (match) return { section, page: <Screen key={path} id={match[1] ?? ''} /> };
    }
  }
  return undefined;
}
