import { existsSync } from 'node:fs';
import { inject } from 'vitest';

/** Debian's command of this name is a script that stays between the server and its browser. */
const HEADLESS_SHELL = '/usr/lib/chromium/chromium-headless-shell';

/**
 * A value for WBT_BROWSER, for tests of what happens inside a page. Chromium's headless shell has the same engine and no
 * windows, so a new session takes less than half of the processor time. Without it, the usual browser is searched for.
 */
export function lightBrowser() {
  if (process.env.WBT_BROWSER) return process.env.WBT_BROWSER;
  return existsSync(HEADLESS_SHELL) && !inject('needsFullBrowser') ? HEADLESS_SHELL : '';
}
