import type { Section } from '../section.js';

export const TEACH: Section = { name: 'Teach', icon: 'pointer', path: '/teach', pages: [] };
