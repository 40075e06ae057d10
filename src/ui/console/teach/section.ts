import type { Section } from '../section.js';
import { DraftPage, EditPage, RepairPage } from './draft-page.js';
import { TeachPage } from './teach-page.js';

export const TEACH: Section = {
  name: 'Teach',
  icon: 'pointer',
  path: '/teach',
  pages: [
    [/^\/teach$/, TeachPage],
    [/^\/teach\/edit\/(\w+)$/, EditPage],
    [/^\/teach\/repair\/(\w+)$/, RepairPage],
    [/^\/teach\/(\w+)$/, DraftPage],
  ],
};
