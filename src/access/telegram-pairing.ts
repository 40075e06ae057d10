import { randomBytes } from 'node:crypto';
import { ChangeSignal } from '../base/change-signal.js';
import { WbtError } from '../base/errors.js';
import type { Secret } from '../base/secret.js';
import type { Settings } from '../base/settings.js';
import { sha256 } from '../base/sha256.js';
import type { Db } from '../store/database.js';
import { readMeta, writeMeta } from '../store/meta.js';
import { addressOf, setRecipient } from '../store/notices.js';
import { safeOriginOf, type Vault } from '../vault/vault.js';

export interface TelegramStatus {
  /** The bot's user name, once its token is stored. */
  bot?: string;
  /** The numeric id of the one person who is heard. */
  paired_with?: number;
  /** A code has been made, and has neither been used nor run out. */
  is_pairing: boolean;
  problem?: string;
}

interface Bot {
  id?: number;
  name?: string;
}

const RECORD = 'telegram_bot';
const CODE_MS = 10 * 60 * 1000;

export const NEEDS_OWN_TOKEN = 'WBT needs a bot of its own: @BotFather makes one with /newbot.';

/** The owner's bot, and the one person whom it hears. */
export class TelegramPairing {
  /** The bot is to start anew. */
  readonly reset = new ChangeSignal();
  readonly changed = new ChangeSignal();
  /** Why the bot cannot hear Telegram just now. */
  problem?: string;
  private code?: { hash: string; endsAt: number };

  constructor(
    private readonly db: Db,
    private readonly vault: Vault,
    private readonly settings: () => Settings,
  ) {}

  get apiRoot(): string {
    return this.settings().telegram_api || 'https://api.telegram.org';
  }

  async status(): Promise<TelegramStatus> {
    const is_pairing = (this.code?.endsAt ?? 0) > Date.now();
    return { bot: (await this.bot()).name, paired_with: await this.person(), is_pairing, problem: this.problem };
  }

  async token(): Promise<Secret> {
    const origin = safeOriginOf(this.apiRoot);
    const token = await this.vault.releaseOwn('telegram_token', origin);
    if (token) return token;
    throw new WbtError('conflict', `No token is stored for ${origin}.`, 'Give it with "wbt telegram token".');
  }

  async person(): Promise<number | undefined> {
    const address = await addressOf(this.db, 'telegram');
    return address === undefined ? undefined : Number(address);
  }

  /** A new token of the same bot keeps the pairing. */
  async connect(token: Secret): Promise<void> {
    const origin = safeOriginOf(this.apiRoot);
    const bot = await this.identify(token);
    await this.vault.storeOwn('telegram_token', origin, token);
    await this.replaceBot(bot);
  }

  async remove(): Promise<void> {
    await this.vault.forgetOwn('telegram_token');
    await this.replaceBot({});
  }

  /** The person who is paired stays so until the code is used. */
  async invite(): Promise<{ code: string; url: string; expires_at: string }> {
    const { name } = await this.bot();
    if (!name) throw new WbtError('conflict', 'There is no bot yet.', 'Run "wbt telegram".');
    const code = randomBytes(8).toString('hex');
    this.code = { hash: sha256(code), endsAt: Date.now() + CODE_MS };
    return { code, url: `https://t.me/${name}?start=${code}`, expires_at: new Date(this.code.endsAt).toISOString() };
  }

  /** Spends the code, if the text is it. */
  async pair(person: number, text: string): Promise<boolean> {
    const { code } = this;
    const given = text
      .replace(/^\/start\b/, '')
      .trim()
      .toLowerCase();
    if (!code || code.endsAt <= Date.now() || sha256(given) !== code.hash) return false;
    if (person !== (await this.person())) await setRecipient(this.db, 'telegram', String(person));
    this.code = undefined;
    this.changed.emit();
    return true;
  }

  private async bot(): Promise<Bot> {
    return (await readMeta<Bot>(this.db, RECORD)) ?? {};
  }

  private async replaceBot(bot: Bot): Promise<void> {
    if ((await this.bot()).id !== bot.id) await setRecipient(this.db, 'telegram', undefined);
    await writeMeta(this.db, RECORD, bot);
    this.code = undefined;
    this.problem = undefined;
    this.reset.emit();
    this.changed.emit();
  }

  /** A failed request's own message holds the token, so it is never passed on. */
  private async identify(token: Secret): Promise<Bot> {
    const { Api, GrammyError } = await import('grammy');
    const api = new Api(token.reveal(), { apiRoot: this.apiRoot, timeoutSeconds: 20 });
    const [me, webhook] = await Promise.all([api.getMe(), api.getWebhookInfo()]).catch((error) => {
      if (error instanceof GrammyError && [401, 404].includes(error.error_code))
        throw new WbtError('unauthorized', 'Telegram does not know this token.', 'Copy it again from @BotFather.');
      throw new WbtError('site_unavailable', `${this.apiRoot} could not be reached.`, 'Nothing was stored. Try again.');
    });
    if (webhook.url)
      throw new WbtError('conflict', `@${me.username} sends its messages to another program.`, NEEDS_OWN_TOKEN);
    return { id: me.id, name: me.username };
  }
}
