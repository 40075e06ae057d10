import type { Fields } from '../../browser/extension/messages.js';
import { pause } from './pause.js';

const ATTEMPTS = 40;
const AGAIN_MS = 25;
const TYPES: Record<string, string> = { main_frame: 'Document', sub_frame: 'Document', ping: 'Ping' };

/** Runs in each frame of the tab. An emptied frame stays so when its extension shows it again; a removed one would be replaced. */
function emptyForeignFrames(): void {
  const roots: ParentNode[] = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll('*')) {
      const shadow = element instanceof HTMLElement && chrome.dom.openOrClosedShadowRoot(element);
      if (shadow) roots.push(shadow);
      if (!(element instanceof HTMLIFrameElement)) continue;
      const isSentByScript = !element.src && !element.contentDocument && !element.hasAttribute('sandbox');
      if (element.src.startsWith('chrome-extension:') || (isSentByScript && root !== document)) element.srcdoc = '';
    }
  }
}

/** Chrome lets no extension debug a tab that shows a frame of another. */
export async function attach(tabId: number): Promise<void> {
  for (let attempt = 1; ; attempt += 1) {
    try {
      return await chrome.debugger.attach({ tabId }, '1.3');
    } catch (error) {
      if (attempt === ATTEMPTS || !String(error).includes('different extension')) throw error;
    }
    await clearFrames(tabId);
  }
}

export async function clearFrames(tabId: number): Promise<undefined> {
  const target = { tabId, allFrames: true };
  await Promise.allSettled([
    chrome.scripting.executeScript({ target, func: emptyForeignFrames, injectImmediately: true }),
  ]);
  return pause(AGAIN_MS);
}

/** A request that left while the debugger was away, in the shape in which the server would have been asked about it. */
export function asPaused({
  requestId,
  url,
  method,
  type,
  requestBody,
}: chrome.webRequest.OnBeforeRequestDetails): Fields {
  const fields = Object.entries(requestBody?.formData ?? {}).map(([name, [value]]) => [name, String(value)]);
  const raw = requestBody?.raw?.map(({ bytes }) => new TextDecoder().decode(bytes)).join('');
  const body = raw ?? String(new URLSearchParams(fields));
  const bytes = btoa(Array.from(new TextEncoder().encode(body), (byte) => String.fromCharCode(byte)).join(''));
  const request = { url, method, headers: {}, hasPostData: body !== '', postDataEntries: [{ bytes }] };
  return { requestId: `gone-${requestId}`, request, resourceType: TYPES[type] ?? 'XHR', frameId: '', hasGone: true };
}
