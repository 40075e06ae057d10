import type { Message, Update } from 'grammy/types';
import { WbtError } from '../../base/errors.js';
import { namesSecret } from '../../base/secret.js';
import { shownRequests } from '../../store/notices.js';
import { type OwnerRequest, requestById } from '../../store/requests.js';
import { askAssistant } from './assistant.js';
import type { BotContext } from './bot-context.js';
import { press } from './buttons.js';
import { COMMANDS, help } from './commands.js';
import type { Heard } from './dialogue.js';
import { idAtFootOf } from './requests.js';
import { isSealed, looksLikeCode, passOnCode, passOnSealed, refusePassword } from './secrets.js';

/** Who is heard, and what their message is meant for. Everyone else gets no answer at all. */

const STALE_SECONDS = 5 * 60;

function fileOf({ document, photo }: Message): Heard['file'] {
  if (document) return { id: document.file_id, name: document.file_name ?? 'file' };
  const largest = photo?.at(-1);
  return largest && { id: largest.file_id, name: 'photo.jpg' };
}

/** The text of the bot's own message that this one replies to. */
function repliedTo({ reply_to_message }: Message): string {
  return (reply_to_message?.from?.is_bot && reply_to_message.text) || '';
}

/** The requests that a text could be meant for. One for a password counts, unless a question has come since. */
async function requestsFor({ services, dialogue }: BotContext, message: Message): Promise<OwnerRequest[]> {
  const { db, requests } = services;
  const id = idAtFootOf(repliedTo(message), 'req');
  if (id) return [(await requestById(db, id)) ?? []].flat();
  const askedIn = await dialogue?.askedIn;
  const replyTo = message.reply_to_message?.message_id;
  if (idAtFootOf(repliedTo(message), 'prb') || (askedIn !== undefined && askedIn === replyTo)) return [];
  const shown = await shownRequests(db, 'waiting');
  const isOlder = ({ id }: OwnerRequest): boolean =>
    askedIn !== undefined &&
    !shown.some(({ notices }) => notices.subject_id === id && (notices.message_id ?? 0) > askedIn);
  return (await requests.pending()).filter((request) =>
    request.kind === 'code'
      ? looksLikeCode(message.text ?? '')
      : request.kind === 'secret' && (replyTo !== undefined || !isOlder(request)),
  );
}

/** A code is typed into a site, so there must be no doubt that it is one, and whose. */
async function answerRequest(bot: BotContext, requests: OwnerRequest[], message: Message): Promise<void> {
  const { message_id, text = '' } = message;
  const [request, other] = requests;
  if (requests.some(({ kind }) => kind === 'secret')) return refusePassword(bot, message_id);
  const isAddressed = idAtFootOf(repliedTo(message), 'req') !== undefined;
  if (other || (!isAddressed && (await bot.dialogue?.askedIn) !== undefined))
    throw new WbtError('conflict', 'That could be a code or another answer.', 'Reply to the message that it is for.');
  if (request?.kind === 'code') return passOnCode(bot, request.id, text, message_id);
  throw new WbtError('invalid_arguments', 'That request is answered with its buttons.');
}

/** Telegram keeps messages while the laptop sleeps, and by now the owner may have done the chore by hand. */
function requireFresh({ date }: Message): void {
  if (Date.now() / 1000 - date < STALE_SECONDS) return;
  throw new WbtError(
    'conflict',
    'Your message has reached me only now, so I did nothing.',
    'Send it again if you still want it.',
  );
}

async function hearMessage(bot: BotContext, message: Message): Promise<void> {
  const { message_id, text = '', caption = '', date, reply_to_message } = message;
  if (isSealed(text)) return passOnSealed(bot, text, message_id);
  if (namesSecret(text + caption)) return refusePassword(bot, message_id);
  const [, name, words = ''] = /^\/(\w+)(?:@\w+)?(?:\s+(.*))?$/s.exec(text) ?? [];
  const command = COMMANDS.find((known) => known.command === name?.toLowerCase());
  if (command?.command === 'ask') requireFresh(message);
  if (command) return command.run(bot, words.trim());
  const requests = text ? await requestsFor(bot, message) : [];
  if (requests.length > 0) return answerRequest(bot, requests, message);
  const problemId = idAtFootOf(repliedTo(message), 'prb');
  if (bot.dialogue && !problemId)
    return bot.dialogue.hear({ text, file: fileOf(message), after: reply_to_message?.message_id ?? message_id });
  if (date < Math.floor(bot.brokenOffAt)) return undefined;
  if (name || !text) return help(bot);
  requireFresh(message);
  return askAssistant(bot, text, problemId);
}

async function pair(bot: BotContext, person: number, text: string): Promise<boolean> {
  const { services, chat } = bot;
  if (!(await services.telegram.pair(person, text))) return false;
  bot.dialogue?.end();
  chat.person = person;
  bot.inBackground(() => help(bot, 'Paired. I hear you, and nobody else.'));
  services.requests.changed.emit();
  return true;
}

/** A person is known by their numeric id alone: a user name can be taken by someone else. */
export async function hear(bot: BotContext, { message, callback_query: pressed }: Update): Promise<void> {
  const from = (message ?? pressed)?.from;
  const chat = (message ?? pressed?.message)?.chat;
  if (!from || from.is_bot || chat?.type !== 'private' || chat.id !== from.id) return;
  if (message?.text && (await pair(bot, from.id, message.text))) return;
  if (from.id !== bot.chat.person) return;
  bot.inBackground(async () => (message ? hearMessage(bot, message) : pressed && press(bot, pressed)));
}
