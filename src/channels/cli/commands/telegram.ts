import { NEEDS_OWN_TOKEN, type TelegramStatus } from '../../../access/telegram-pairing.js';
import type { ServerClient } from '../../../client/server-client.js';
import type { Commands } from '../context.js';
import { EXIT, remark, show } from '../output.js';
import { hasTerminal, hiddenOrPiped } from '../prompts.js';
import { printQrCode } from '../qr-code.js';

function showStatus(status: TelegramStatus): void {
  const { bot, paired_with, problem } = status;
  const pairing = paired_with
    ? `@${bot} hears the Telegram user ${paired_with}, and nobody else. It works while the server runs.`
    : `@${bot} is not paired. "wbt telegram pair" makes a new code.`;
  show(status, [pairing, problem]);
  if (problem || !paired_with) process.exitCode = EXIT.failure;
}

async function takeToken(api: ServerClient): Promise<TelegramStatus> {
  if (process.stdin.isTTY) remark(`${NEEDS_OWN_TOKEN} Two programs cannot share one token.`);
  return api.call('telegram_token', { token: await hiddenOrPiped("The bot's token") });
}

async function pair(api: ServerClient, status: TelegramStatus): Promise<void> {
  const invitation = await api.call('telegram_pair', {});
  const words = `Within ten minutes, open ${invitation.url} and press Start, or send @${status.bot} the code ${invitation.code}. Whoever does so speaks as you.`;
  if (!hasTerminal) return show({ bot: status.bot, ...invitation }, words);
  remark(words);
  printQrCode(invitation.url);
  let now = await api.call('telegram_status', {});
  while (now.is_pairing && !now.problem) now = await api.call('telegram_status', { wait_seconds: 5 });
  showStatus(now);
}

function finish(api: ServerClient, status: TelegramStatus): Promise<void> | void {
  return status.paired_with ? showStatus(status) : pair(api, status);
}

export const telegramCommands: Commands = (program, { api }) => {
  const telegram = program
    .command('telegram')
    .description('connect your Telegram bot and pair yourself with it; afterwards, show how it is doing')
    .action(async () => {
      const status = await api.call('telegram_status', {});
      await finish(api, status.bot ? status : await takeToken(api));
    });

  telegram
    .command('token')
    .description('store another token, from a hidden prompt or from standard input')
    .action(async () => finish(api, await takeToken(api)));

  telegram
    .command('pair')
    .description('make a code that pairs a person, in place of the one who is paired')
    .action(async () => pair(api, await api.call('telegram_status', {})));

  telegram
    .command('remove')
    .description('delete the token and the pairing')
    .action(async () => show(await api.call('telegram_remove', {}), 'The token and the pairing were deleted.'));
};
