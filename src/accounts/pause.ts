import { ChangeSignal } from '../base/change-signal.js';
import type { Deadline } from '../base/deadline.js';
import type { Db } from '../store/database.js';
import { type OwnerRequest, requestById } from '../store/requests.js';
import type { WaitListener } from './owner-help.js';

/** Lets a call return to its caller while its work goes on waiting for the owner. */
export class Pause implements WaitListener {
  wbt?: string;
  request?: OwnerRequest;
  private readonly changed = new ChangeSignal();

  constructor(
    private readonly db: Db,
    readonly client: string,
  ) {}

  async waitsFor(request: OwnerRequest | undefined): Promise<void> {
    this.request = request;
    this.changed.emit();
  }

  /** The work's result, or else the request that it waits on, unless that is `known`. Neither, if time runs out. */
  async follow<T>(
    work: Promise<T>,
    deadline: Deadline,
    known?: string,
  ): Promise<{ result?: T; request?: OwnerRequest }> {
    let isDone = false;
    void Promise.allSettled([work]).then(() => {
      isDone = true;
      this.changed.emit();
    });
    // The owner can have answered a moment before the work takes notice.
    const pending = async (): Promise<OwnerRequest | undefined> => {
      const request = this.request && (await requestById(this.db, this.request.id));
      return request?.status === 'pending' ? request : undefined;
    };
    const request = await this.changed.until(
      deadline,
      pending,
      (now) => isDone || (now !== undefined && now.id !== known),
    );
    return isDone ? { result: await work } : { request };
  }
}
