import type { Home } from '../base/home.js';
import type { Settings } from '../base/settings.js';
import type { LivePages } from '../browser/live/live-pages.js';
import type { Vault } from '../vault/vault.js';
import type { Accounts } from './accounts.js';
import type { Logins } from './logins.js';
import type { OwnerHelpServices } from './owner-help.js';

export interface AccountSessionServices extends OwnerHelpServices {
  home: Home;
  vault: Vault;
  accounts: Accounts;
  logins: Logins;
  livePages: LivePages;
  settings(): Settings;
  /** On a worker: its lease is over, so its runs may be another's by now. */
  isCutOff?(): boolean;
}
