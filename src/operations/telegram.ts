import { z } from 'zod';
import { requireAtComputer } from '../access/caller.js';
import { closed } from '../base/schema.js';
import { Secret } from '../base/secret.js';
import { ownerOperation } from './operation.js';
import { deadlineFor, waitSeconds } from './runs.js';

const NOT_A_TOKEN = "That is not a bot's token, which is a number, a colon and about 35 letters and digits.";

const status = ownerOperation({
  name: 'telegram_status',
  input: closed({ wait_seconds: waitSeconds.describe('Wait this long for the pairing code to be used.') }),
  effect: 'reads',
  command: 'telegram',
  async run(call, { wait_seconds = 0 }) {
    const { telegram } = call.services;
    const body = await telegram.changed.until(
      deadlineFor(call, wait_seconds),
      () => telegram.status(),
      ({ is_pairing }) => !is_pairing,
    );
    return { body };
  },
});

const connect = ownerOperation({
  name: 'telegram_token',
  input: closed({
    token: z
      .string()
      .trim()
      .regex(/^\d+:[\w-]{20,200}$/, NOT_A_TOKEN),
  }),
  effect: 'records',
  command: 'telegram token',
  async run({ services: { telegram }, caller }, { token }) {
    requireAtComputer(caller);
    await telegram.connect(new Secret(token));
    return { body: await telegram.status() };
  },
});

/** Make a code that pairs whoever sends it to the bot, once, within ten minutes. */
const pair = ownerOperation({
  name: 'telegram_pair',
  effect: 'records',
  command: 'telegram pair',
  async run({ services, caller }) {
    requireAtComputer(caller);
    return { body: await services.telegram.invite() };
  },
});

const remove = ownerOperation({
  name: 'telegram_remove',
  effect: 'records',
  command: 'telegram remove',
  async run({ services: { telegram } }) {
    await telegram.remove();
    return { body: await telegram.status() };
  },
});

export const TELEGRAM_OPERATIONS = [status, connect, pair, remove] as const;
