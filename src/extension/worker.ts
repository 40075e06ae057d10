import { Errands } from './errands.js';
import { loadState, type Wish } from './state.js';

/** Chrome stops this worker when it likes, and wakes it for the listeners that are added as it starts. */

const ready = loadState().then((state) => new Errands(state));

/** Events keep their order, since each waits for the same promise. */
function whenReady(work: (errands: Errands) => unknown): void {
  void Promise.allSettled([ready.then(work)]);
}

const connect = (): void => whenReady((errands) => errands.connect());

chrome.debugger.onEvent.addListener((source, method, params) =>
  whenReady((errands) => errands.hearEvent(source, method, { ...params })),
);
chrome.debugger.onDetach.addListener(({ tabId }) => whenReady((errands) => errands.forget(tabId)));
// A new tab's own `openerTabId` names the tab that was in front, whichever opened it.
chrome.webNavigation.onCreatedNavigationTarget.addListener(({ tabId, sourceTabId }) =>
  whenReady((errands) => errands.hearPopUp(tabId, sourceTabId)),
);
chrome.runtime.onMessage.addListener((wish: Wish, _sender, reply) => {
  ready.then((errands) => errands.grant(wish)).then(reply, (error: Error) => reply(error.message));
  return true;
});
chrome.runtime.onStartup.addListener(connect);
chrome.alarms.onAlarm.addListener(connect);
void chrome.alarms.create({ periodInMinutes: 0.5 });
connect();
