import type { JSX } from 'preact';
import type { IconName } from './components/icon.js';

/** An entry of the navigation, with the pages under it. A pattern's group is the page's `id`. */
export interface Section {
  name: string;
  icon: IconName;
  path: string;
  pages: [pattern: RegExp, page: (props: { id: string }) => JSX.Element][];
}
