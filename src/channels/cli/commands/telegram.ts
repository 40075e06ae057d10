import { NEEDS_OWN_TOKEN, type TelegramStatus } from '../../../access/telegram-link.js';
import type { Link } from '../../../link/link.js';
import type { Commands } from '../context.js';
import { EXIT, remark, show } from '../output.js';
import { printQrCode } from '../qr-code.js';
import { hasTerminal, hiddenOrPiped } from '../questions.js';

function showStatus(status: TelegramStatus): void {
  const { bot, paired_with, problem } = status;
  const pairing = paired_with
    ? `@${bot} hears the Telegram user ${paired_with}, and nobody else. It works while the server runs.`
    : `@${bot} is not paired. "wbt telegram pair" makes a new code.`;
  show(status, [pairing, problem]);
  if (problem || !paired_with) process.exitCode = EXIT.failure;
}

async function takeToken(link: Link): Promise<TelegramStatus> {
  if (process.stdin.isTTY) remark(`${NEEDS_OWN_TOKEN} Two programs cannot share one token.`);
  return link.call('telegram_token', { token: await hiddenOrPiped("The bot's token") });
}

async function pair(link: Link, status: TelegramStatus): Promise<void> {
  const invitation = await link.call('telegram_pair', {});
  const words = `Within ten minutes, open ${invitation.url} and press Start, or send @${status.bot} the code ${invitation.code}. Whoever does so speaks as you.`;
  if (!hasTerminal) return show({ bot: status.bot, ...invitation }, words);
  remark(words);
  printQrCode(invitation.url);
  let now = await link.call('telegram_status', {});
  while (now.is_pairing && !now.problem) now = await link.call('telegram_status', { wait_seconds: 5 });
  showStatus(now);
}

function finish(link: Link, status: TelegramStatus): Promise<void> | void {
  return status.paired_with ? showStatus(status) : pair(link, status);
}

export const telegramCommands: Commands = (program, { link }) => {
  const telegram = program
    .command('telegram')
    .description('connect your Telegram bot and pair yourself with it; afterwards, show how it is doing')
    .action(async () => {
      const status = await link.call('telegram_status', {});
      await finish(link, status.bot ? status : await takeToken(link));
    });

  telegram
    .command('token')
    .description('store another token, from a hidden prompt or from standard input')
    .action(async () => finish(link, await takeToken(link)));

  telegram
    .command('pair')
    .description('make a code that pairs a person, in place of the one who is paired')
    .action(async () => pair(link, await link.call('telegram_status', {})));

  telegram
    .command('remove')
    .description('delete the token and the pairing')
    .action(async () => show(await link.call('telegram_remove', {}), 'The token and the pairing were deleted.'));
};
