import { unwatchFile, watchFile } from 'node:fs';
import { Addresses } from '../access/addresses.js';
import { ASSISTANT_CLIENT } from '../access/caller.js';
import { Clients } from '../access/clients.js';
import { ConsoleLogins } from '../access/console-logins.js';
import { Pairings } from '../access/extension-pairings.js';
import { Sites } from '../access/sites.js';
import { TelegramPairing } from '../access/telegram-pairing.js';
import { Webhook } from '../access/webhook.js';
import { Accounts } from '../accounts/accounts.js';
import { Logins } from '../accounts/logins.js';
import { OwnerLogins } from '../accounts/owner-logins.js';
import { Assistant } from '../assistant/assistant.js';
import { ChangeSignal } from '../base/change-signal.js';
import { explain } from '../base/errors.js';
import type { Home } from '../base/home.js';
import { KeyedQueue } from '../base/keyed-queue.js';
import { openLog } from '../base/log.js';
import { Model } from '../base/model/model.js';
import { readSettings, type Settings } from '../base/settings.js';
import { Browsers } from '../browser/browsers.js';
import { LivePages } from '../browser/live/live-pages.js';
import { Catalog } from '../catalog/catalog.js';
import { watchToolLimit } from '../catalog/tool-limit.js';
import { attendToTelegram } from '../channels/telegram/supervisor.js';
import { sendWebhooks } from '../channels/webhook/sender.js';
import { callAs } from '../operations/agent-call.js';
import type { Services } from '../operations/operation.js';
import { listTools } from '../operations/tools.js';
import { withdrawOutdatedChanges } from '../requests/changes.js';
import { HeldPages } from '../requests/held-pages.js';
import { notifyOfRequests } from '../requests/notifications.js';
import { Requests } from '../requests/requests.js';
import { SecretForms } from '../requests/secret-forms.js';
import { Batches } from '../runs/batches/batches.js';
import { cancelOutdated } from '../runs/cancellation.js';
import { Dispatcher } from '../runs/dispatcher.js';
import { FieldWorkflows } from '../runs/field-workflow/workflows.js';
import { conductedSteps } from '../runs/parts/conductor.js';
import { recover } from '../runs/recovery.js';
import { Scheduler } from '../runs/schedules/scheduler.js';
import type { RunServices } from '../runs/services.js';
import { ExtractionQueue } from '../runs/site-tools/extraction-queue.js';
import { Planner } from '../runs/site-tools/planner.js';
import { SiteCalls } from '../runs/site-tools/site-calls.js';
import { upkeep } from '../runs/upkeep.js';
import { ownFiles } from '../runs/uploads.js';
import type { Database } from '../store/database.js';
import { vacuumChangedTables } from '../store/vacuum.js';
import { Creator } from '../teaching/guided/creator.js';
import { PracticeShop } from '../teaching/practice/shop.js';
import { Vault } from '../vault/vault.js';
import { handleExtensionPopUp } from './extension-pop-up.js';

const UPKEEP_MS = 60_000;

