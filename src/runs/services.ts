import type { Logger } from 'pino';
import type { Sites } from '../access/sites.js';
import type { PresenceServices } from '../accounts/presence.js';
import type { Turns } from '../base/turns.js';
import type { Catalog } from '../catalog/catalog.js';
import type { Model } from '../model/model.js';
import type { Requests } from '../requests/requests.js';

export interface RunServices extends PresenceServices {
  log: Logger;
  catalog: Catalog;
  requests: Requests;
  /** For naming and planning. No run asks it anything. */
  model: Model;
  sites: Sites;
  /** Writes on one account, or on one site with no account, go one at a time. */
  writeTurns: Turns;
}
