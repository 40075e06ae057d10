import type { Fields } from '../../browser/extension/messages.js';
import { pause } from './pause.js';

/** DevTools tells an extension that its tab downloads, but not where to. That is learnt from Chrome's list of downloads. */

const LOOK_MS = 100;
/** The two hear of a download at nearly the same time. */
const SAME_MOMENT_MS = 3000;
const STATES = { in_progress: 'inProgress', complete: 'completed', interrupted: 'canceled' };

const fresh = new Set<chrome.downloads.DownloadItem>();
const ids = new Map<unknown, Promise<number | undefined>>();

export function noteDownload(item: chrome.downloads.DownloadItem): void {
  fresh.add(item);
  setTimeout(() => fresh.delete(item), SAME_MOMENT_MS);
}

async function idOf(url: unknown): Promise<number | undefined> {
  for (let waited = 0; waited < SAME_MOMENT_MS; waited += LOOK_MS) {
    await pause(LOOK_MS);
    const item = [...fresh].findLast((one) => one.finalUrl === url || one.url === url);
    if (item && fresh.delete(item)) return item.id;
  }
  return undefined;
}

/** Reports a download as the browser's own DevTools session would. */
export async function followDownload(
  beginning: Fields,
  report: (method: string, params: Fields) => void,
): Promise<void> {
  const { guid, url } = beginning;
  ids.set(guid, idOf(url));
  report('Browser.downloadWillBegin', beginning);
  const id = await ids.get(guid);
  for (;;) {
    const [item] = id === undefined ? [] : await chrome.downloads.search({ id });
    const state = STATES[item?.state ?? 'interrupted'];
    const { bytesReceived: receivedBytes = 0, totalBytes = 0, filename: filePath } = item ?? {};
    report('Browser.downloadProgress', { guid, state, receivedBytes, totalBytes: Math.max(totalBytes, 0), filePath });
    if (state !== 'inProgress') break;
    await pause(LOOK_MS);
  }
  ids.delete(guid);
}

export async function cancelDownload(guid: string): Promise<void> {
  const id = await ids.get(guid);
  if (id !== undefined) await chrome.downloads.cancel(id);
}
