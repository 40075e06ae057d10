import type { BotContext } from './bot-context.js';
import { resultMessage } from './results.js';

/** The buttons that settle a doubt or finish a half-done run. Where more could then be written, the owner is told so first, and may decline. */

type Written = 'yes' | 'no';

export async function settle(
  bot: BotContext,
  run_id: string,
  written: Written,
  go_on: boolean,
  messageId: number,
): Promise<string> {
  const result = await bot.call('settle', { run_id, written, go_on });
  await bot.chat.change(messageId, resultMessage({ ...result, data: undefined }));
  return 'Noted.';
}

export async function beginSettling(
  bot: BotContext,
  run_id: string,
  written: Written,
  messageId: number,
): Promise<string> {
  const run = await bot.call('run_record', { run_id });
  const parts = (run.writes ?? []).flatMap((write) => (write.written === 'maybe' && write.run_id) || []);
  if (parts.length > 1) {
    bot.inBackground(async () => {
      for (const part of parts)
        await askAboutPart(
          bot,
          part,
          run.rows?.find((row) => row.run_id === part),
        );
    });
    return 'Several parts are in doubt, so I ask about each.';
  }
  if (!run.may_go_on || run.written !== 'maybe' || !run.finished_at)
    return settle(bot, run_id, written, true, messageId);
  const missing = written === 'yes' ? 'the writes that are missing' : 'the writes that are missing, this one too';
  await bot.chat.say({
    title: written === 'yes' ? 'It was saved. Go on?' : 'It was not saved. Go on?',
    body: run.wbt,
    foot: `If that leaves the chore half done, I go on with ${missing}.`,
    buttons: [
      ['Go on', `${written}_go_on:${run_id}`],
      ['I do the rest myself', `${written}_stop:${run_id}`],
    ],
  });
  return 'One more question.';
}

async function askAboutPart(bot: BotContext, run_id: string, row?: { row: number; label: string }): Promise<void> {
  const part = await bot.call('run_record', { run_id });
  const message = row ? `Row ${row.row} (${row.label}). ${part.message}` : part.message;
  await bot.chat.say(resultMessage({ ...part, message, data: undefined }));
}

/** The message that offered it comes to say how it has ended. */
export async function goOn(bot: BotContext, run_id: string, messageId: number): Promise<string> {
  await bot.call('run_go_on', { run_id });
  bot.inBackground(async () => {
    for (let isOver = false; !isOver; ) {
      const result = await bot.call('wbt_run_status', { run_id, wait_seconds: 40 });
      isOver = !['queued', 'running'].includes(result.status);
      if (isOver) await bot.chat.change(messageId, resultMessage({ ...result, data: undefined }));
    }
  });
  return 'It goes on with what is missing.';
}
