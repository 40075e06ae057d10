import type { Offer } from './state.js';

/** Runs in the top frame of every page. It counts the page's WebMCP tools, and reads nothing else. */

interface ToolSource extends EventTarget {
  getTools(): Promise<{ window?: Window }[]>;
}

const source: ToolSource | undefined = Reflect.get(document, 'modelContext');

async function offer(): Promise<Offer> {
  const tools = (await source?.getTools()) ?? [];
  return { tools: tools.filter((tool) => (tool.window ?? window) === window).length, url: location.href };
}

let told = 0;

async function tell(): Promise<void> {
  const now = await offer();
  if (now.tools === told) return;
  told = now.tools;
  await chrome.runtime.sendMessage(now);
}

if (source?.getTools) {
  const update = (): void => void Promise.allSettled([tell()]);
  source.addEventListener('toolchange', update);
  chrome.runtime.onMessage.addListener((_question, _sender, reply) => {
    void offer().then(reply);
    return true;
  });
  update();
}
