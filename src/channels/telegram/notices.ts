import { ASSISTANT_CLIENT, OWNER, SCHEDULE } from '../../access/caller.js';
import { explain } from '../../base/errors.js';
import { isFailure, type RunResult, resultOf } from '../../runs/result.js';
import { newsOf } from '../../runs/schedules/notices.js';
import type { Db } from '../../store/database.js';
import { deleteNotices, type Notice, noteShown, shownRequests, unsentNotices } from '../../store/notices.js';
import { latestOnTopic, requestById } from '../../store/requests.js';
import type { Run } from '../../store/runs.js';
import { isRefusal } from './api.js';
import type { BotContext } from './bot-context.js';
import { lines } from './message.js';
import { requestMessage, sendRequest } from './requests.js';
import { CHAT_KEY, isInDoubt, resultMessage, runInWords, sendResult } from './results.js';
import { sendScheduleNews } from './schedules.js';

/** Brings the chat up to date. A notice goes only once Telegram has taken its message. */

const RUNS_AT_A_TIME = 20;

function isFromChat({ client, idempotency_key }: Run): boolean {
  return client === OWNER.name && idempotency_key?.startsWith(`${CHAT_KEY}_`) === true;
}

/** How a run ended that the owner approved, and what went wrong where they were not looking. */
async function isNews(db: Db, { id, client, status, dry_run, revision }: Run): Promise<boolean> {
  if (dry_run || client === OWNER.name || ['invalid_input', 'denied', 'cancelled'].includes(status)) return false;
  if (isFailure(status) && revision !== null && client !== ASSISTANT_CLIENT) return true;
  return (await latestOnTopic(db, id))?.status === 'approved';
}

/** A notice that Telegram will never take must not hold up the others. */
async function deliver({ services }: BotContext, notices: Notice[], send: () => Promise<unknown>): Promise<void> {
  await send().catch((error) => {
    if (!isRefusal(error)) throw error;
    services.log.error({ error: explain(error) }, 'Telegram refused a message.');
  });
  await deleteNotices(
    services.db,
    notices.map(({ id }) => id),
  );
}

async function announceRequest(bot: BotContext, notice: Notice): Promise<void> {
  const { db, log } = bot.services;
  const request = await requestById(db, notice.subject_id);
  if (request?.status !== 'pending') return deleteNotices(db, [notice.id]);
  const messageId = await sendRequest(bot, request).catch((error) => {
    if (!isRefusal(error)) throw error;
    log.error({ error: explain(error) }, 'Telegram refused the message of a request.');
    return bot.chat.say({
      title: 'A request waits that I cannot show',
      foot: `At the desktop: wbt open ${request.id}`,
    });
  });
  await noteShown(db, notice.id, messageId);
}

/** Only a run from the chat brings its data: the chat is no place for what another client has read. */
export async function announceRuns(bot: BotContext): Promise<boolean> {
  const { chat, services } = bot;
  const notices = await unsentNotices(services.db, 'telegram', RUNS_AT_A_TIME, 'run');
  if (notices.length === 0) return false;
  const others: Notice[] = [];
  const news: RunResult[] = [];
  for (const notice of notices) {
    const run = await services.dispatcher.get(notice.subject_id);
    const brief = { ...resultOf(run), data: undefined };
    if (isFromChat(run)) await deliver(bot, [notice], () => sendResult(bot, resultOf(run)));
    else if (run.client === SCHEDULE.name) others.push(notice);
    else if (isInDoubt(run)) await deliver(bot, [notice], () => chat.say(resultMessage(brief)));
    else {
      others.push(notice);
      if (await isNews(services.db, run)) news.push(brief);
    }
  }
  const [first, second] = news;
  const several = {
    title: `${news.length} runs have ended`,
    body: lines(...news.map((run) => `• ${runInWords(run)}`)),
  };
  await deliver(bot, others, async () => first && chat.say(second ? several : resultMessage(first)));
  return true;
}

/** The end of a schedule's run is told here, if it is news, and not among the other runs. */
export async function announceSchedules(bot: BotContext): Promise<boolean> {
  const { db } = bot.services;
  const [notice] = await unsentNotices(db, 'telegram', 1, 'firing', 'schedule');
  if (!notice) return false;
  const news = await newsOf(db, notice);
  await deliver(bot, [notice], async () => news && sendScheduleNews(bot, news));
  return true;
}

/** Says whether more may be left. */
export async function announceRequests(bot: BotContext): Promise<boolean> {
  const { chat, services } = bot;
  for (const { notices: notice, requests: request } of await shownRequests(services.db, 'closed'))
    await deliver(bot, [notice], async () =>
      chat.change(notice.message_id ?? 0, await requestMessage(services, request)),
    );
  const [notice] = await unsentNotices(services.db, 'telegram', 1, 'request');
  if (notice) await announceRequest(bot, notice);
  return notice !== undefined;
}
