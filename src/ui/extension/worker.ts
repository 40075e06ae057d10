import { noteDownload } from './downloads.js';
import { ExtensionWorker } from './extension-worker.js';
import { loadState, type Offer, type PopUpRequest } from './state.js';

/** Chrome stops this worker when it likes, and wakes it for the listeners that are added as it starts. */

const ready = loadState().then((state) => new ExtensionWorker(state));

/** Events keep their order, since each waits for the same promise. */
function whenReady(work: (worker: ExtensionWorker) => unknown): void {
  void Promise.allSettled([ready.then(work)]);
}

/** Chrome takes a tab's own badge away when its page is left, and the count of waiting requests shows again. */
function showOffer(tabId: number | undefined, tools: number): undefined {
  if (tabId === undefined) return;
  const text = (tools > 0 ? String(tools) : null) as string;
  void Promise.allSettled([
    chrome.action.setBadgeText({ tabId, text }),
    chrome.action.setTitle({ tabId, title: tools > 0 ? `WBT: tools on this page: ${tools}` : 'WBT' }),
  ]);
}

const connect = (): void => whenReady((worker) => worker.connect());

chrome.debugger.onEvent.addListener((source, method, params) =>
  whenReady((worker) => worker.hearEvent(source, method, { ...params })),
);
chrome.debugger.onDetach.addListener(({ tabId }, reason) => whenReady((worker) => worker.hearDetached(tabId, reason)));
chrome.downloads.onCreated.addListener(noteDownload);
// A new tab's own `openerTabId` names the tab that was in front, whichever opened it.
chrome.webNavigation.onCreatedNavigationTarget.addListener(({ tabId, sourceTabId }) =>
  whenReady((worker) => worker.hearPopUp(tabId, sourceTabId)),
);
chrome.runtime.onMessage.addListener((message: PopUpRequest | Offer, { origin, tab }, reply) => {
  // A page's process can say how many tools it has. Only the pop-up can ask for anything.
  if (origin !== location.origin) return showOffer(tab?.id, Number((message as Offer).tools));
  ready.then((worker) => worker.grant(message as PopUpRequest)).then(reply, (error: Error) => reply(error.message));
  return true;
});
chrome.runtime.onStartup.addListener(connect);
chrome.alarms.onAlarm.addListener(connect);
void chrome.alarms.create({ periodInMinutes: 0.5 });
connect();
