import type { Section } from '../section.js';

export const TOOLS: Section = { name: 'Tools', icon: 'tool', path: '/tools', pages: [] };
