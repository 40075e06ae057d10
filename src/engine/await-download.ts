import { sizeInWords } from '../base/file-names.js';
import { LIMITS } from '../base/limits.js';
import { quote } from '../base/text.js';
import { HORIZONS, WAITS } from '../base/time-limits.js';
import { Gone, unlessGone } from '../browser/cdp.js';
import { type Download, type DownloadCapture, isRefusal, type SiteResponse } from '../browser/download-capture.js';
import type { Frame } from '../browser/frame.js';
import { StepFailure } from './failure.js';
import { whereabouts } from './frames.js';
import type { PageContext } from './page-context.js';
import { requireSignedIn } from './waiting.js';

/** The site gave something else than the file: an error, or a page. */
export class NotTheFile extends StepFailure {
  constructor(
    status: 'broken' | 'failed',
    message: string,
    /** Whether a lost login is the cause; with `maybe`, the page at `url` or the present one will tell. */
    readonly isSignedOut: 'yes' | 'no' | 'maybe',
    readonly url?: string,
  ) {
    super(status, message);
  }
}

export function refusalOf({ status }: SiteResponse): NotTheFile {
  if (status === undefined) return new NotTheFile('failed', 'The connection failed before the file came.', 'no');
  const message = `The site answered HTTP ${status} in place of the file.`;
  if (status === 401 || status === 403) return new NotTheFile('failed', message, status === 401 ? 'yes' : 'maybe');
  return new NotTheFile(status === 404 || status === 410 ? 'broken' : 'failed', message, 'no');
}

export function brokenOff({ name }: Download): StepFailure {
  return new StepFailure('failed', `The download of ${quote(name)} broke off, and nothing of it was kept.`);
}

async function awaitEnd({ session }: PageContext, downloadCapture: DownloadCapture, download: Download): Promise<void> {
  const isTooLarge = (): boolean => Math.max(download.receivedBytes, download.totalBytes) > LIMITS.fileBytes;
  while (download.state === 'inProgress' && !isTooLarge()) {
    const before = download.receivedBytes;
    const hasMoved = (): boolean =>
      download.state !== 'inProgress' || download.receivedBytes !== before || isTooLarge() || !session.isAlive;
    if (!(await session.changed.until(session.deadline(session.rules.replyMs), hasMoved, Boolean)) || !session.isAlive)
      break;
  }
  if (isTooLarge()) {
    const message = `${quote(download.name)} is larger than the ${sizeInWords(LIMITS.fileBytes)} that a file may be.`;
    throw new StepFailure('failed', message);
  }
  if (download.state === 'completed') return;
  const refusal = downloadCapture.answers.findLast(
    (answer) => answer.url === download.url && (answer.status ?? 0) >= 400,
  );
  throw refusal ? refusalOf(refusal) : brokenOff(download);
}

/** The addresses of the files that scripts have made and put on show, in a tab or a frame. */
export function shownByScript({ session }: PageContext): string[] {
  return session.addresses().filter((url) => /^(blob:|data:(application|image)\/)/.test(url));
}

async function nothingCame(
  context: PageContext,
  downloadCapture: DownloadCapture,
  isAwaited: boolean,
): Promise<StepFailure> {
  const refusal = downloadCapture.answers.findLast(isRefusal);
  if (refusal) return refusalOf(refusal);
  if (isAwaited) return new StepFailure('failed', 'The site did not send the file in time.');
  return new StepFailure('broken', `No file came of it. The browser is at ${await whereabouts(context)}.`);
}

/** Waits for a download to begin, for as long as the page seems to be working on it, and then for its end. */
export async function awaitFile(
  context: PageContext,
  downloadCapture: DownloadCapture,
  source: Frame,
  shownBefore: readonly string[],
): Promise<Download> {
  const { session } = context;
  const patienceMs = Math.max(context.patienceMs, WAITS.download);
  const limit = session.deadline(patienceMs + session.rules.replyMs);
  const known = new Set(shownBefore);
  let idle = limit.within(patienceMs);
  let requests = session.activity.requests;
  for (;;) {
    await session.changed.until(session.deadline(WAITS.lookAgain), () => downloadCapture.download, Boolean);
    const refusal = downloadCapture.answers.find((answer) => answer.isTop && isRefusal(answer));
    const { download } = downloadCapture;
    if (download) {
      await awaitEnd(context, downloadCapture, download);
      // A frame that a script has filled with HTML is a part of the page.
      if (!known.has(download.url) || !/\.html?$/i.test(download.name)) return download;
      downloadCapture.passOver();
    }
    if (refusal) throw refusalOf(refusal);
    if (session.activity.blocked.some(({ isTop }) => isTop))
      throw new StepFailure('broken', 'The request was stopped.');
    try {
      const shown = shownByScript(context).find((url) => !known.has(url));
      if (shown) {
        known.add(shown);
        await source.call('followAddress', shown, true);
      } else if (
        ![...downloadCapture.awaited.values()].includes(true) &&
        downloadCapture.answers.some(({ isPage }) => isPage)
      ) {
        await requireSignedIn(context);
      }
    } catch (error) {
      if (!(error instanceof Gone)) throw error;
    }
    const isAwaited = downloadCapture.awaited.size > 0;
    const isReceiving = session.stepTraffic.some(({ done, isBeacon }) => !done && !isBeacon);
    if (isAwaited || isReceiving || requests !== session.activity.requests) idle = limit.within(patienceMs);
    requests = session.activity.requests;
    if (idle.expired && !downloadCapture.download) throw await nothingCame(context, downloadCapture, isAwaited);
  }
}

/** The next file of the same click, if one comes while the page's timers run and its requests are open. */
export async function awaitFurtherFile(
  context: PageContext,
  downloadCapture: DownloadCapture,
  source: Frame,
): Promise<Download | undefined> {
  const { session } = context;
  const limit = session.deadline(session.rules.replyMs);
  const since = Date.now() - (performance.now() - session.activity.startedAt) - 1;
  const patience = { since, horizon: HORIZONS.typing, leastMs: 0, passedOver: [] };
  downloadCapture.passOver();
  for (let isBusy = true; isBusy && !downloadCapture.download && !limit.expired; ) {
    const rest = await limit.within(WAITS.download).attempt(unlessGone(source.call('rest', patience)));
    const isFetching = session.stepTraffic.some(
      ({ done, isBeacon, isDocument, startedAt }) =>
        !done && !isBeacon && !isDocument && performance.now() - startedAt < WAITS.loadRequest,
    );
    isBusy = rest?.isBusy === true || [...downloadCapture.awaited.values()].includes(true) || isFetching;
    await session.changed.until(session.deadline(WAITS.nextFile), () => downloadCapture.download, Boolean);
  }
  const { download } = downloadCapture;
  if (download) await awaitEnd(context, downloadCapture, download);
  return download;
}
