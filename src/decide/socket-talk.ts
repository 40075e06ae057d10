import { digest } from '../base/text.js';
import { answersFrame } from './answer.js';
import { buildOf, operationOf } from './operation.js';
import { isPing } from './request-kind.js';
import type { Outgoing } from './request-parts.js';

export interface SentFrame {
  frame: Outgoing;
  sentAt: number;
  /** Equal for frames of one kind. */
  sign: string;
}

const MOST_KEPT = 100;

function signOf(frame: Outgoing): string {
  return digest(buildOf(frame, operationOf(frame)));
}

/** Which of the frames that a page has sent still wait for an answer. A socket also pushes news, which is none. */
export class SocketTalk {
  private waiting: SentFrame[] = [];
  /** The kinds of frame that have come unasked. */
  private readonly news = new Set<string>();

  noteSent(frame: Outgoing, sentAt: number): void {
    if (!isPing(frame)) this.waiting = [...this.waiting.slice(-MOST_KEPT), { frame, sentAt, sign: signOf(frame) }];
  }

  /** True if it is an answer. Frames that were sent before `askedSince` are no longer expected to get one. */
  noteReceived(url: string, body: string | undefined, askedSince: number): boolean {
    const received: Outgoing = { channel: 'socket', method: 'SEND', url, body };
    if (body !== undefined && isPing(received)) return false;
    const asked = this.unansweredSince(askedSince).filter(({ frame }) => frame.url === url);
    const paired = asked.find(({ frame }) => answersFrame(frame.body ?? '', body ?? ''));
    const sign = signOf(received);
    if (asked.length === 0 && this.news.size < MOST_KEPT) this.news.add(sign);
    // Frames in a binary protocol cannot be told apart.
    const unpaired = body === undefined || !this.news.has(sign) ? asked : [];
    const answered = paired ? [paired] : unpaired;
    this.waiting = this.waiting.filter((sent) => !answered.includes(sent));
    return answered.length > 0;
  }

  /** A closed socket answers nothing. */
  noteClosed(url: string): void {
    this.waiting = this.waiting.filter(({ frame }) => frame.url !== url);
  }

  unansweredSince(moment: number): SentFrame[] {
    return this.waiting.filter(({ sentAt }) => sentAt >= moment);
  }
}
