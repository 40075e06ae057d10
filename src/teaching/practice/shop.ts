import { OWNER } from '../../access/caller.js';
import { siteOf } from '../../accounts/accounts.js';
import { systemCode, WbtError } from '../../base/errors.js';
import { KeyedQueue } from '../../base/keyed-queue.js';
import { originsOf } from '../../definition/definition.js';
import type { RunServices } from '../../runs/services.js';
import { deleteAccount } from '../../store/accounts.js';
import { forgetPracticeOrigin, keepPracticeOrigin, practiceOrigin } from '../../store/practice.js';
import type { Wbt } from '../../store/wbts.js';
import { importDefinition } from '../import/import.js';
import { examplesFor, FIRST_ORDERS, PRACTICE_ACCOUNT } from './examples.js';
import { type PracticeSite, startPracticeSite } from './site.js';

const PASSWORD = 'just-practising';

export interface PracticeState {
  /** Absent until it is started. Its password is no secret: nothing there is real. */
  site?: { url: string; form_url: string; account: string; username: string; password: string };
  /** The WBTs that work on it: the examples, and those that were taught there. */
  wbts: { name: string; description: string }[];
}

/** The practice site inside the owner's own server. It comes back at every start, until it is removed. */
export class PracticeShop {
  private site?: PracticeSite;
  private readonly queue = new KeyedQueue();

  constructor(private readonly services: RunServices) {}

  state(): PracticeState {
    if (!this.site) return { wbts: [] };
    const { url, username, password } = this.site;
    return {
      site: { url, form_url: `${url}orders/new`, account: PRACTICE_ACCOUNT, username, password },
      wbts: this.wbtsAt(new URL(url).origin).map(({ name, definition }) => ({
        name,
        description: definition.description,
      })),
    };
  }

  /** On a site that runs, it puts back the account and the examples that are missing. */
  start(): Promise<void> {
    return this.queue.run('site', async () => {
      const { db, catalog } = this.services;
      const earlier = await practiceOrigin(db);
      await this.requireFreeName(earlier);
      const { url, username, password } = this.site ?? (await this.listen(earlier));
      const { origin } = new URL(url);
      const examples = examplesFor(origin);
      const isExample = (wbt: Wbt): boolean => examples.some(({ name }) => name === wbt.name);
      if (earlier && earlier !== origin) await this.clear(earlier, isExample);
      await keepPracticeOrigin(db, origin);
      await this.addAccount(origin, username, password);
      for (const example of examples)
        if (!catalog.find(example.name)) await importDefinition(this.services, example, {}, OWNER.name);
    });
  }

  remove(): Promise<void> {
    return this.queue.run('site', async () => {
      const origin = await practiceOrigin(this.services.db);
      if (origin) await this.clear(origin, () => true);
      this.close();
    });
  }

  async resume(): Promise<void> {
    const origin = await practiceOrigin(this.services.db);
    if (!origin) return;
    const { url } = await this.listen(origin);
    // Another program has its port, and must not be sent the examples' orders.
    if (new URL(url).origin !== origin) await this.start();
  }

  close(): void {
    this.site?.close();
    this.site = undefined;
  }

  private async listen(earlier: string | undefined): Promise<PracticeSite> {
    const at = (port: number): Promise<PracticeSite> =>
      startPracticeSite({ port, password: PASSWORD, orders: [...FIRST_ORDERS] });
    this.site = await at(earlier ? Number(new URL(earlier).port) : 0).catch((error) => {
      if (systemCode(error) !== 'EADDRINUSE') throw error;
      return at(0);
    });
    return this.site;
  }

  private wbtsAt(origin: string): Wbt[] {
    return this.services.catalog.all().filter(({ definition }) => {
      const origins = originsOf(definition);
      return origins.length === 1 && origins[0] === origin;
    });
  }

  private async requireFreeName(origin: string | undefined): Promise<void> {
    const account = await this.services.accounts.find(PRACTICE_ACCOUNT);
    if (!account || siteOf(account) === origin) return;
    const message = `The practice site needs the account name "${PRACTICE_ACCOUNT}", which is yours for ${siteOf(account)}.`;
    throw new WbtError('conflict', message, '"wbt demo" shows the practice site without touching your accounts.');
  }

  private async addAccount(origin: string, username: string, password: string): Promise<void> {
    const { accounts, sites } = this.services;
    await sites.allow([origin]);
    const account = await accounts.put(PRACTICE_ACCOUNT, {
      sign_in: { url: `${origin}/sign-in` },
      origin,
      origins: [],
    });
    await accounts.setSecrets(account, { username, password });
  }

  private async clear(origin: string, isRemoved: (wbt: Wbt) => boolean): Promise<void> {
    const { db, accounts, catalog } = this.services;
    for (const { id } of this.wbtsAt(origin).filter(isRemoved)) await catalog.remove(id);
    const account = await accounts.find(PRACTICE_ACCOUNT);
    if (account && siteOf(account) === origin) await deleteAccount(db, account.id);
    await forgetPracticeOrigin(db, origin);
  }
}
