import { ASSISTANT_CLIENT, OWNER } from '../access/caller.js';
import { Deadline } from '../base/deadline.js';
import { headline, WbtError } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import type { ModelTool } from '../base/model/chat.js';
import { namesSecret } from '../base/secret.js';
import { cancelRun } from '../runs/cancellation.js';
import type { Dispatcher } from '../runs/dispatcher.js';
import { openProblem, reopenProblem, resolveProblem, stateOf } from '../runs/problems.js';
import { addEvent } from '../store/problems.js';
import { unfinishedRuns } from '../store/runs.js';
import { type Conversation, isUnderWay, type Report, savingsInWords, stepInWords } from './report.js';
import { AssistantTask } from './task.js';
import type { ToolCaller } from './tool-caller.js';

const MOST_KEPT = 50;

/** Does what the owner asks for in plain words. Each request is a problem on record; the conversation with the model lasts as long as this process. */
export class Assistant {
  private readonly tasks = new Map<string, AssistantTask>();
  private isClosed = false;

  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly caller: ToolCaller,
  ) {}

  taskOf(problemId: string): AssistantTask {
    const task = this.tasks.get(problemId);
    if (task) return task;
    const next = 'Its runs are on record. Ask anew, with all that it needs to know.';
    throw new WbtError('not_found', `The assistant no longer has the conversation about ${problemId}.`, next);
  }

  /** With a `problemId`, the text goes on from that conversation. */
  async begin(text: string, problemId?: string, pageTools?: ModelTool[]): Promise<AssistantTask> {
    const { services } = this.dispatcher;
    services.model.require();
    if (namesSecret(text)) {
      const next = 'Leave it out: WBT asks for a password in a safe form when it needs one.';
      throw new WbtError(
        'invalid_arguments',
        'That seems to hold a password. It was neither stored nor passed on.',
        next,
      );
    }
    const earlier = problemId === undefined ? undefined : this.taskOf(problemId);
    if (earlier && isUnderWay(earlier.report))
      throw new WbtError('conflict', 'The assistant is still working on that.', 'Wait for it, or cancel it.');
    const id = problemId ?? (await openProblem(services.db, text, OWNER.name, 'need'));
    const conversation: Conversation = earlier?.conversation ?? {
      problemId: id,
      chat: [],
      steps: [],
      written: new Map(),
    };
    conversation.chat.push({ person: text });
    const task = new AssistantTask(this.dispatcher, conversation, pageTools ?? this.caller);
    this.keep(task);
    if (earlier) await addEvent(services.db, { problem_id: id, actor: OWNER.name, kind: 'note', detail: { text } });
    task
      .perform(async (report) => (this.isClosed ? undefined : this.record(conversation, report)))
      .catch((error) => services.log.error({ error: headline(error) }, "The assistant's work could not be recorded."));
    this.dispatcher.changed.emit();
    return task;
  }

  /** Cancels the conversations. Their runs go on, and one that waits can still be approved. */
  close(): void {
    this.isClosed = true;
    for (const task of this.tasks.values()) task.cancel();
  }

  private keep(task: AssistantTask): void {
    const { tasks } = this;
    tasks.delete(task.conversation.problemId);
    for (const [id, { report }] of tasks) if (tasks.size >= MOST_KEPT && !isUnderWay(report)) tasks.delete(id);
    tasks.set(task.conversation.problemId, task);
  }

  /** A cancelled step ends as its run does. One that was cancelled before it named its run is found by its problem. */
  private async cancelRuns(problemId: string, { steps }: Pick<Report, 'steps'>): Promise<void> {
    const { dispatcher } = this;
    const step = steps.find(isUnderWay);
    const isOwn = ({ id, problem_id }: { id: string; problem_id: string }): boolean =>
      (id === step?.run_id && !step.repeated) || problem_id === problemId;
    for (const { id } of (await unfinishedRuns(dispatcher.services.db)).filter(isOwn)) {
      await cancelRun(dispatcher, id, OWNER);
      const { status, written, result } = await dispatcher.follow(id, new Deadline(LIMITS.callMs));
      if (step) Object.assign(step, { run_id: id, status, written, message: result?.message, request: undefined });
    }
  }

  private async record(conversation: Conversation, report: Pick<Report, 'status' | 'answer' | 'steps'>): Promise<void> {
    const { status, answer, steps } = report;
    const id = conversation.problemId;
    if (status === 'cancelled') await this.cancelRuns(id, report);
    const summary = [answer && `The model said: ${answer}`, savingsInWords(conversation.steps)]
      .filter(Boolean)
      .join('\n');
    const note = (text: string) => ({
      problem_id: id,
      actor: ASSISTANT_CLIENT,
      kind: 'note' as const,
      detail: { text },
    });
    const hasHelped = status === 'answered' && steps.some((step) => step.status === 'succeeded');
    await this.dispatcher.services.db.transaction(async (db) => {
      for (const step of steps.filter(({ status }) => status === 'refused'))
        await addEvent(db, note(stepInWords(step)));
      const state = await stateOf(db, { id, kind: 'need' });
      // A question after reading, such as "Which of them?", leaves the deed still to be done.
      const isAnswered = ['new', 'collected'].includes(state) && !/[?？؟]\s*$/.test(answer ?? '');
      if (hasHelped && (state === 'done' || isAnswered)) return resolveProblem(db, id, summary, ASSISTANT_CLIENT);
      if (steps.length > 0) await reopenProblem(db, id);
      await addEvent(db, note(summary));
    });
    this.dispatcher.changed.emit();
  }
}
