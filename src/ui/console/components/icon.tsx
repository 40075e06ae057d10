import type { JSX } from 'preact';

const CIRCLE = 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18';

const PATHS = {
  alert: `${CIRCLE}M12 8v5M12 16v.1`,
  back: 'M19 12H5M11 6l-6 6 6 6',
  calendar: 'M4 6h16v14H4zM4 10h16M8 3v5M16 3v5',
  check: `${CIRCLE}M8 12.5l3 3 5-6`,
  close: 'M6 6l12 12M18 6 6 18',
  code: 'M4 5h16v11H10l-4 4v-4H4zM8 10.5v.1M12 10.5v.1M16 10.5v.1',
  copy: 'M9 9h11v11H9zM5 15H4V4h11v1',
  download: 'M12 4v11M7 11l5 5 5-5M5 20h14',
  edit: 'M4 20l1-5L16 4l4 4L9 19zM14 6l4 4',
  help: `${CIRCLE}M9.5 9.5a2.5 2.5 0 1 1 3.5 2.3q-1 .5-1 1.7M12 16.5v.1`,
  history: `${CIRCLE}M12 7v5l3 2`,
  phone: 'M7 3h10v18H7zM11 18h2',
  pin: 'M9 4h6l-1 6 4 4H6l4-4zM12 14v7',
  search: 'M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14M16 16l5 5',
  settings: 'M4 7h9M17 7h3M15 5v4M4 17h3M11 17h9M9 15v4',
  table: 'M3 5h18v14H3zM3 10h18M10 5v14',
  trash: 'M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13',
  undo: 'M9 5 4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3',
  upload: 'M12 16V5M7 9l5-5 5 5M5 20h14',
  drag: 'M12 3v18M3 12h18M9.5 5.5 12 3l2.5 2.5M9.5 18.5 12 21l2.5-2.5M5.5 9.5 3 12l2.5 2.5M18.5 9.5 21 12l-2.5 2.5',
  eye: 'M2 12q4-7 10-7t10 7q-4 7-10 7T2 12M12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6',
  forward: 'M9 6l6 6-6 6',
  globe: `${CIRCLE}M3 12h18M12 3q-8 9 0 18M12 3q8 9 0 18`,
  inbox: 'M3 13l3-8h12l3 8v6H3zM3 13h5l1 3h6l1-3h5',
  keyboard: 'M2 6h20v12H2zM6 10v.1M10 10v.1M14 10v.1M18 10v.1M8 14h8',
  leave: 'M10 4H5v16h5M10 12h10M16 8l4 4-4 4',
  lock: 'M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3',
  minus: 'M5 12h14',
  play: 'M7 5l12 7-12 7z',
  plus: 'M5 12h14M12 5v14',
  pointer: 'M5 4l15 6-7 3-3 7z',
  reload: 'M19 9a7.5 7.5 0 1 0 .4 5M20 4v5h-5',
  tool: 'M4 8l8-4 8 4v8l-8 4-8-4zM4 8l8 4 8-4M12 12v8',
  user: 'M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M4 20q1-5 8-5t8 5',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
