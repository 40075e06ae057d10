import { isUnderWay, type Report, stepInWords } from '../../assistant/report.js';
import { clip } from '../../base/text.js';
import type { Desk } from './desk.js';
import { lines } from './message.js';

async function showSteps(desk: Desk, first: Report): Promise<Report> {
  let shown = 0;
  for (let report = first; ; ) {
    const { problem_id, steps, version } = report;
    for (const step of steps.slice(shown).filter((each) => !isUnderWay(each))) {
      shown += 1;
      await desk.chat.say({ title: `Step ${shown}`, body: clip(stepInWords(step), 1500) });
    }
    if (!isUnderWay(report)) return report;
    const next = desk.call('ask_status', { problem_id, after: version });
    report = await (report.status === 'running' ? desk.chat.whileTyping(next) : next);
  }
}

/** A step that waits for the owner comes as any request does. A reply to the answer goes on with its problem. */
export async function askAssistant(desk: Desk, text: string, problem_id?: string): Promise<void> {
  const first = await desk.call('ask', { text, problem_id });
  desk.errands.add(first.problem_id);
  await desk.talk(async () => {
    const { status, answer, message } = await showSteps(desk, first).finally(() =>
      desk.errands.delete(first.problem_id),
    );
    await desk.chat.say({
      title: status === 'answered' ? 'The assistant has finished' : 'The assistant has stopped',
      body: lines(message, answer && `\nThe model says: ${answer}`),
      foot: lines('Reply to this message to go on.', first.problem_id),
    });
  });
}
