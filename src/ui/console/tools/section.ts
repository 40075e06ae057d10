import type { Section } from '../section.js';
import { ImportPage } from './import-page.js';
import { ToolList } from './tool-list.js';
import { ToolPage } from './tool-page.js';

export const TOOLS: Section = {
  name: 'Tools',
  icon: 'tool',
  path: '/tools',
  pages: [
    [/^\/tools$/, ToolList],
    [/^\/tools\/(\w+)$/, ToolPage],
    [/^\/import$/, ImportPage],
  ],
};
