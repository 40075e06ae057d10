import type { Caller } from '../../access/caller.js';
import { WbtError } from '../../base/errors.js';
import { newId } from '../../base/ids.js';
import { fingerprint } from '../../base/json.js';
import { originOf } from '../../base/origin.js';
import { MASK, Secret } from '../../base/secret.js';
import { escapeRegExp, quote } from '../../base/text.js';
import type { Session } from '../../browser/session.js';
import type { ExecutionOptions } from '../../engine/execution.js';
import { StepFailure } from '../../engine/failure.js';
import type { Account } from '../../store/accounts.js';
import { draftRow, putDraft } from '../../store/drafts.js';
import { LiveBrowser, openLiveSession } from '../live-session.js';
import { keepGrantsInUse, type Requester, requireOrigins, withOwnOrigin } from '../permission.js';
import type { RunRecorder } from '../run-recorder.js';
import type { RunServices } from '../services.js';
import { Guesses } from './guesses.js';

/** A tab of the owner's own Chrome, which they have lent for one site. */
export interface LentTab {
  origin: string;
  open(): Promise<Session>;
}

export const LOOSE: ExecutionOptions = { isLoose: true, gate: 'writing' };

const WARNING =
  'Until it has not done so for a day, it can see what you see there, type and click, and its submissions are real.';

/** A client's browser, which keeps its page and what was filled in from one call to the next. */
export class WorkflowTab extends LiveBrowser {
  readonly id = newId('tab');
  readonly guesses = new Guesses();
  /** For each field name, a digest of what was last put in. */
  readonly contents = new Map<string, string>();
  /** The labels of the boxes that were given a password. */
  readonly secretLabels = new Set<string>();
  origins: string[] = [];
  readonly requester: Requester;
  /** The recorder of the call that is using the tab. */
  private recorder?: RunRecorder;
  private readonly secrets: Secret[] = [];
  private wasClosed = false;

  constructor(
    services: RunServices,
    caller: Caller,
    readonly account: string | undefined,
    private readonly lentTab?: LentTab,
  ) {
    super();
    const holderId = `wfl_${fingerprint([caller.name, account]).slice(0, 16)}`;
    this.requester = { services, caller, holderId, aim: 'fill in fields', warning: WARNING };
  }

  /** A tab that is yet to be opened is not closed. */
  get isClosed(): boolean {
    return this.wasClosed || (this.open !== undefined && !this.isOpen);
  }

  get origin(): string | undefined {
    return this.isOpen ? originOf(this.accountSession.session.tab.url) : this.lentTab?.origin;
  }

  /** A client's workflows on one account share their grants, which last for as long as they are in use. */
  async keepGrants(): Promise<void> {
    if (this.account === undefined) return;
    const { services, caller, holderId: id } = this.requester;
    await services.accounts.get(this.account);
    const holder = await draftRow(services.db, id);
    if (holder) await keepGrantsInUse(services.db, holder);
    else await putDraft(services.db, { id, client: caller.name, status: 'workflow', state: {}, used_at: new Date() });
  }

  async prepare(origins: readonly string[], recorder: RunRecorder): Promise<void> {
    const { requester } = this;
    this.recorder = recorder;
    recorder.signal.throwIfAborted();
    if (this.isClosed) throw new StepFailure('failed', 'The tab was closed.');
    const account = await this.requireOrigins(origins);
    this.origins = withOwnOrigin(account, origins);
    if (!this.open) {
      const wantsWindow = requester.services.settings().window !== 'never';
      const accountSession = await openLiveSession(requester, account, () => this.origins, wantsWindow, {
        borrow: this.lentTab?.open,
        livePage: { id: this.id, title: 'Field workflow' },
        waitListener: {
          client: requester.caller.name,
          waitsFor: async (request) => this.recorder?.waitListener.waitsFor(request),
          waitsForSite: async (until) => this.recorder?.waitListener.waitsForSite?.(until),
        },
      });
      accountSession.session.rules.withholdsWrites = () => this.guesses.seemToStand(accountSession.session);
      this.open = { accountSession, execution: { ...accountSession.execution({}), options: LOOSE } };
    }
    this.accountSession.session.rules.signal = recorder.signal;
  }

  /** Every other site has the owner's logins too, so a lent tab stays where it was lent. */
  async requireOrigins(origins: readonly string[]): Promise<Account | undefined> {
    const { lentTab } = this;
    if (lentTab && origins.some((origin) => origin !== lentTab.origin))
      throw new WbtError(
        'forbidden',
        `This tab was lent for ${lentTab.origin} alone.`,
        'Ask the person to lend a tab of the other site.',
      );
    return requireOrigins(this.requester, this.account, origins);
  }

  /** Takes in an origin that the site has led to, if the caller may go there. */
  async widen(origin = this.origin): Promise<void> {
    if (origin === undefined || this.origins.includes(origin)) return;
    await this.requireOrigins([origin]);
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
