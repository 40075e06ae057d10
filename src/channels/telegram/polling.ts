import type { Update } from 'grammy/types';
import { repeatForever } from '../../base/retry.js';
import type { Db } from '../../store/database.js';
import { readMeta, writeMeta } from '../../store/meta.js';
import type { BotApi } from './api.js';

interface Listener {
  hear(update: Update): Promise<void>;
  onSuccess(): void;
  onFailure(error: unknown): void;
}

const RECORD = 'telegram_updates';
/** Telegram gives at most this many at a time, and all of them again until the next poll confirms them. */
const MOST_UNCONFIRMED = 100;

/**
 * Hears each update at most once: its id is on disk before it is heard. No offset is kept across a quiet spell,
 * since after a week of silence Telegram begins at a random id.
 */
export async function poll(api: BotApi, db: Db, { hear, onSuccess, onFailure }: Listener): Promise<never> {
  let heard = (await readMeta<{ heard: number[] }>(db, RECORD))?.heard ?? [];
  let offset: number | undefined;
  async function round(): Promise<void> {
    const updates = await api.updates(offset);
    onSuccess();
    offset = undefined;
    for (const update of updates) {
      api.signal.throwIfAborted();
      offset = update.update_id + 1;
      if (heard.includes(update.update_id)) continue;
      heard = [...heard, update.update_id].slice(-MOST_UNCONFIRMED);
      await writeMeta(db, RECORD, { heard });
      await hear(update);
    }
  }
  return repeatForever(api.signal, round, onFailure);
}
