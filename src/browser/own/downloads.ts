import { copyFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessClosed } from '../cdp.js';
import type { Connection } from './connection.js';
import type { Message } from './transport.js';

async function move(from: string, to: string): Promise<true> {
  // The two folders may be on different disks.
  await copyFile(from, to);
  await rm(from);
  return true;
}

/**
 * Chrome has one rule for the downloads of all tabs, and that stays the owner's. So a file of ours is saved where
 * theirs are, and is moved from there when it is complete.
 */
export class Downloads {
  /** The folder that the file is moved to. It is set while a step waits for a download. */
  private folder?: string;
  private readonly destinations = new Map<unknown, string>();

  constructor(
    private readonly connection: Connection,
    private readonly isOurFrame: (frameId: string) => boolean,
    private readonly report: (event: Message) => void,
  ) {}

  async allowInto(folder: string | undefined): Promise<Record<string, unknown>> {
    this.folder = folder;
    if (!folder) return {};
    return this.connection.send('Browser.setDownloadBehavior', { behavior: 'default', eventsEnabled: true });
  }

  cancel(guid: unknown): Promise<Record<string, unknown>> {
    return this.connection.send('Browser.cancelDownload', { guid });
  }

  async hear(event: Message): Promise<void> {
    const { method, params = {} } = event;
    const { guid, frameId, state, filePath } = params;
    if (method === 'Page.downloadWillBegin' && !this.folder) await unlessClosed(this.cancel(guid));
    if (method === 'Browser.downloadWillBegin' && this.folder && this.isOurFrame(String(frameId))) {
      this.destinations.set(guid, join(this.folder, String(guid)));
      return this.report(event);
    }
    const destination = this.destinations.get(guid);
    if (method !== 'Browser.downloadProgress' || !destination) return;
    if (state !== 'inProgress') this.destinations.delete(guid);
    const isLost = state === 'completed' && !(await unlessClosed(move(String(filePath), destination)));
    this.report({ method, params: { ...params, state: isLost ? 'canceled' : state } });
  }
}
