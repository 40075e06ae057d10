import { z } from 'zod';
import { closed } from '../base/schema.js';
import { operation } from './operation.js';

export interface PracticeState {
  /** Absent until it is started. Its password is no secret: nothing there is real. */
  site?: { url: string; form_url: string; account: string; username: string; password: string };
  /** The WBTs that work on it: the examples, and those that were taught there. */
  wbts: { name: string; description: string }[];
}

/** The shop to try WBT on, with its account and example WBTs. */
export interface Practice {
  state(): PracticeState;
  start(): Promise<void>;
  remove(): Promise<void>;
}

const getPractice = operation({
  name: 'practice_get',
  description: 'Say where the practice site is, and which WBTs work on it.',
  input: closed({}),
  effect: 'reads',
  who: 'owner',
  command: 'demo',
  run: async ({ services }) => ({ body: services.practice.state() }),
});

const setPractice = operation({
  name: 'practice_set',
  description: 'Start the practice site with its account and examples, or remove it with all its WBTs.',
  input: closed({ running: z.boolean() }),
  effect: 'records',
  who: 'owner',
  command: 'demo',
  async run({ services: { practice } }, { running }) {
    await (running ? practice.start() : practice.remove());
    return { body: practice.state() };
  },
});

export const PRACTICE_OPERATIONS = [getPractice, setPractice] as const;
