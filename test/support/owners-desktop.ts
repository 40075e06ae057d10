import { join } from 'node:path';
import { afterAll, beforeAll, inject } from 'vitest';
import { useChromeWithExtension } from './extension.js';
import { useWbt } from './fixtures.js';
import { OwnersChrome } from './own-chrome.js';
import { freePort } from './ports.js';
import { startScreen } from './screen.js';

export const WAYS = ['switch', 'extension'];

const PASSWORD_MANAGER = join(import.meta.dirname, 'password-manager');

/** The owner's Chrome in a real window, with a password manager, and a server that reaches it in one of the two ways. */
export async function useOwnersDesktop(way, settings = {}) {
  const screen = await startScreen();
  afterAll(() => screen.stop());
  if (way === 'extension') {
    const env = { WBT_PORT: String(await freePort()), WBT_OWN_CHROME_FOLDER: '/nonexistent' };
    const wbt = useWbt({ env, settings });
    const extension = await useChromeWithExtension(wbt, { display: screen.display, others: [PASSWORD_MANAGER] });
    beforeAll(() => extension.pair());
    return { wbt, screen, ...extension };
  }
  const args = ['--window-size=1280,1000', '--remote-debugging-port=0', `--load-extension=${PASSWORD_MANAGER}`];
  const chrome = await new OwnersChrome(inject('scratch')).start({ args, env: { DISPLAY: screen.display } });
  afterAll(() => chrome.stop());
  return { wbt: useWbt({ env: { WBT_OWN_CHROME_FOLDER: chrome.folder }, settings }), screen, chrome };
}
