import type { Cdp } from './cdp.js';
import type { Tab } from './tab.js';
import type { Traffic } from './traffic.js';

const watched = new WeakSet<Tab>();

/**
 * Chromium reports one request however often it sends it. But it tells when it first sends the headers, and the answer's
 * timing is that of the last attempt, on the same clock as ours. An attempt that began after we had heard of one is a second.
 * A first attempt that fails within the few milliseconds that the news takes to reach us is missed.
 */
async function watchResends(cdp: Cdp, onResent: (networkId: string) => void): Promise<void> {
  const heardAt = new Map<string, number>();
  function check(id: string, timing?: Record<'requestTime' | 'dnsStart' | 'connectStart' | 'sendStart', number>): void {
    const heard = heardAt.get(id);
    heardAt.delete(id);
    if (!timing || heard === undefined) return;
    const began = [timing.dnsStart, timing.connectStart, timing.sendStart].find((offset) => offset >= 0) ?? 0;
    if (timing.requestTime * 1000 + began > heard) onResent(id);
  }
  cdp.on('Network.requestWillBeSentExtraInfo', ({ requestId }) => {
    if (!heardAt.has(requestId)) heardAt.set(requestId, Number(process.hrtime.bigint()) / 1e6);
  });
  cdp.on('Network.requestWillBeSent', ({ requestId, redirectResponse }) => {
    if (redirectResponse) check(requestId, redirectResponse.timing);
  });
  cdp.on('Network.responseReceived', ({ requestId, response }) => check(requestId, response.timing));
  cdp.on('Network.loadingFailed', ({ requestId }) => check(requestId));
  await cdp.send('Network.enable');
}

/** From now on, a request of these tabs that the browser sends again is marked so. It slows their loading a little. */
export async function noticeResends({ openTabs, traffic }: { openTabs: Tab[]; traffic: Traffic }): Promise<void> {
  const unwatched = openTabs.filter((tab) => !watched.has(tab));
  for (const tab of unwatched) watched.add(tab);
  await Promise.allSettled(unwatched.map(({ main }) => watchResends(main.cdp, (id) => traffic.noteResent(id))));
}
