import { AccountSession } from '../../accounts/account-session.js';
import { homesOf } from '../../accounts/accounts.js';
import type { WaitListener } from '../../accounts/owner-help.js';
import { type SiteWaitListener, waitInWords } from '../../accounts/site-wait.js';
import { newId } from '../../base/ids.js';
import { originOf } from '../../base/origin.js';
import type { PageTool } from '../../browser/page-tools.js';
import { asLiteral } from '../../definition/template.js';
import type { Execution } from '../../engine/execution.js';
import { StepFailure } from '../../engine/failure.js';
import { runStep } from '../../engine/run-step.js';
import { awaitTools, toolsOfPage } from '../../engine/site-tools.js';
import type { PastCall } from '../../store/records.js';
import type { Share } from '../../store/shared-sites.js';
import type { RunRecorder } from '../run-recorder.js';
import type { RunServices } from '../services.js';
import { uploadsOf } from '../uploads.js';

/** For how long a page that has loaded is given to offer its first tool. */
const OFFERING_MS = 2000;

const nobodyWaits: WaitListener['waitsFor'] = async (request) => {
  if (request) throw new StepFailure('failed', 'Its sign-in needs the owner, who can do it with "wbt account login".');
};

const nobodySeesWait: SiteWaitListener = async (until) => {
  if (until) throw new StepFailure('failed', waitInWords(until));
};

/** One client's tab of a shared site. It stays open, since a filter acts on what a search has left in the page. */
export class SiteTab {
  accountSession?: AccountSession;
  /** The calls since its page was opened. */
  history: PastCall[] = [];
  /** The tools of the shared page itself, to which a call goes back if the tab has moved on. */
  private firstTools: PageTool[] = [];
  private firstUrl = '';
  private waitListener?: WaitListener;
  private isStale = true;

  constructor(
    private readonly services: RunServices,
    readonly share: Share,
    private readonly client: string,
  ) {}

  /** Runs a task on the site, signed in. After a new sign-in the task starts over. */
  async use<T>(task: (execution: Execution) => Promise<T>, recorder?: RunRecorder): Promise<T> {
    if (!this.accountSession?.session.isAlive) await this.open();
    const { accountSession } = this;
    if (!accountSession) throw new StepFailure('failed', 'The tab was closed.');
    accountSession.session.rules.signal = recorder?.signal;
    this.waitListener = recorder?.waitListener;
    let tries = 0;
    try {
      return await accountSession.signedIn(async () => {
        const execution = accountSession.execution({});
        tries += 1;
        if (this.isStale || tries > 1 || originOf(accountSession.session.tab.url) !== this.share.origin)
          await this.goToStart(execution);
        return task(execution);
      });
    } finally {
      accountSession.session.rules.signal = undefined;
      await Promise.allSettled([accountSession.save()]);
    }
  }

  async tools(execution: Execution): Promise<PageTool[]> {
    const present = await toolsOfPage(execution);
    const absent = this.hasMoved(execution)
      ? this.firstTools.filter((tool) => !present.some(({ name }) => name === tool.name))
      : [];
    return execution.session.redactor.clean([...present, ...absent]);
  }

  /** Goes back to the shared page if the tool is to be had only there. */
  async reach(execution: Execution, name: string): Promise<void> {
    const isIt = (tool: PageTool): boolean => tool.name === name;
    if (!this.firstTools.some(isIt) || (await toolsOfPage(execution)).some(isIt)) return;
    await this.goToStart(execution);
  }

  /** A tool that is no longer read-only fails here. */
  async repeat(execution: Execution, calls: readonly PastCall[]): Promise<void> {
    for (const call of calls) {
      await runStep(execution, { do: 'call', id: 'call', tool: call.tool, input: asLiteral(call.input) });
      this.history.push(call);
    }
  }

  async close(): Promise<void> {
    const { accountSession } = this;
    this.accountSession = undefined;
    this.history = [];
    await accountSession?.end(false);
  }

  private hasMoved({ session }: Execution): boolean {
    return session.tab.url !== this.firstUrl;
  }

  private async open(): Promise<void> {
    const { services, share, client } = this;
    await this.close();
    const account = share.account === null ? undefined : await services.accounts.get(share.account);
    if (account && !homesOf(account).includes(share.origin))
      throw new StepFailure('failed', `The account "${account.name}" is no longer one of this site.`);
    this.isStale = true;
    this.accountSession = await AccountSession.begin(services, {
      account,
      bounds: services.sites.bounds(() => [share.origin]),
      uploadPath: uploadsOf(services, false),
      wantsWindow: services.settings().window === 'always',
      livePage: { id: newId('tab'), title: `Tools of ${share.origin}` },
      waitListener: {
        client,
        waitsFor: (request) => (this.waitListener?.waitsFor ?? nobodyWaits)(request),
        waitsForSite: (until) => (this.waitListener?.waitsForSite ?? nobodySeesWait)(until),
      },
      cookieOwner: share.origin,
    });
  }

  private async goToStart(execution: Execution): Promise<void> {
    this.isStale = true;
    this.history = [];
    await execution.session.clear();
    await runStep(execution, { do: 'navigate', id: 'open', url: asLiteral(this.share.url) });
    this.firstTools = await awaitTools(execution, (tools) => tools.length > 0, OFFERING_MS);
    this.firstUrl = execution.session.tab.url;
    this.isStale = false;
  }
}
