import { isUnderWay, type Report, stepInWords } from '../../assistant/report.js';
import { clip } from '../../base/text.js';
import type { BotContext } from './bot-context.js';
import { lines } from './message.js';

async function showSteps(bot: BotContext, first: Report): Promise<Report> {
  let shown = 0;
  for (let report = first; ; ) {
    const { problem_id, steps, version } = report;
    for (const step of steps.slice(shown).filter((each) => !isUnderWay(each))) {
      shown += 1;
      await bot.chat.say({ title: `Step ${shown}`, body: clip(stepInWords(step), 1500) });
    }
    if (!isUnderWay(report)) return report;
    const next = bot.call('ask_status', { problem_id, after: version });
    report = await (report.status === 'running' ? bot.chat.whileTyping(next) : next);
  }
}

/** A step that waits for the owner comes as any request does. A reply to the answer goes on with its problem. */
export async function askAssistant(bot: BotContext, text: string, problem_id?: string): Promise<void> {
  const first = await bot.call('ask', { text, problem_id });
  bot.problemsUnderWay.add(first.problem_id);
  await bot.talk(async () => {
    const { status, answer, message, can_save } = await showSteps(bot, first).finally(() =>
      bot.problemsUnderWay.delete(first.problem_id),
    );
    await bot.chat.say({
      title: status === 'answered' ? 'The assistant has finished' : 'The assistant has stopped',
      body: lines(message, answer && `\nThe model says: ${answer}`),
      foot: lines(
        `Reply to this message to go on${can_save ? ', or with “save this as a tool”' : ''}.`,
        first.problem_id,
      ),
    });
  });
}
