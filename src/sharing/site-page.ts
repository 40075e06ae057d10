import { homesOf } from '../accounts/accounts.js';
import type { Waiter } from '../accounts/attendance.js';
import { Presence } from '../accounts/presence.js';
import { newId } from '../base/ids.js';
import { originOf } from '../base/origin.js';
import type { PageTool } from '../browser/page-tools.js';
import { asLiteral } from '../definition/template.js';
import type { Execution } from '../engine/execution.js';
import { StepFailure } from '../engine/failure.js';
import { runStep } from '../engine/run-step.js';
import { awaitTools, toolsOfPage } from '../engine/site-tools.js';
import { uploadsOf } from '../runs/admission.js';
import type { RunServices } from '../runs/services.js';
import type { Share } from '../store/shared-sites.js';

/** For how long a page that has loaded is given to offer its first tool. */
const OFFERING_MS = 2000;

const nobodyWaits: Waiter['waitsFor'] = async (request) => {
  if (request) throw new StepFailure('failed', 'Its sign-in needs the owner, who can do it with "wbt account login".');
};

/** One client's tab of a shared site. It stays open, since a filter acts on what a search has left in the page. */
export class SitePage {
  /** Those of the shared page itself, to which a call goes back if the tab has moved on. */
  private firstTools: PageTool[] = [];
  private firstUrl = '';
  private presence?: Presence;
  private waitsFor = nobodyWaits;
  private isStale = true;

  constructor(
    private readonly services: RunServices,
    readonly share: Share,
    private readonly client: string,
  ) {}

  /** Runs a task on the site, signed in. After a new sign-in the task starts over. */
  async use<T>(task: (execution: Execution) => Promise<T>, signal?: AbortSignal, waiter?: Waiter): Promise<T> {
    if (!this.presence?.visit.isAlive) await this.open();
    const { presence } = this;
    if (!presence) throw new StepFailure('failed', 'The tab was closed.');
    presence.visit.rules.signal = signal;
    this.waitsFor = waiter?.waitsFor ?? nobodyWaits;
    let tries = 0;
    try {
      return await presence.signedIn(async () => {
        const execution = presence.execution({});
        tries += 1;
        if (this.isStale || tries > 1 || originOf(presence.visit.tab.url) !== this.share.origin)
          await this.goToStart(execution);
        return task(execution);
      });
    } finally {
      presence.visit.rules.signal = undefined;
      await Promise.allSettled([presence.save()]);
    }
  }

  async tools(execution: Execution): Promise<PageTool[]> {
    const present = await toolsOfPage(execution);
    const absent = this.hasMoved(execution)
      ? this.firstTools.filter((tool) => !present.some(({ name }) => name === tool.name))
      : [];
    return execution.visit.redactor.clean([...present, ...absent]);
  }

  /** Goes back to the shared page if the tool is to be had only there. */
  async reach(execution: Execution, name: string): Promise<void> {
    const isIt = (tool: PageTool): boolean => tool.name === name;
    if (!this.firstTools.some(isIt) || (await toolsOfPage(execution)).some(isIt)) return;
    await this.goToStart(execution);
  }

  async close(): Promise<void> {
    const { presence } = this;
    this.presence = undefined;
    await presence?.end(false);
  }

  private hasMoved({ visit }: Execution): boolean {
    return visit.tab.url !== this.firstUrl;
  }

  private async open(): Promise<void> {
    const { services, share, client } = this;
    await this.close();
    const account = share.account === null ? undefined : await services.accounts.get(share.account);
    if (account && !homesOf(account).includes(share.origin))
      throw new StepFailure('failed', `The account "${account.name}" is no longer one of this site.`);
    this.isStale = true;
    this.presence = await Presence.begin(services, {
      account,
      bounds: services.sites.bounds(() => [share.origin]),
      uploadPath: uploadsOf(services, false),
      wantsWindow: services.settings().window === 'always',
      sight: { id: newId('tab'), title: `Tools of ${share.origin}` },
      waiter: { client, waitsFor: (request) => this.waitsFor(request) },
      passHolder: share.origin,
    });
  }

  private async goToStart(execution: Execution): Promise<void> {
    this.isStale = true;
    await execution.visit.clear();
    await runStep(execution, { do: 'navigate', id: 'open', url: asLiteral(this.share.url) });
    this.firstTools = await awaitTools(execution, (tools) => tools.length > 0, OFFERING_MS);
    this.firstUrl = execution.visit.tab.url;
    this.isStale = false;
  }
}
