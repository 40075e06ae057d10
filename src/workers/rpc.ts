import { Deadline, TimedOut } from '../base/deadline.js';
import { type ErrorBody, headline, WbtError } from '../base/errors.js';
import { newId } from '../base/ids.js';
import { KeyedQueue } from '../base/keyed-queue.js';
import type { Db } from '../store/database.js';
import { sendMessage, takeMessages } from '../store/workers/messages.js';
import { seal, unseal } from '../vault/cipher.js';
import type { Vault } from '../vault/vault.js';

type Calls<Self> = { [Name in keyof Self]: (call: never) => unknown };
type Answer = { result?: unknown; error?: ErrorBody };
type RpcMessage =
  { name: string; call: unknown; replyTo?: { address: string; id: string } } | ({ answers: string } & Answer);

const ANSWER_MS = 30_000;

/**
 * Calls between processes, by way of the database. They carry codes, keystrokes and files, so each is sealed with the
 * vault's key, which the database does not have, and is deleted as it is read.
 */
export class Rpc<Own extends Calls<Own>, Theirs extends Calls<Theirs>> {
  private readonly awaited = new Map<string, (answer: Answer) => void>();
  private readonly queue = new KeyedQueue();

  constructor(
    private readonly services: { db: Db; vault: Vault },
    private readonly address: string,
    private readonly handlers: Own,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  tell<Name extends keyof Theirs & string>(to: string, name: Name, call: Parameters<Theirs[Name]>[0]): void {
    this.post(to, { name, call }).catch(this.onFailure);
  }

  async ask<Name extends keyof Theirs & string>(
    to: string,
    name: Name,
    call: Parameters<Theirs[Name]>[0],
    signal?: AbortSignal,
  ): Promise<Awaited<ReturnType<Theirs[Name]>>> {
    const id = newId('call');
    const answered = new Promise<Answer>((resolve) => this.awaited.set(id, resolve));
    try {
      await this.post(to, { name, call, replyTo: { address: this.address, id } });
      const { result, error } = await new Deadline(ANSWER_MS, signal).race(answered);
      if (error) throw new WbtError(error.code, error.message, error.next);
      return result as Awaited<ReturnType<Theirs[Name]>>;
    } catch (error) {
      if (!(error instanceof TimedOut)) throw error;
      throw new WbtError('server_unavailable', `WBT's ${to} did not answer.`, 'See that it is running, and try again.');
    } finally {
      this.awaited.delete(id);
    }
  }

  /** Call it at each notification, and now and then in case one was lost. */
  collect(): void {
    const { db, vault } = this.services;
    const read = async (): Promise<void> => {
      for (const sealed of await takeMessages(db, this.address)) {
        const text = unseal((await vault.key()).bytes, ['letter', this.address], sealed);
        if (text !== undefined) this.take(JSON.parse(text)).catch(this.onFailure);
      }
    };
    this.queue.run('in', read).catch(this.onFailure);
  }

  private post(to: string, message: RpcMessage): Promise<void> {
    const { db, vault } = this.services;
    return this.queue.run('out', async () =>
      sendMessage(db, to, seal((await vault.key()).bytes, ['letter', to], JSON.stringify(message))),
    );
  }

  private async take(message: RpcMessage): Promise<void> {
    if ('answers' in message) return this.awaited.get(message.answers)?.(message);
    const { name, call, replyTo } = message;
    let answer: Answer;
    try {
      answer = { result: await this.handlers[name as keyof Own](call as never) };
    } catch (error) {
      if (!replyTo) throw error;
      answer = { error: (error instanceof WbtError ? error : new WbtError('internal', headline(error))).toJSON() };
    }
    if (replyTo) await this.post(replyTo.address, { answers: replyTo.id, ...answer });
  }
}
