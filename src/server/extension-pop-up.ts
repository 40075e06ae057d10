import { OWNER } from '../access/caller.js';
import { homesOf, signInOrigin } from '../accounts/accounts.js';
import { explain, WbtError } from '../base/errors.js';
import { originOf } from '../base/origin.js';
import { clip } from '../base/text.js';
import type { ExtensionEvent, Status } from '../browser/extension/messages.js';
import { ExtensionRelay } from '../browser/extension/relay.js';
import { infoOfTab, recordTab } from '../browser/extension/taught-tab.js';
import { OwnChrome } from '../browser/own/own-chrome.js';
import type { Services } from '../operations/operation.js';
import { allShares } from '../store/shared-sites.js';
import { adopt } from '../teaching/demonstration/adopt-steps.js';
import { interpret } from '../teaching/demonstration/interpret.js';
import { checkDemonstration } from '../teaching/demonstration/test-steps.js';
import type { Action } from '../teaching/guided/action.js';
import { freeAccountName } from '../teaching/guided/actions/sign-in.js';

const MOST_WAITING = 10;

class PopUpActions {
  private news?: Status['news'];

  constructor(private readonly services: Services) {}

  async takeTab({ type, tabId }: Extract<ExtensionEvent, { type: 'teach' | 'stop' | 'lend' }>): Promise<void> {
    const { extension, sites } = this.services;
    extension.claimed.add(tabId);
    try {
      await this.say(undefined);
      const { url } = await infoOfTab(extension, tabId);
      const origin = originOf(url);
      if (!origin) throw new WbtError('invalid_arguments', 'This tab shows no website.');
      await sites.allow([origin]);
      await (type === 'teach' ? this.teach(tabId, url, origin) : this.lend(tabId, origin));
    } catch (error) {
      extension.release(tabId);
      await Promise.allSettled([this.say({ message: explain(error) })]);
    }
  }

  /** A site that is shared from here is used in this Chrome, with the logins that it has. */
  async setSharing({ type, url }: Extract<ExtensionEvent, { type: 'share' | 'unshare' }>): Promise<void> {
    const { siteCalls, sites, ownerChanged } = this.services;
    const origin = originOf(url) ?? '';
    try {
      await sites.refuseForbidden([origin]);
      if (type === 'unshare') await siteCalls.unshare(origin);
      else await siteCalls.share({ url, account: await (await this.accountMaker(url, origin))() });
      this.news = undefined;
    } catch (error) {
      this.news = { message: explain(error) };
    }
    ownerChanged.emit();
  }

  /** The tool is to run where it was shown, with the logins that this Chrome has. The account is made once there is a draft. */
  private async accountMaker(url: string, origin: string): Promise<() => Promise<string>> {
    const { accounts } = this.services;
    const known = (await accounts.all()).find(
      (account) => account.browser === 'own' && homesOf(account).includes(origin),
    );
    if (known) return async () => known.name;
    const plan = { sign_in: { url }, origin: signInOrigin(url), origins: [], browser: 'own' as const, by_hand: true };
    return async () => (await accounts.put(await freeAccountName(this.services, origin), plan)).name;
  }

  private async teach(tabId: number, url: string, origin: string): Promise<void> {
    const { extension, creator, addresses, consoleLogins } = this.services;
    const accountOf = await this.accountMaker(url, origin);
    const meaning = interpret((await recordTab(extension, tabId)).entries, false);
    await this.say({ message: 'WBT is trying the steps in a tab of its own. It sends nothing.' });
    const learn: Action = async (context) => {
      await adopt(context, meaning, url, accountOf);
      return checkDemonstration(context).finally(() => context.draftBrowser.close());
    };
    let reply = await creator.handle(OWNER, { action: 'demonstrate' }, learn);
    const { draft_id } = reply;
    while (reply.running) reply = await creator.handle(OWNER, { action: 'status', draft_id });
    if (reply.error) {
      await creator.handle(OWNER, { action: 'discard', draft_id });
      throw new WbtError(reply.error, reply.message ?? '');
    }
    const message = reply.ok ? 'The draft is ready for you to review.' : 'The draft needs your hand at one step.';
    await this.say({ message, url: `${addresses.local}/#/teach/${draft_id}` });
    await extension.ask({ type: 'show', tabId, url: consoleLogins.invite(`/teach/${draft_id}`, 'local').url });
  }

  private async lend(tabId: number, origin: string): Promise<void> {
    const { extension, workflows } = this.services;
    const chrome = new OwnChrome(async () => new ExtensionRelay(extension, tabId));
    const end = workflows.lend({ origin, open: () => chrome.open(true) });
    const finish = (): void => {
      for (const stop of stops) stop();
      end();
      extension.release(tabId);
      void chrome.close();
    };
    const stops = [
      extension.events.listen(
        (note) => (note.type === 'lend' || (note.type === 'gone' && note.tabId === tabId)) && finish(),
      ),
      extension.changed.listen(() => extension.isConnected || finish()),
    ];
  }

  private say(news: Status['news']): Promise<void> {
    this.news = news;
    return this.tellStatus();
  }

  async tellStatus(): Promise<void> {
    const { extension, requests, db } = this.services;
    if (!extension.isConnected) return;
    const views = (await requests.pending()).slice(0, MOST_WAITING).map((request) => requests.viewOf(request));
    const waiting = views.map(({ message, url }) => ({ message: clip(message, 140), url }));
    const shared = (await allShares(db)).map(({ origin }) => origin);
    extension.tell({ type: 'status', waiting, shared, news: this.news });
  }
}

/** Does what the owner asks for in the extension's pop-up, and keeps that up to date. */
export function handleExtensionPopUp(services: Services): void {
  const { extension, requests, ownerChanged } = services;
  const actions = new PopUpActions(services);
  const update = (): void => void Promise.allSettled([actions.tellStatus()]);
  extension.changed.listen(update);
  requests.changed.listen(update);
  ownerChanged.listen(update);
  extension.events.listen((note) => (note.type === 'share' || note.type === 'unshare') && actions.setSharing(note));
  extension.events.listen((note) => (note.type === 'teach' || note.type === 'lend') && actions.takeTab(note));
}
