import type { Waiter } from '../../accounts/owner-help.js';
import { WbtError } from '../../base/errors.js';
import { newId } from '../../base/ids.js';
import { originOf } from '../../base/origin.js';
import { MASK, Secret } from '../../base/secret.js';
import { escapeRegExp, quote } from '../../base/text.js';
import type { Session } from '../../browser/session.js';
import { StepFailure } from '../../engine/failure.js';
import type { Account } from '../../store/accounts.js';
import { LiveBrowser, openLiveSession } from '../live-session.js';
import { type Requester, requireOrigins, withOwnOrigin } from '../permission.js';
import { Guesses } from './guesses.js';

/** A tab of the owner's own Chrome, which they have lent for one site. */
export interface LentTab {
  origin: string;
  open(): Promise<Session>;
}

/** A client's browser, which keeps its page and what was filled in from one call to the next. */
export class WorkflowTab extends LiveBrowser {
  readonly id = newId('tab');
  readonly guesses = new Guesses();
  /** For each field name, a digest of what was last put in. */
  readonly contents = new Map<string, string>();
  /** The labels of the boxes that were given a password. */
  readonly secretLabels = new Set<string>();
  origins: string[] = [];
  /** Of the call that is using the tab. */
  waiter?: Waiter;
  private readonly secrets: Secret[] = [];
  private wasClosed = false;

  constructor(
    readonly client: string,
    readonly account: string | undefined,
    private readonly lentTab?: LentTab,
  ) {
    super();
  }

  /** One that is yet to be opened is not closed. */
  get isClosed(): boolean {
    return this.wasClosed || (this.open !== undefined && !this.isOpen);
  }

  get origin(): string | undefined {
    return this.isOpen ? originOf(this.accountSession.session.tab.url) : this.lentTab?.origin;
  }

  async prepare(requester: Requester, origins: readonly string[], signal: AbortSignal): Promise<void> {
    if (this.isClosed) throw new StepFailure('failed', 'The tab was closed.');
    const account = await this.requireOrigins(requester, origins);
    this.origins = withOwnOrigin(account, origins);
    if (!this.open) {
      const wantsWindow = requester.services.settings().window !== 'never';
      const accountSession = await openLiveSession(requester, account, () => this.origins, wantsWindow, {
        borrow: this.lentTab?.open,
        livePage: { id: this.id, title: 'Field workflow' },
        waiter: { client: this.client, waitsFor: async (request) => this.waiter?.waitsFor(request) },
      });
      accountSession.session.rules.withholdsWrites = () => this.guesses.seemToStand(accountSession.session);
      this.open = { accountSession, execution: { ...accountSession.execution({}), options: { isLoose: true } } };
    }
    this.accountSession.session.rules.signal = signal;
  }

  /** Every other site has the owner's logins too, so a lent tab stays where it was lent. */
  async requireOrigins(requester: Requester, origins: readonly string[]): Promise<Account | undefined> {
    const { lentTab } = this;
    if (lentTab && origins.some((origin) => origin !== lentTab.origin))
      throw new WbtError(
        'forbidden',
        `This tab was lent for ${lentTab.origin} alone.`,
        'Ask the person to lend a tab of the other site.',
      );
    return requireOrigins(requester, this.account, origins);
  }

  /** Takes in an origin that the site has led to, if the caller may go there. */
  async widen(requester: Requester, origin = this.origin): Promise<void> {
    if (origin === undefined || this.origins.includes(origin)) return;
    await this.requireOrigins(requester, [origin]);
    this.origins.push(origin);
  }

  keepSecret(value: string, label: string): void {
    const secret = new Secret(value);
    this.secretLabels.add(label);
    if (value !== '') this.secrets.push(secret);
    this.accountSession.session.redactor.add(secret);
  }

  /** The redactor passes over a very short secret, and cannot know one that a quotation has cut short. */
  mask(text: string): string {
    const cleaned = this.open?.accountSession.session.redactor.clean(text) ?? text;
    return this.secrets.reduce((rest, secret) => {
      const spelt = escapeRegExp(secret.reveal());
      const standingAlone = new RegExp(`(?<![\\p{L}\\p{N}])${spelt}(?![\\p{L}\\p{N}])`, 'gu');
      return rest.replaceAll(quote(secret.reveal()), MASK).replace(standingAlone, MASK);
    }, cleaned);
  }

  async close(): Promise<void> {
    if (this.wasClosed) return;
    this.wasClosed = true;
    await this.open?.accountSession.end(false);
  }
}
