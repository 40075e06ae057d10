import type { InlineKeyboardMarkup, MessageEntity } from 'grammy/types';
import { harmless, squeeze } from '../../base/text.js';

/** A message as Telegram takes it. No markup is ever parsed, so nothing in a text can become any. */

export type Button = [label: string, data: string];

/** `title` and `foot` are WBT's own words. All that a page or an agent wrote belongs in `body`. */
export interface Message {
  title?: string;
  body?: string;
  foot?: string;
  buttons?: Button[];
}

export interface Rendered {
  text: string;
  entities: MessageEntity[];
  reply_markup: InlineKeyboardMarkup;
  /** The body did not fit. */
  isCut: boolean;
}

const MESSAGE_CHARACTERS = 4096;
export const CAPTION_CHARACTERS = 1024;
const MOST_ENTITIES = 99;
const CUT = '\n… (the whole is in the file)';
/** What Telegram would make tappable by itself: commands, mentions and addresses. As code it stays text. */
const LIVE = /(?<![^\s\p{P}\p{S}])[/@]\w+|(?<![^\s"“(])[^\s"“(]*(?::\/\/|\.\p{L}{2})[^\s"”]*/gu;

/** Never in the middle of a pair of surrogates, which Telegram refuses. */
function cut(text: string, length: number): string {
  return text.slice(0, Math.max(0, length)).replace(/\p{Surrogate}/gu, '');
}

function inert(body: string, start: number): MessageEntity[] {
  const spans = [...body.matchAll(LIVE)].map(({ index, 0: { length } }) => ({ offset: start + index, length }));
  if (spans.length > MOST_ENTITIES) return [{ type: 'pre', offset: start, length: body.length }];
  return spans.map((span) => ({ type: 'code', ...span }));
}

/** Short labels share a row. */
function keyboardOf(buttons: readonly Button[]): InlineKeyboardMarkup {
  const rows: { text: string; callback_data: string }[][] = [];
  for (const [label, callback_data] of buttons) {
    const button = { text: cut(squeeze(harmless(label)), 60) || '…', callback_data };
    const row = [...(rows.at(-1) ?? []), button];
    const widest = Math.max(...row.map(({ text }) => text.length));
    if (row.length > 1 && row.length <= 3 && widest * row.length <= 36) rows.splice(-1, 1, row);
    else rows.push([button]);
  }
  return { inline_keyboard: rows };
}

export function render(
  { title = '', body = '', foot = '', buttons = [] }: Message,
  most = MESSAGE_CHARACTERS,
): Rendered {
  const whole = harmless(body).trim();
  const ending = cut(harmless(foot), most / 2);
  const room = most - title.length - ending.length - 3;
  const isCut = whole.length > room;
  const shown = isCut ? cut(whole, room - CUT.length) + CUT : cut(whole, room);
  const top = [title, shown].filter(Boolean).join('\n');
  const bold: MessageEntity[] = title ? [{ type: 'bold', offset: 0, length: title.length }] : [];
  return {
    text: [top, ending].filter(Boolean).join('\n\n'),
    entities: [...bold, ...inert(shown, top.length - shown.length)],
    reply_markup: keyboardOf(buttons),
    isCut,
  };
}

export function lines(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n');
}
