import type { Fields } from '../../browser/extension/messages.js';

const RECORDED =
  /^(Runtime\.bindingCalled|Target\.attachedToTarget|Page\.(frame(Navigated|RequestedNavigation|StartedNavigating)|navigatedWithinDocument|downloadWillBegin))$/;

/** What the recorder needs of an event in a taught tab. Headers, form data and a prompt's answer stay in the browser. */
export function evidenceIn(method: string, params: Fields): Fields | undefined {
  if (method === 'Page.javascriptDialogClosed') return { result: params.result };
  if (method !== 'Network.requestWillBeSent') return RECORDED.test(method) ? params : undefined;
  const { type, frameId, request } = params as { type: string; frameId: string; request: Record<string, string> };
  const { method: verb, url = '', postData = '' } = request;
  if (verb === 'GET' && type !== 'Document') return undefined;
  const isQuery = /"query"\s*:\s*"/.test(postData) && !postData.includes('mutation');
  return { type, frameId, request: { method: verb, url: url.split('?')[0], postData: isQuery ? postData : undefined } };
}