/** Puts the parts together, and takes up what the last process left. */
export async function openServices(
  home: Home,
  database: Database,
  port: number,
  stopServer: () => void,
): Promise<{ services: Services; close(): Promise<void> }> {
  const log = openLog(home.log);
  function warning(words: string): (error: unknown) => void {
    return (error) => log.warn({ error: explain(error) }, words);
  }
  const settings = (): Settings => readSettings(home);
  const addresses = new Addresses(port, settings);
  const { db } = database;
  const pairings = new Pairings(db, port);
  const browsers = new Browsers(settings, warning('No window could be opened, so the browser is hidden.'), () =>
    pairings.state(),
  );
  const vault = new Vault(db, home, settings);
  const sites = new Sites(db, addresses);
  const catalog = new Catalog(db);
  const forms = new SecretForms(db, home, vault, warning('No form could be offered for a secret.'));
  const requests = new Requests(db, () => addresses.public ?? addresses.local, forms);
  const livePages = new LivePages();
  const heldPages = new HeldPages(db, requests, livePages);
  const accounts = new Accounts(db, vault, sites, heldPages);
  const core: RunServices = {
    home,
    log,
    settings,
    db,
    vault,
    sites,
    catalog,
    accounts,
    logins: new Logins(vault, browsers),
    requests,
    livePages,
    heldPages,
    model: new Model(settings, (origin) => vault.releaseOwn('model_key', origin)),
    writeQueue: new KeyedQueue(),
    filesOf: (run) => ownFiles(core, run),
  };
  const dispatcher = new Dispatcher(core, conductedSteps);
  const { postgres } = database;
  const workerPool = postgres && new (await import('../workers/worker-pool.js')).WorkerPool(dispatcher, postgres, port);
  await workerPool?.start();
  postgres?.displaced.listen(() => {
    log.error('Another server has taken the database, so this one stops.');
    stopServer();
  });
  const ownerLogins = new OwnerLogins(core);
  const creator = new Creator(dispatcher);
  const consoleLogins = new ConsoleLogins(db, addresses);
  const stopNotifying = notifyOfRequests(requests, settings, warning('The desktop could not be notified.'));
  const workflows = new FieldWorkflows(dispatcher);
  const siteCalls = new SiteCalls(dispatcher);
  const ownerChanged = new ChangeSignal();
  const practice = new PracticeShop(core);

  await catalog.load();
  await practice.resume().catch(warning('The practice site did not start.'));
  await recover(dispatcher);
  await cancelOutdated(dispatcher);
  await upkeep(dispatcher);
  const batches = new Batches(dispatcher);
  await batches.start();
  const scheduler = new Scheduler(dispatcher);
  await scheduler.start();
  const logged = (work: Promise<void>): Promise<void> =>
    work.catch((error) => log.error({ error: explain(error) }, 'Upkeep failed.'));
  catalog.changed.listen(() => logged(cancelOutdated(dispatcher)));
  catalog.changed.listen(() => logged(withdrawOutdatedChanges(core)));
  await forms.refresh();
  requests.changed.listen(() => void forms.refresh());
  const stopWatching = watchToolLimit(home.settingsFile, settings, () => catalog.changed.emit());
  const noteChange = (): void => ownerChanged.emit();
  watchFile(home.settingsFile, { interval: 1000, persistent: false }, noteChange);
  consoleLogins.ended.listen(noteChange);
  const vacuum = async (): Promise<void> => (postgres ? undefined : vacuumChangedTables(db));
  await logged(vacuum());
  const timer = setInterval(() => logged(upkeep(dispatcher).then(vacuum)), UPKEEP_MS).unref();

  const assistant = new Assistant(dispatcher, {
    tools: async () => listTools(services),
    async call(tool, input, signal) {
      const result = await callAs(services, ASSISTANT_CLIENT, [tool, input], signal);
      signal.throwIfAborted();
      return result;
    },
  });
  const services: Services = {
    ...core,
    addresses,
    ownerChanged,
    practice,
    forms,
    dispatcher,
    workerPool,
    database,
    batches,
    scheduler,
    creator,
    workflows,
    siteCalls,
    extractions: new ExtractionQueue(siteCalls),
    ownerLogins,
    clients: new Clients(db),
    consoleLogins,
    pairings,
    extension: browsers.extension,
    planner: new Planner(core.model),
    assistant,
    telegram: new TelegramPairing(db, vault, settings),
    webhook: new Webhook(db, vault, sites),
    stopServer,
  };
  handleExtensionPopUp(services);
  const channels = [attendToTelegram(services), sendWebhooks(services)];

  return {
    services,
    async close() {
      await Promise.all(channels.map((stop) => stop()));
      assistant.close();
      clearInterval(timer);
      stopWatching();
      unwatchFile(home.settingsFile, noteChange);
      stopNotifying();
      await scheduler.close();
      await batches.close();
      await dispatcher.stop();
      workerPool?.close();
      await ownerLogins.close();
      await creator.close();
      await workflows.close();
      await siteCalls.tabs.close();
      await browsers.close();
      practice.close();
      await forms.close();
      await database.close();
    },
  };
}
