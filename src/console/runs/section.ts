import type { Section } from '../section.js';

export const RUNS: Section = { name: 'Runs', icon: 'history', path: '/runs', pages: [] };
