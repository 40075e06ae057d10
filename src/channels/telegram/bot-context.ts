import { OWNER } from '../../access/caller.js';
import { explain, WbtError } from '../../base/errors.js';
import { orThrow } from '../../operations/failure.js';
import { invoke } from '../../operations/invoke.js';
import type { ArgumentsOf, BodyOf, OperationName } from '../../operations/list.js';
import type { Reply, Services } from '../../operations/operation.js';
import { readMeta, writeMeta } from '../../store/meta.js';
import type { Chat } from './chat.js';
import { Dialogue, Ended } from './dialogue.js';

const RECORD = 'telegram_talk';

export interface Asker {
  bot: BotContext;
  dialogue: Dialogue;
}

/** All that the bot works with: the operations as the owner, the chat, and what is being talked about. */
export class BotContext {
  /** There is one dialogue at a time, so that a text has one meaning. */
  dialogue?: Dialogue;
  /** The problems that the assistant is working on for this chat. */
  readonly problemsUnderWay = new Set<string>();
  /** In Telegram's seconds. A text from before then answered a question that a restart has ended. */
  brokenOffAt = 0;
  private talks = 0;

  constructor(
    readonly services: Services,
    readonly chat: Chat,
  ) {
    chat.api.signal.addEventListener('abort', () => this.dialogue?.end());
  }

  async ask<Name extends OperationName>(name: Name, args: ArgumentsOf<Name>): Promise<Reply<BodyOf<Name>>> {
    const { signal } = this.chat.api;
    signal.throwIfAborted();
    return orThrow(await invoke({ services: this.services, caller: OWNER, signal }, name, args));
  }

  async call<Name extends OperationName>(name: Name, args: ArgumentsOf<Name>): Promise<BodyOf<Name>> {
    return (await this.ask(name, args)).body;
  }

  /** Tells the owner if the last process stopped in the middle of a conversation. */
  async takeUp(): Promise<void> {
    if (!(await readMeta<{ isTalking: boolean }>(this.services.db, RECORD))?.isTalking) return;
    this.brokenOffAt = Date.now() / 1000;
    const foot = 'What we were in the middle of has ended. /runs shows what was sent, and /new goes on with a draft.';
    this.inBackground(() => this.talk(() => this.chat.say({ title: 'WBT was restarted', foot })));
  }

  /** Runs work that nobody awaits, and tells the owner if it fails. */
  inBackground(work: () => Promise<unknown>): void {
    const { log } = this.services;
    const tell = async (error: unknown): Promise<void> => {
      if (error instanceof Ended || this.chat.api.signal.aborted) return;
      if (!(error instanceof WbtError)) log.error({ error: explain(error) }, 'The Telegram bot failed.');
      await this.chat.say({ title: 'That did not work', body: explain(error) });
    };
    void Promise.allSettled([work().catch(tell)]);
  }

  /** Begins a dialogue, in place of any other. */
  converse(work: (asker: Asker) => Promise<unknown>): void {
    this.dialogue?.end();
    const dialogue = new Dialogue(this.chat);
    this.dialogue = dialogue;
    const release = (): void => {
      if (this.dialogue === dialogue) this.dialogue = undefined;
    };
    this.inBackground(() => this.talk(() => work({ bot: this, dialogue }).finally(release)));
  }

  /** Keeps on record that a conversation is under way, for as long as the work is. */
  async talk(work: () => Promise<unknown>): Promise<void> {
    const note = async (change: number): Promise<void> => {
      this.talks += change;
      if (!this.chat.api.signal.aborted) await writeMeta(this.services.db, RECORD, { isTalking: this.talks > 0 });
    };
    await note(1);
    await work().finally(() => note(-1));
  }
}
