import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { eventually } from './wbt.js';

/** A stand-in for Telegram's Bot API on loopback, with the limits that its documentation states. */

export const TOKEN = '7001234567:stand-in-token_0123456789abcdefghijk';
export const ANA = { id: 5_000_000_001, is_bot: false, first_name: 'Ana', username: 'ana' };

const BOT = { id: 7001234567, is_bot: true, first_name: 'Chores', username: 'chores_bot' };
const BURST = 5;

const refusal = (error_code, description, parameters) => ({ ok: false, error_code, description, parameters });

function check(isSo, description) {
  if (!isSo) throw refusal(400, `Bad Request: ${description}`);
}

function checkText(text, entities = [], most = 4096) {
  check(text.length <= most, 'message is too long');
  check(text.isWellFormed(), 'text must be encoded in UTF-8');
  check(entities.length <= 100, 'too many entities');
  for (const { offset, length } of entities)
    check(offset >= 0 && length > 0 && offset + length <= text.length, 'wrong entity');
}

function contentOf({ text, entities, reply_markup, parse_mode }) {
  check(text?.trim(), 'message text is empty');
  checkText(text, entities);
  const buttons = reply_markup?.inline_keyboard.flat() ?? [];
  check(buttons.length <= 100, 'reply markup is too long');
  for (const button of buttons)
    check(button.text && Buffer.byteLength(button.callback_data) <= 64, 'BUTTON_DATA_INVALID');
  return { text, entities, buttons, parse_mode };
}

function checkPhoto(jpeg) {
  let at = 2;
  while (at < jpeg.length && ![0xc0, 0xc2].includes(jpeg[at + 1])) at += 2 + jpeg.readUInt16BE(at + 2);
  const sides = [jpeg.readUInt16BE(at + 5), jpeg.readUInt16BE(at + 7)];
  const isFit = sides[0] + sides[1] <= 10_000 && Math.max(...sides) <= 20 * Math.min(...sides);
  check(isFit && jpeg.length <= 10 * 2 ** 20, 'PHOTO_INVALID_DIMENSIONS');
}

/** grammY writes its parts' headers in a way that Node's own reader refuses. */
function multipart(body, boundary) {
  const parts = body.toString('latin1').split(`--${boundary}`).slice(1, -1);
  const fields = Object.fromEntries(
    parts.map((part) => {
      const [head, rest] = part.split(/\r\n\r\n(.*)/s);
      const content = Buffer.from(rest.slice(0, -2), 'latin1');
      const name = /filename="?([^"\r]*)/.exec(Buffer.from(head, 'latin1').toString())?.[1];
      return [/ ?;\s?name="([^"]+)"/.exec(head)[1], name ? { name, content } : content.toString()];
    }),
  );
  const attached = (value) => (value?.startsWith('attach://') ? fields[value.slice(9)] : undefined);
  const { chat_id, caption, caption_entities = '[]', photo, document } = fields;
  return {
    chat_id: Number(chat_id),
    caption,
    entities: JSON.parse(caption_entities),
    file: attached(photo ?? document),
  };
}

