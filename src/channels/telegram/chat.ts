import { InputFile } from 'grammy';
import PQueue from 'p-queue';
import { WbtError } from '../../base/errors.js';
import { type BotApi, isOutage, isRefusal } from './api.js';
import { CAPTION_CHARACTERS, type Message, render } from './message.js';

export const MOST_FILE_BYTES = 50_000_000;

const TYPING_MS = 4000;
const UPLOAD_TRIES = 3;
const NO_PREVIEW = { link_preview_options: { is_disabled: true } };

/** A message may be gone, or too old to change. */
function unlessRefused(error: unknown): false {
  if (isRefusal(error)) return false;
  throw error;
}

/** The private chat with the owner. */
export class Chat {
  /** Telegram takes about one message a second, and allows short bursts. */
  private readonly sending = new PQueue({ intervalCap: 3, interval: 3000, strict: true });

  constructor(
    readonly api: BotApi,
    public person: number | undefined,
  ) {}

  /** Gives the message's id. A body that is too long comes first as a file. */
  async say(message: Message): Promise<number> {
    const { text, isCut, ...rest } = render(message);
    if (isCut) await this.file(Buffer.from(message.body ?? ''), 'message.txt');
    const sent = await this.inTurn((id) => this.api.patient.sendMessage(id, text, { ...rest, ...NO_PREVIEW }));
    return sent.message_id;
  }

  /** A JPEG in base64. One whose size or shape Telegram refuses as a photo goes as a file. */
  async picture(image: string | undefined, message?: Message): Promise<void> {
    const { text: caption, entities: caption_entities, isCut } = render(message ?? {}, CAPTION_CHARACTERS);
    const content = Buffer.from(image ?? '', 'base64');
    const words = isCut ? {} : { caption, caption_entities };
    const send = (id: number): Promise<unknown> =>
      this.api.patient.sendPhoto(id, new InputFile(content, 'page.jpg'), words);
    const isSent = image !== undefined && (await this.upload(send));
    if (image && !isSent) await this.file(content, 'page.jpg');
    if (message && (isCut || !isSent)) await this.say(message);
  }

  /** From its content, or its path. */
  async file(source: Buffer | string, name: string, caption?: string): Promise<void> {
    const send = (id: number): Promise<unknown> =>
      this.api.patient.sendDocument(id, new InputFile(source, name), { caption });
    if (!(await this.upload(send))) await this.say({ title: 'Telegram did not take a file', body: name });
  }

  async change(messageId: number, message: Message): Promise<void> {
    const { text, isCut: _isCut, ...rest } = render(message);
    await this.api.patient.editMessageText(this.id, messageId, text, { ...rest, ...NO_PREVIEW }).catch(unlessRefused);
  }

  /** Shows "typing…", which Telegram drops after five seconds, for as long as the work takes. */
  async whileTyping<T>(work: Promise<T>): Promise<T> {
    let isShowing = false;
    const show = async (): Promise<void> => {
      if (isShowing) return;
      isShowing = true;
      await Promise.allSettled([this.api.patient.sendChatAction(this.id, 'typing')]);
      isShowing = false;
    };
    const timer = setInterval(show, TYPING_MS);
    void show();
    return work.finally(() => clearInterval(timer));
  }

  /** Whether it is gone. */
  delete(messageId: number): Promise<boolean> {
    return this.api.patient.deleteMessage(this.id, messageId).catch(unlessRefused);
  }

  /** Ends a pressed button's waiting, with a short remark. */
  async acknowledge(pressId: string, remark?: string): Promise<void> {
    await this.api.patient.answerCallbackQuery(pressId, { text: remark?.slice(0, 200) }).catch(unlessRefused);
  }

  private get id(): number {
    if (this.person === undefined) throw new WbtError('conflict', 'Nobody is paired.');
    return this.person;
  }

  /** Whether Telegram took it. Only a try that fails while Telegram can be reached counts against it. */
  private async upload(send: (chatId: number) => Promise<unknown>): Promise<boolean> {
    for (let tries = 0; tries < UPLOAD_TRIES; tries += 1) {
      try {
        await this.inTurn(send);
        return true;
      } catch (error) {
        if (!isOutage(error)) return unlessRefused(error);
        await this.api.patient.getMe();
      }
    }
    return false;
  }

  private inTurn<T>(send: (chatId: number) => Promise<T>): Promise<T> {
    const { id } = this;
    return this.sending.add(() => send(id));
  }
}
