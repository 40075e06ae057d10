import { z } from 'zod';
import { closed } from '../base/schema.js';
import { ownerOperation } from './operation.js';

const getPractice = ownerOperation({
  name: 'practice_get',
  effect: 'reads',
  command: 'demo',
  run: async ({ services }) => ({ body: services.practice.state() }),
});

/** Start the practice site with its account and examples, or remove it with all its WBTs. */
const setPractice = ownerOperation({
  name: 'practice_set',
  input: closed({ running: z.boolean() }),
  effect: 'records',
  command: 'demo',
  async run({ services: { practice } }, { running }) {
    await (running ? practice.start() : practice.remove());
    return { body: practice.state() };
  },
});

export const PRACTICE_OPERATIONS = [getPractice, setPractice] as const;
