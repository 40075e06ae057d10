import { explain } from '../../base/errors.js';
import { repeatForever, restartOn } from '../../base/retry.js';
import type { Services } from '../../operations/operation.js';

/** Runs the bot while there is one. Its code is loaded only then. Returns its stop. */
export function attendToTelegram(services: Services): () => Promise<unknown> {
  const { telegram, log } = services;
  function noteProblem(problem: string | undefined): void {
    if (problem && problem !== telegram.problem) log.warn({ error: problem }, 'The Telegram bot cannot listen.');
    telegram.problem = problem;
  }
  return restartOn(telegram.reset, async (signal) => {
    if (!(await telegram.status()).bot) return;
    const { runBot } = await import('./bot.js');
    // The keyring may still be locked when the server starts.
    const round = async (): Promise<void> => runBot(services, await telegram.token(), signal, noteProblem);
    await repeatForever(signal, round, (error) => noteProblem(explain(error)));
  });
}
