import { resultOf } from '../../runs/result.js';
import type { ScheduleNews } from '../../runs/schedules/notices.js';
import type { BotContext } from './bot-context.js';
import { lines } from './message.js';
import { resultMessage, sendFiles } from './results.js';

const SIGNS: Record<ScheduleNews['type'], string> = {
  missed: '⚠️',
  skipped: '⚠️',
  paused: '⚠️',
  failed: '❌',
  succeeded: '✅',
  changed: '🔔',
};

/** A run's data comes along only where the owner has asked to hear of more than failures. */
export async function sendScheduleNews(bot: BotContext, news: ScheduleNews): Promise<void> {
  const { type, schedule, firing, run, message } = news;
  const title = `${SIGNS[type]} ${news.title}`;
  const when = firing && `${firing.local} (${schedule.time_zone})`;
  if (!run) {
    await bot.chat.say({
      title,
      body: lines(when, message),
      foot: `At the desktop: wbt schedule show ${schedule.id}`,
    });
    return;
  }
  const whole = resultOf(run);
  const result = schedule.notify === 'failures' ? { ...whole, data: undefined } : whole;
  const told = resultMessage(result);
  await bot.chat.say({ ...told, title, body: lines(when, told.body) });
  await sendFiles(bot, result);
}
