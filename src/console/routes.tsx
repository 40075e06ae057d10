import type { JSX } from 'preact';
import { Inbox } from './pages/inbox.js';
import { RequestPage } from './pages/request.js';
import { SightsPage } from './pages/sights.js';
import { WatchPage } from './pages/watch.js';
import type { IconName } from './ui/icon.js';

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
    name: 'Watch',
    icon: 'eye',
    path: '/watch',
    pages: [
      [/^\/watch$/, SightsPage],
      [/^\/watch\/(\w+)$/, WatchPage],
    ],
  },
];

export function routeOf(path: string): { section: Section; page: JSX.Element } | undefined {
  for (const section of SECTIONS) {
    for (const [pattern, Screen] of section.pages) {
      const match = pattern.exec(path);
      if (match) return { section, page: <Screen key={path} id={match[1] ?? ''} /> };
    }
  }
  return undefined;
}
