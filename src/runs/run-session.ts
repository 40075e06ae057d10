import { AccountSession } from '../accounts/account-session.js';
import { homesOf } from '../accounts/accounts.js';
import type { WaitListener } from '../accounts/owner-help.js';
import { type Definition, originsOf } from '../definition/definition.js';
import type { Memory } from '../engine/memory.js';
import type { Run } from '../store/runs.js';
import { memoryFor } from './learning.js';
import type { RunnerServices } from './services.js';

/** A browser session for a run of a WBT, with its account's login and within its origins. */
export async function accountSessionFor(
  services: RunnerServices,
  definition: Definition,
  { run, signal, waitListener }: { run: Run; signal: AbortSignal; waitListener?: WaitListener },
  memory?: Memory,
): Promise<AccountSession> {
  const account = definition.account === undefined ? undefined : await services.accounts.get(definition.account);
  const origins = [...originsOf(definition), ...(account ? homesOf(account) : [])];
  return AccountSession.begin(services, {
    account,
    bounds: services.sites.bounds(() => origins),
    ...services.filesOf(run),
    wantsWindow: services.settings().window === 'always',
    memory: memory ?? (await memoryFor(services.db, run, definition)),
    signal,
    livePage: { id: run.id, title: run.wbt },
    waitListener,
    cookieOwner: run.wbt_id,
    site: run.site,
  });
}
