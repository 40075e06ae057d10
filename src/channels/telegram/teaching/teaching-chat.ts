import { WbtError } from '../../../base/errors.js';
import type { Input } from '../../../definition/inputs.js';
import type { WrittenStep } from '../../../definition/steps.js';
import type { ArgumentsOf, BodyOf } from '../../../operations/list.js';
import type { Reply } from '../../../operations/operation.js';
import type { CreatorReply } from '../../../teaching/guided/action.js';
import type { DraftRecord } from '../../../teaching/guided/draft-record.js';
import type { Proposal } from '../../../teaching/guided/proposal.js';
import type { Asker, BotContext } from '../bot-context.js';
import type { Dialogue } from '../dialogue.js';
import { replyInWords } from './wording.js';

type Call = ArgumentsOf<'wbt_creator'>;

type Outcome = CreatorReply & { proposal?: Proposal };

/** One draft, and the creator's calls on it. */
export class TeachingChat implements Asker {
  readonly bot: BotContext;
  readonly dialogue: Dialogue;
  /** What the last look at the page found. */
  lastLook?: Outcome;

  constructor(
    { bot, dialogue }: Asker,
    public draftId?: string,
  ) {
    this.bot = bot;
    this.dialogue = dialogue;
  }

  get draft_id(): string {
    if (this.draftId === undefined) throw new WbtError('conflict', 'The address has not been opened yet.');
    return this.draftId;
  }

  record(): Promise<DraftRecord> {
    return this.bot.call('draft_record', { draft_id: this.draft_id });
  }

  /** A request on the way comes to the chat as any does. Repeating a call then goes on with it, and sends nothing twice. */
  async do(call: Call): Promise<Outcome> {
    const args = { ...call, draft_id: call.action === 'start' ? undefined : this.draft_id };
    for (;;) {
      this.dialogue.goOn();
      const { body, image }: Reply<BodyOf<'wbt_creator'>> = await this.bot.chat.whileTyping(
        this.bot.ask('wbt_creator', args),
      );
      const reply = body as Outcome;
      this.draftId = reply.draft_id ?? this.draftId;
      if (reply.request) await this.awaitAnswer(reply.request.id);
      else if (!reply.running) return { ...reply, image };
    }
  }

  async look(): Promise<Outcome> {
    this.lastLook = await this.do({ action: 'look', screenshot: true });
    return this.lastLook;
  }

  /** A testing point: what it saw, under a picture of the page. */
  async test(call: Call): Promise<Outcome> {
    const outcome = await this.do(call);
    return this.show(outcome, outcome.ok || call.action !== 'start');
  }

  /** Tests steps, and keeps them if they pass. Only the owner can say that a form which one of them posts saves nothing. */
  async add(
    steps: WrittenStep[],
    given: (Input | undefined)[] = [],
    rest: Pick<Call, 'step_id' | 'skip_submit'> = {},
  ): Promise<Outcome> {
    const call = { action: 'add_steps', inputs: given.filter((input) => input !== undefined), ...rest } as const;
    const outcome = await this.do({ ...call, steps });
    const last = steps.at(-1);
    const { moves = [], cause } = outcome.guidance ?? {};
    if (last && cause === 'sends_something') return this.askWhetherItSaves({ ...call, steps }, last, outcome);
    if (moves.includes('show_field') && steps.length === 1) return this.offerToBeShown({ ...call, steps }, outcome);
    if (!last || !moves.includes('set_option') || (cause !== 'posts_form' && cause !== 'pager_posts_form'))
      return this.show(outcome);
    const question = {
      title: 'That posts a form, so I have held it back',
      foot: 'If it saves, use "Send the form" instead.',
    };
    if (!(await this.dialogue.agrees(question, 'It only searches or turns a page', 'It saves'))) return outcome;
    return this.test({ ...call, steps: steps.with(-1, { ...last, writes: false }) });
  }

  private async offerToBeShown(call: Call, outcome: Outcome): Promise<Outcome> {
    await this.show(outcome);
    const question = {
      title: 'Will you show me once?',
      foot: 'You fill in this one field by hand, in the live page, and I learn how.',
    };
    const agrees = await this.dialogue.agrees(question, 'Show me once', 'No');
    return agrees ? this.test({ ...call, action: 'show_field' }) : outcome;
  }

  /** A box can send when it is left, so the step in question may be an earlier one. */
  private async askWhetherItSaves(
    call: Call & { steps: WrittenStep[] },
    last: WrittenStep,
    outcome: Outcome,
  ): Promise<Outcome> {
    const known = (await this.record()).pages.flatMap(({ steps }) => steps);
    const earlier = known.find(({ step }) => step.id === outcome.guidance?.step_id && step.id !== call.step_id);
    const question = {
      title: 'This sent something to the site, so I have held it back',
      body: earlier?.words,
      foot: 'Does it save?',
    };
    const writes = !(await this.dialogue.agrees(question, 'It only looks something up', 'It saves'));
    if (!earlier) return this.test({ ...call, steps: call.steps.with(-1, { ...last, writes }) });
    const mended = await this.do({
      action: 'add_steps',
      step_id: earlier.step.id,
      steps: [{ ...earlier.step, writes }],
    });
    return mended.ok ? this.test(call) : this.show(mended);
  }

  private async show(outcome: Outcome, isOpen = true): Promise<Outcome> {
    const [lastLook] = await Promise.allSettled([isOpen ? this.look() : undefined]);
    const image = lastLook.status === 'fulfilled' ? lastLook.value?.image : undefined;
    const title = outcome.ok ? 'That worked' : 'That did not work';
    await this.bot.chat.picture(image, { title, body: replyInWords(outcome) });
    return outcome;
  }

  private async awaitAnswer(request_id: string): Promise<void> {
    while ((await this.bot.call('wbt_requests', { request_id, wait_seconds: 5 })).requests.length > 0)
      this.dialogue.goOn();
  }
}
