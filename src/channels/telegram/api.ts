import { Api, GrammyError, HttpError, type Transformer } from 'grammy';
import type { Update } from 'grammy/types';
import { NEEDS_OWN_TOKEN } from '../../access/telegram-pairing.js';
import { Deadline } from '../../base/deadline.js';
import { explain, WbtError } from '../../base/errors.js';
import { backOff } from '../../base/retry.js';
import type { Secret } from '../../base/secret.js';

/** grammY's errors are safe to show by their message alone. The error inside an `HttpError` holds the token. */

const POLL_SECONDS = 30;
const FILE_MS = 120_000;

/** grammY types its signals by a shim, and takes Node's own all the same. */
type Signal = Parameters<Api['getMe']>[0];

export function isConflict(error: unknown): boolean {
  return error instanceof GrammyError && error.error_code === 409;
}

/** Telegram will never take this call, however often it is made. */
export function isRefusal(error: unknown): boolean {
  return error instanceof GrammyError && [400, 413].includes(error.error_code);
}

export function problemOf(error: unknown): string {
  if (isConflict(error)) return `Another program uses this bot's token, and takes messages away. ${NEEDS_OWN_TOKEN}`;
  if (error instanceof GrammyError && [401, 404].includes(error.error_code))
    return 'Telegram no longer knows the token. Give the new one with "wbt telegram token".';
  return isOutage(error) ? 'Telegram cannot be reached. WBT keeps trying.' : explain(error);
}

/** These are their caller's to repeat: a poll at its own pace, and an upload not for ever, as it may be what is too slow. */
const TRIED_ONCE = ['getUpdates', 'sendPhoto', 'sendDocument'];

export function isOutage(error: unknown): boolean {
  return error instanceof HttpError || (error instanceof GrammyError && error.error_code >= 500);
}

/** Waits as long as a 429 asks, and until an outage is over. */
function patience(signal: AbortSignal): Transformer {
  return async (call, method, payload) => {
    const mayRetry = !TRIED_ONCE.includes(method);
    for (let failures = 1; ; failures += 1) {
      const reply = await call(method, payload, signal as Signal).catch((error) =>
        mayRetry && isOutage(error) ? undefined : Promise.reject(error),
      );
      const seconds = reply?.ok === false ? reply.parameters?.retry_after : undefined;
      if (seconds !== undefined) await new Deadline(seconds * 1000, signal).elapse();
      else if (reply && (reply.ok || reply.error_code < 500 || !mayRetry)) return reply;
      else await backOff(failures, signal);
    }
  };
}

export class BotApi {
  readonly patient: Api;
  /** Polling gives up sooner than other calls, since a poll hangs for good when the laptop has slept. */
  private readonly polling: Api;

  constructor(
    private readonly token: Secret,
    private readonly apiRoot: string,
    readonly signal: AbortSignal,
  ) {
    const apiWith = (timeoutSeconds: number): Api => {
      const api = new Api(token.reveal(), { apiRoot, timeoutSeconds });
      api.config.use(patience(signal));
      return api;
    };
    this.patient = apiWith(180);
    this.polling = apiWith(POLL_SECONDS + 15);
  }

  updates(offset: number | undefined): Promise<Update[]> {
    return this.polling.getUpdates({ offset, timeout: POLL_SECONDS, allowed_updates: ['message', 'callback_query'] });
  }

  async download(fileId: string): Promise<Buffer> {
    try {
      const { file_path } = await this.patient.getFile(fileId);
      const url = `${this.apiRoot}/file/bot${this.token.reveal()}/${file_path}`;
      const response = await fetch(url, { signal: AbortSignal.timeout(FILE_MS) });
      if (response.ok) return Buffer.from(await response.arrayBuffer());
    } catch (error) {
      if (isRefusal(error))
        throw new WbtError('too_large', 'Telegram gives a bot no file over 20 MB.', 'Use the console for it.');
    }
    throw new WbtError('site_unavailable', 'The file could not be fetched from Telegram.', 'Send it again.');
  }
}
