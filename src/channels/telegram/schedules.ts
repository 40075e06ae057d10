import { resultOf } from '../../runs/result.js';
import { rowLinesOf } from '../../runs/schedules/change-words.js';
import type { ScheduleNews } from '../../runs/schedules/notices.js';
import type { BotContext } from './bot-context.js';
import { lines } from './message.js';
import { resultMessage, sendFiles } from './results.js';

/** Of each kind of change. More go in a file. */
const ROWS_SHOWN = 10;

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
  if (firing?.changes) {
    const [shown, all] = [rowLinesOf(firing.changes, ROWS_SHOWN), rowLinesOf(firing.changes)].map((rows) =>
      lines(...rows),
    );
    await bot.chat.say({ title, body: lines(when, message, shown) });
    if (all && all !== shown) await bot.chat.file(Buffer.from(all), 'changes.txt');
    return sendFiles(bot, whole);
  }
  const result = schedule.notify === 'failures' ? { ...whole, data: undefined } : whole;
  const told = resultMessage(result);
  await bot.chat.say({ ...told, title, body: lines(when, told.body) });
  await sendFiles(bot, result);
}
