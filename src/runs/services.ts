import type { Logger } from 'pino';
import type { Sites } from '../access/sites.js';
import type { UploadCheck } from '../access/uploads.js';
import type { AccountSessionServices } from '../accounts/services.js';
import type { KeyedQueue } from '../base/keyed-queue.js';
import type { Model } from '../base/model/model.js';
import type { Catalog } from '../catalog/catalog.js';
import type { FilePlace } from '../engine/host.js';
import type { Requests } from '../requests/requests.js';
import type { Run } from '../store/runs.js';

/** Where a run's uploads come from, and where its downloads go. */
export interface RunFiles {
  uploadPath: UploadCheck;
  files: FilePlace;
}

/** All that carrying out a run needs. A worker has no more. */
export interface RunnerServices extends AccountSessionServices {
  sites: Sites;
  filesOf(run: Run): RunFiles;
}

export interface RunServices extends RunnerServices {
  log: Logger;
  catalog: Catalog;
  requests: Requests;
  /** For naming and planning. No run asks it anything. */
  model: Model;
  /** Writes on one account, or on one site with no account, go one at a time. */
  writeQueue: KeyedQueue;
}
