import { explain } from '../../base/errors.js';
import type { Secret } from '../../base/secret.js';
import type { Services } from '../../operations/operation.js';
import { deliverNotices } from '../../runs/notice-delivery.js';
import { BotApi, isConflict, problemOf } from './api.js';
import { BotContext } from './bot-context.js';
import { Chat } from './chat.js';
import { COMMANDS } from './commands.js';
import { hear } from './incoming.js';
import { announceRequests, announceRuns, announceSchedules } from './notices.js';
import { poll } from './polling.js';

/** Listens and announces until the signal aborts. */
export async function runBot(
  services: Services,
  token: Secret,
  signal: AbortSignal,
  noteProblem: (problem: string | undefined) => void,
): Promise<void> {
  const { db, telegram, dispatcher, log } = services;
  const api = new BotApi(token, telegram.apiRoot, signal);
  const bot = new BotContext(services, new Chat(api, await telegram.person()));
  await bot.takeUp();
  const commands = COMMANDS.map(({ command, description }) => ({ command, description }));
  void Promise.allSettled([api.patient.setMyCommands(commands)]);

  let hasWarned = false;
  function onFailure(error: unknown): void {
    noteProblem(problemOf(error));
    if (hasWarned || !isConflict(error)) return;
    hasWarned = true;
    bot.inBackground(() => bot.chat.say({ title: 'I may not hear you', foot: problemOf(error) }));
  }
  const warn = (error: unknown): void =>
    log.warn({ error: explain(error) }, 'Telegram took no message; it will be tried again.');
  await Promise.allSettled([
    poll(api, db, { hear: (update) => hear(bot, update), onSuccess: () => noteProblem(undefined), onFailure }),
    // Apart, so that no request waits for a run's files.
    ...[announceRequests, announceRuns, announceSchedules].map((announce) =>
      deliverNotices(dispatcher, signal, () => announce(bot), warn),
    ),
  ]);
}