export async function startBotApi() {
  const api = { sent: [], deleted: [], remarks: [], refused: [], failures: [], webhook: '', isDown: false, polls: 0 };
  const files = new Map();
  let updates = [];
  let lastId = 100;
  let poller;
  let allowance = { left: BURST, at: Date.now() };

  function post(chat_id, content) {
    const now = Date.now();
    allowance = { left: Math.min(BURST, allowance.left + (now - allowance.at) / 1000), at: now };
    if (allowance.left < 1) throw refusal(429, 'Too Many Requests: retry after 1', { retry_after: 1 });
    allowance.left -= 1;
    lastId += 1;
    api.sent.push({ message_id: lastId, chat_id, text: '', buttons: [], ...content });
    return { message_id: lastId };
  }

  const methods = {
    getMe: () => BOT,
    getWebhookInfo: () => ({ url: api.webhook }),
    setMyCommands: () => true,
    sendChatAction: () => true,
    async getUpdates({ offset = 0, timeout = 0 }, response) {
      poller?.(refusal(409, 'Conflict: terminated by other getUpdates request'));
      // While it forgets, it goes on giving what has been confirmed.
      if (!api.forgetsOffsets) updates = updates.filter(({ update_id }) => update_id >= offset);
      api.polls += 1;
      const fresh = () => updates.filter(({ update_id }) => update_id >= offset);
      if (fresh().length > 0) return fresh();
      await new Promise((resolve, reject) => {
        poller = (error) => (error ? reject(error) : resolve());
        response.on('close', resolve);
        setTimeout(resolve, timeout * 1000).unref();
      });
      return fresh();
    },
    sendMessage: (args) => post(args.chat_id, contentOf(args)),
    sendPhoto({ chat_id, caption = '', entities, file }) {
      checkText(caption, entities, 1024);
      checkPhoto(file.content);
      return post(chat_id, { text: caption, photo: file.content });
    },
    sendDocument({ chat_id, caption = '', file }) {
      checkText(caption, [], 1024);
      check(file.content.length > 0, 'file must be non-empty');
      if (file.content.length > 50 * 2 ** 20) throw refusal(413, 'Request Entity Too Large');
      return post(chat_id, { text: file.name, file: file.content });
    },
    editMessageText(args) {
      const message = api.sent.find(
        ({ message_id, chat_id }) => message_id === args.message_id && chat_id === args.chat_id,
      );
      check(message, 'message to edit not found');
      Object.assign(message, contentOf(args));
      return true;
    },
    deleteMessage: ({ message_id }) => api.deleted.push(message_id) > 0,
    answerCallbackQuery({ callback_query_id, text = '' }) {
      check(text.length <= 200, 'MESSAGE_TOO_LONG');
      return api.remarks.push([callback_query_id, text]) > 0;
    },
    getFile({ file_id }) {
      check(files.get(file_id).length <= 20 * 2 ** 20, 'file is too big');
      return { file_id, file_path: file_id };
    },
  };

  async function answer(request, response, method) {
    const body = await buffer(request);
    const boundary = /boundary=(.+)/.exec(request.headers['content-type'] ?? '')?.[1];
    try {
      if (!request.url.includes(`/bot${TOKEN}/`)) throw refusal(401, 'Unauthorized');
      const failure = api.failures.findIndex(([name]) => name === method);
      if (failure >= 0) throw refusal(...api.failures.splice(failure, 1)[0].slice(1));
      return {
        ok: true,
        result: await methods[method](
          boundary ? multipart(body, boundary) : JSON.parse(body.toString() || '{}'),
          response,
        ),
      };
    } catch (error) {
      if (error.ok !== false) throw error;
      if ([400, 413].includes(error.error_code)) api.refused.push([method, error.description]);
      return error;
    }
  }

  const server = createServer(async (request, response) => {
    if (api.isDown) return request.socket.destroy();
    const last = request.url.split('/').at(-1);
    if (request.url.startsWith(`/file/bot${TOKEN}/`)) return response.end(files.get(last));
    const reply = await answer(request, response, last);
    response.writeHead(reply.error_code ?? 200, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return Object.assign(api, {
    url: `http://127.0.0.1:${server.address().port}`,
    /** `build` is given a new id, and that is returned. */
    push(build) {
      lastId += 1;
      updates.push({ update_id: lastId, ...build(lastId) });
      poller?.();
      return lastId;
    },
    keep(content) {
      files.set(`file${files.size}`, content);
      return `file${files.size - 1}`;
    },
    /** Until the bot has confirmed all that it was sent. */
    drained: () => eventually(() => updates.length === 0),
    setDown(isDown) {
      api.isDown = isDown;
      if (isDown) server.closeAllConnections();
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  });
}

/** A person's side of a chat with the bot. */
export class Phone {
  seen = new Set();

  constructor(api, from = ANA, chat = { id: from.id, type: 'private' }) {
    Object.assign(this, { api, from, chat });
  }

  get messages() {
    return this.api.sent.filter(({ chat_id }) => chat_id === this.chat.id);
  }

  send(content, replyTo) {
    const reply_to_message = replyTo && { message_id: replyTo.message_id, from: BOT, text: replyTo.text };
    const rest = { from: this.from, chat: this.chat, date: Math.floor(Date.now() / 1000), reply_to_message };
    return this.api.push((message_id) => ({ message: { message_id, ...rest, ...content } }));
  }

  say(text, replyTo) {
    return this.send({ text }, replyTo);
  }

  /** Presses a button as it once was, and gives the id of the press. */
  tap(message, button) {
    const callback = {
      from: this.from,
      data: button.callback_data,
      message: { message_id: message.message_id, chat: this.chat },
    };
    return String(this.api.push((id) => ({ callback_query: { id: String(id), ...callback } })));
  }

  async remarkOn(press) {
    return (await eventually(() => this.api.remarks.find(([id]) => id === press)))[1];
  }

  press(message, label) {
    const button = message.buttons.find(({ text }) => (label.test ? label.test(text) : text === label));
    if (!button) throw new Error(`No button ${label} among ${message.buttons.map(({ text }) => text).join(' | ')}`);
    return this.remarkOn(this.tap(message, button));
  }

  /** The first message that matches and has not been taken yet. */
  async next(pattern) {
    const find = () => this.messages.find((message) => !this.seen.has(message) && pattern.test(message.text));
    const message = await eventually(find).catch(() => {
      throw new Error(
        `No message ${pattern} after:\n${this.messages
          .slice(-4)
          .map(({ text }) => text)
          .join('\n---\n')}`,
      );
    });
    this.seen.add(message);
    return message;
  }

  async choose(pattern, label) {
    const message = await this.next(pattern);
    await this.press(message, label);
    return message;
  }

  async type(pattern, text) {
    await this.next(pattern);
    return this.say(text);
  }

  skipAll() {
    for (const message of this.messages) this.seen.add(message);
  }
}

export async function pair(wbt, api) {
  await wbt.operate('telegram_token', { token: TOKEN });
  const { code } = await wbt.operate('telegram_pair');
  const phone = new Phone(api);
  phone.say(`/start ${code}`);
  await phone.next(/Paired/);
  return phone;
}
