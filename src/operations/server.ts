import { requireAtComputer } from '../access/caller.js';
import { hasDisplay } from '../base/desktop.js';
import { finding } from '../base/doctor-finding.js';
import { WbtError } from '../base/errors.js';
import { VERSION } from '../base/installation.js';
import { writeMeta } from '../store/meta.js';
import { CONFIG_OPERATIONS } from './config.js';
import { extensionInWords, ownChromeInWords, pairExtension } from './extension.js';
import { requireRoomToAct } from './full-disk.js';
import { ownerOperation, type Services } from './operation.js';
import { PRACTICE_OPERATIONS } from './practice.js';
import { SETUP_OPERATIONS } from './setup.js';

async function tryDatabase(services: Services): Promise<string> {
  const { db, database, catalog } = services;
  requireRoomToAct(services);
  await writeMeta(db, 'last_check', { at: new Date().toISOString() });
  return `${database.place} takes writes, and holds ${catalog.all().length} WBTs`;
}

async function tryKey({ vault, home }: Services): Promise<string> {
  return (await vault.key()).store === 'keyring' ? 'in the OS keyring' : `in ${home.keyFile}, which only you can read`;
}

async function tryTelegram({ telegram }: Services): Promise<string> {
  const { bot, paired_with, problem } = await telegram.status();
  if (problem) throw new WbtError('site_unavailable', problem);
  if (!bot) return 'not set up; "wbt telegram" does that';
  return paired_with ? `@${bot} is paired` : `@${bot} is not paired; "wbt telegram" does that`;
}

/** Check what only the running server can: its database, its key and its display. */
const diagnose = ownerOperation({
  name: 'diagnose',
  effect: 'records',
  command: 'doctor',
  async run({ services }) {
    const isShown = hasDisplay() && services.settings().window !== 'never';
    const findings = [
      await finding('database', () => tryDatabase(services)),
      await finding('key', () => tryKey(services)),
      await finding('window', async () => (isShown ? 'teaching is shown in a window' : 'teaching runs hidden')),
      await finding('extension', () => extensionInWords(services)),
      await finding('chrome', () => ownChromeInWords(services)),
      await finding('telegram', () => tryTelegram(services)),
    ];
    return { body: { version: VERSION, findings } };
  },
});

/** Stop the server, once writes that are under way have ended. */
const stop = ownerOperation({
  name: 'stop',
  effect: 'records',
  command: 'stop',
  async run({ services, caller }) {
    requireAtComputer(caller);
    services.stopServer();
    return { body: { stopping: true } };
  },
});

export const SERVER_OPERATIONS = [
  diagnose,
  stop,
  pairExtension,
  ...CONFIG_OPERATIONS,
  ...SETUP_OPERATIONS,
  ...PRACTICE_OPERATIONS,
] as const;
