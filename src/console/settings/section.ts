import type { Section } from '../section.js';

export const SETTINGS: Section = { name: 'Settings', icon: 'settings', path: '/settings', pages: [] };
