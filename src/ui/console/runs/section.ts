import type { Section } from '../section.js';
import { BatchPage } from './batch-page.js';
import { ProblemList } from './problem-list.js';
import { ProblemPage } from './problem-page.js';
import { RunList } from './run-list.js';
import { RunPage } from './run-page.js';

export const RUNS: Section = {
  name: 'Runs',
  icon: 'history',
  path: '/runs',
  pages: [
    [/^\/runs$/, RunList],
    [/^\/runs\/(\w+)$/, RunPage],
    [/^\/batches\/(\w+)$/, BatchPage],
    [/^\/problems$/, ProblemList],
    [/^\/problems\/(\w+)$/, ProblemPage],
  ],
};
