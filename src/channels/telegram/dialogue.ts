import { randomBytes } from 'node:crypto';
import { Deadline } from '../../base/deadline.js';
import { explain, WbtError } from '../../base/errors.js';
import { caseless, clip } from '../../base/text.js';
import type { Chat } from './chat.js';
import { type Button, lines, type Message } from './message.js';

/** What the owner has sent in answer. */
export interface Heard {
  text: string;
  file?: { id: string; name: string };
  /** The id of the message that it replies to, or else its own. */
  after: number;
}

export type Option<T> = readonly [label: string, value: T];

interface Open {
  key: string;
  messageId: Promise<number>;
  press(index: number): void;
  hear(heard: Heard): Promise<void>;
}

const PATIENCE_MS = 60 * 60 * 1000;

/** The dialogue was cancelled, gave way to another, or got no answer. */
export class Ended extends Error {}

/** Questions to the owner, one after another. Each takes one answer: its buttons work once, and only while it is open. */
export class Dialogue {
  private open?: Open;
  private readonly abort = new AbortController();

  constructor(private readonly chat: Chat) {}

  /** The id of the message that waits for an answer. */
  get askedIn(): Promise<number> | undefined {
    return this.open?.messageId;
  }

  /** Throws once the dialogue has ended. */
  goOn(): void {
    this.abort.signal.throwIfAborted();
  }

  end(): void {
    this.open = undefined;
    this.abort.abort(new Ended());
  }

  /** `read` turns what is typed into the answer, or throws why it is none. Without it, only a button will do. */
  async ask<T>(message: Message, options: readonly Option<T>[], read?: (heard: Heard) => T | Promise<T>): Promise<T> {
    this.goOn();
    const key = randomBytes(6).toString('hex');
    const buttons = options.map(([label], index): Button => [label, `answer:${key}.${index}`]);
    const sent = this.chat.say({ ...message, buttons });
    const answered = new Promise<Option<T>>((resolve) => {
      const take = (option: Option<T> | undefined): void => {
        if (!option || this.open?.key !== key) return;
        this.open = undefined;
        resolve(option);
      };
      const hear = async (heard: Heard): Promise<void> => {
        if (read) return take([heard.file?.name ?? heard.text, await read(heard)]);
        const option = options.find(([label]) => caseless(label) === caseless(heard.text));
        if (!option) throw new WbtError('invalid_arguments', 'Press one of the buttons.');
        take(option);
      };
      this.open = { key, messageId: sent, hear, press: (index) => take(options[index]) };
    });
    const messageId = await sent;
    let closed: Message = { ...message, foot: 'No longer asked.' };
    try {
      const answer = await new Deadline(PATIENCE_MS, this.abort.signal).attempt(answered);
      if (!answer) throw new Ended();
      closed = { title: message.title, body: lines(message.body, `→ ${clip(answer[0], 200)}`) };
      return answer[1];
    } finally {
      void Promise.allSettled([this.chat.change(messageId, closed)]);
    }
  }

  text(
    message: Message,
    options: readonly Option<string>[] = [],
    check = (text: string): string => text,
  ): Promise<string> {
    return this.ask(message, options, ({ text }) => {
      if (!text.trim()) throw new WbtError('invalid_arguments', 'Answer with a text.');
      return check(text.trim());
    });
  }

  /** Undefined when the owner goes back. */
  choose<T>(message: Message, options: readonly Option<T>[]): Promise<T | undefined> {
    return this.ask<T | undefined>(message, [...options, ['« Back', undefined]]);
  }

  agrees(message: Message, yes: string, no: string): Promise<boolean> {
    return this.ask(message, [
      [yes, true],
      [no, false],
    ]);
  }

  /** False for a button of a question that is no longer open. */
  press(subject: string): boolean {
    const [key, index] = subject.split('.');
    if (!this.open || this.open.key !== key) return false;
    this.open.press(Number(index));
    return true;
  }

  async hear(heard: Heard): Promise<void> {
    try {
      const { open } = this;
      if (!open || heard.after < (await open.messageId))
        throw new WbtError('conflict', 'That came before my next question, so I have not used it.');
      await open.hear(heard);
    } catch (error) {
      if (!(error instanceof WbtError)) throw error;
      await this.chat.say({ body: explain(error), foot: '/cancel ends this.' });
    }
  }
}
