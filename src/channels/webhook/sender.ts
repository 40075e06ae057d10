import { createHmac } from 'node:crypto';
import { SECRET_PREFIX } from '../../access/webhook.js';
import { explain, systemCode } from '../../base/errors.js';
import { restartOn } from '../../base/retry.js';
import type { Secret } from '../../base/secret.js';
import type { Services } from '../../operations/operation.js';
import { deliverNotices } from '../../runs/notice-delivery.js';
import { resultOf, withoutReceipts } from '../../runs/result.js';
import { isQuietSuccess, newsOf } from '../../runs/schedules/notices.js';
import { deleteNotices, type Notice, unsentNotices } from '../../store/notices.js';
import { requestById } from '../../store/requests.js';

/** Posts notices in their order, signed as the Standard Webhooks specification says, until each is taken. */

const REPLY_MS = 15_000;
const AT_A_TIME = 50;

/** Undefined for what is no news, or no longer is. A run's data is left to `wbt_run_status`, which pages it. */
async function eventOf(services: Services, { kind, subject_id, created_at }: Notice): Promise<object | undefined> {
  const timestamp = created_at.toISOString();
  if (kind === 'firing' || kind === 'schedule') {
    const news = await newsOf(services.db, { kind, subject_id });
    if (!news) return undefined;
    const { type, schedule, message, firing } = news;
    const when = firing && { ...firing, changes: undefined };
    const data = { schedule_id: schedule.id, wbt: schedule.wbt, message, firing: when, changes: firing?.changes };
    return { type: `schedule.${type}`, timestamp, data };
  }
  if (kind === 'run') {
    const run = await services.dispatcher.get(subject_id);
    if (await isQuietSuccess(services.db, run)) return undefined;
    const { data: _data, preview: _preview, edited: _edited, ...result } = withoutReceipts(resultOf(run));
    return { type: 'run.finished', timestamp, data: { ...result, client: run.client } };
  }
  const request = await requestById(services.db, subject_id);
  if (request?.status !== 'pending') return undefined;
  await services.forms.refresh();
  return { type: 'request.created', timestamp, data: services.requests.viewOf(request) };
}

function signed(secret: Secret, id: string, body: string): Record<string, string> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const key = Buffer.from(secret.reveal().slice(SECRET_PREFIX.length), 'base64');
  const signature = createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64');
  return { 'webhook-id': id, 'webhook-timestamp': timestamp, 'webhook-signature': `v1,${signature}` };
}

async function post(services: Services, url: string, notice: Notice, signal: AbortSignal): Promise<void> {
  const event = await eventOf(services, notice);
  if (!event) return;
  const body = JSON.stringify(event);
  const signature = signed(await services.webhook.secretFor(url), `${notice.subject_id}_${notice.id}`, body);
  const abort = new AbortController();
  const giveUp = (): void => abort.abort(new Error('It did not answer in time.'));
  const timer = setTimeout(giveUp, REPLY_MS);
  signal.addEventListener('abort', giveUp);
  try {
    const headers = { 'content-type': 'application/json', ...signature };
    const response = await fetch(url, { method: 'POST', headers, body, redirect: 'manual', signal: abort.signal });
    await response.body?.cancel();
    if (!response.ok) throw new Error(`It answered with HTTP ${response.status}.`);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', giveUp);
  }
}

/** Starts delivering notices to the webhook. Returns the function that stops it. */
export function sendWebhooks(services: Services): () => Promise<unknown> {
  const { db, webhook, dispatcher, log } = services;
  function noteFailure(error: unknown): void {
    const code = error instanceof Error ? systemCode(error.cause) : undefined;
    const problem = code ? `It could not be reached (${code}).` : explain(error);
    if (problem !== webhook.problem) log.warn({ error: problem }, 'The webhook failed, and will be tried again.');
    webhook.problem = problem;
  }
  return restartOn(webhook.reset, async (signal) => {
    const url = await webhook.url();
    if (url === undefined) return;
    const deliver = async (): Promise<boolean> => {
      const notices = await unsentNotices(db, 'webhook', AT_A_TIME);
      for (const notice of notices) {
        signal.throwIfAborted();
        await post(services, url, notice, signal);
        await deleteNotices(db, [notice.id]);
        webhook.problem = undefined;
      }
      return notices.length === AT_A_TIME;
    };
    await deliverNotices(dispatcher, signal, deliver, noteFailure);
  });
}
