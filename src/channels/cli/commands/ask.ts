import { isUnderWay, type Report, stepInWords } from '../../../assistant/report.js';
import { explain, WbtError } from '../../../base/errors.js';
import type { ServerClient } from '../../../client/server-client.js';
import type { RequestView } from '../../../requests/requests.js';
import { answerAtTerminal, howToAnswerLater } from '../answer-request.js';
import type { Commands } from '../context.js';
import { EXIT, remark, show, showError, wantsJson } from '../output.js';
import { agrees, Cancelled, hasTerminal } from '../prompts.js';

/** Shows each step as it ends. Without a terminal it returns at a step that waits for the owner. */
async function follow(api: ServerClient, first: Report): Promise<Report> {
  let shown = 0;
  let answeredId: string | undefined;
  for (let report = first; ; ) {
    const { problem_id, steps, version } = report;
    for (const step of steps.slice(shown).filter((each) => !isUnderWay(each))) {
      shown += 1;
      if (!wantsJson) remark(`${shown}. ${stepInWords(step).replace('\n', '\n   ')}`);
    }
    const request = steps.at(-1)?.request;
    if (!isUnderWay(report) || (request && !hasTerminal && (await stillWaits(api, request.id)))) return report;
    if (request && hasTerminal && request.id !== answeredId) await answerOrCancel(api, problem_id, request);
    answeredId = request?.id;
    report = await api.call('ask_status', { problem_id, after: version });
  }
}

async function stillWaits(api: ServerClient, request_id: string): Promise<boolean> {
  return (await api.call('wbt_requests', { request_id })).requests.length > 0;
}

async function answerOrCancel(api: ServerClient, problem_id: string, request: RequestView): Promise<void> {
  try {
    await answerAtTerminal(api, request);
  } catch (error) {
    if (error instanceof Cancelled) await api.call('ask_cancel', { problem_id });
    else if (await stillWaits(api, request.id)) throw error;
    // It was answered elsewhere meanwhile.
    else remark(explain(error));
  }
}

function showReport(report: Report): void {
  const { problem_id, status, message, answer, steps, can_save } = report;
  const request = status === 'waiting' && steps.at(-1)?.request;
  show(report, [
    answer && `The model says: ${answer}`,
    message,
    request && `${howToAnswerLater(request)} It then goes on, and "wbt ask --problem ${problem_id}" shows how.`,
    !request && answer && `To reply: wbt ask --problem ${problem_id} "…"`,
    can_save && `To keep it as a tool: wbt ask --problem ${problem_id} --save NAME`,
  ]);
  if (status === 'waiting') process.exitCode = EXIT.waitsForOwner;
  else if (status !== 'answered') process.exitCode = EXIT.failure;
}

async function save(api: ServerClient, problem_id: string, name: string, description?: string): Promise<void> {
  const { request } = await api.call('ask_save', { problem_id, name, description });
  if (!hasTerminal) {
    process.exitCode = EXIT.waitsForOwner;
    return show({ status: 'waiting', request }, [request.message, howToAnswerLater(request)]);
  }
  remark(request.message);
  const isAgreed = await agrees('Save it?', false);
  const answered = await api.call('wbt_answer', { request_id: request.id, decision: isAgreed ? 'approve' : 'reject' });
  show(answered, isAgreed ? `${name} is now a tool.` : 'No tool was made.');
}

interface Flags {
  problem?: string;
  cancel?: true;
  save?: string;
}

export const askCommand: Commands = (program, { api }) => {
  program
    .command('ask [words...]')
    .description('say what you need, and have your model choose and run the tools for it')
    .option('--problem <id>', 'go on with an earlier conversation; with no words, follow it')
    .option('--cancel', 'stop the one that --problem names')
    .option('--save <name>', 'make one tool of what that conversation did; any words describe it')
    .action(async (words: string[], { problem: problem_id, cancel, save: name }: Flags) => {
      if (name !== undefined && (!problem_id || cancel))
        throw new WbtError('invalid_arguments', '--save goes with --problem, once the chore has been done.');
      if (name !== undefined && problem_id) return save(api, problem_id, name, words.join(' ') || undefined);
      if (cancel && (!problem_id || words.length > 0))
        throw new WbtError('invalid_arguments', '--cancel goes with --problem, and with no words.');
      const first =
        problem_id && words.length === 0
          ? await api.call(cancel ? 'ask_cancel' : 'ask_status', { problem_id })
          : await api.call('ask', { text: words.join(' '), problem_id });
      if (cancel) return show(first, first.message);
      const stop = (): unknown => api.call('ask_cancel', { problem_id: first.problem_id }).catch(showError);
      process.once('SIGINT', stop);
      showReport(await follow(api, first).finally(() => process.off('SIGINT', stop)));
    });
};
