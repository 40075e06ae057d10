import { WbtError } from '../../base/errors.js';
import type { BotContext } from './bot-context.js';

/** Codes, sealed texts and passwords. None stays in the chat, and a password in clear goes nowhere. */

export function isSealed(text: string): boolean {
  return /wbtsealed1/i.test(text);
}

export function looksLikeCode(text: string): boolean {
  return /^[\p{L}\p{N} -]{3,16}$/u.test(text) && /\d{2}|^\S*\d\S*$/.test(text) && !/\p{Ll}{3,} /u.test(text);
}

export async function refusePassword({ chat }: BotContext, messageId: number): Promise<void> {
  const isGone = await chat.delete(messageId);
  await chat.say({
    title: isGone ? 'I have deleted that message' : 'Please delete that message',
    foot: 'It may have been a password, and this chat is not end-to-end encrypted. Nothing of it was stored. If it was one, think of changing it. I take a password only as the sealed text from its form, or in the console. To talk to the assistant while a sign-in waits, use /ask.',
  });
}

export async function passOnCode(bot: BotContext, request_id: string, code: string, messageId: number): Promise<void> {
  await bot.chat.delete(messageId);
  await bot.call('wbt_answer', { request_id, code });
}

/** A sealed text opens for one request alone, so each can be tried. */
export async function passOnSealed(bot: BotContext, sealed: string, messageId: number): Promise<void> {
  await bot.chat.delete(messageId);
  let refusal: unknown = new WbtError('not_found', 'No sign-in waits for a password. Nothing was stored.');
  for (const { id: request_id, kind } of await bot.services.requests.pending()) {
    if (kind !== 'secret') continue;
    const [answer] = await Promise.allSettled([bot.call('wbt_answer', { request_id, sealed })]);
    if (answer.status === 'fulfilled') return void (await bot.chat.say({ body: answer.value.message }));
    refusal = answer.reason;
  }
  throw refusal;
}
