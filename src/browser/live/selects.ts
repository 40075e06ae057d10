import { unlessClosed } from '../cdp.js';
import type { Frame } from '../frame.js';
import type { Tab } from '../tab.js';

/** Runs in the page, in a world of its own. An adopted sheet is allowed by any content security policy. */
function restyle(isWanted: boolean): void {
  const world: typeof globalThis & { sheet?: CSSStyleSheet } = globalThis;
  if (!world.sheet) {
    world.sheet = new CSSStyleSheet();
    world.sheet.replaceSync(
      'select:not([multiple], [size]), select[size="1"], ::picker(select) { appearance: base-select !important }',
    );
  }
  const { sheet } = world;
  const roots: (Document | ShadowRoot)[] = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll('*')) if (element.shadowRoot) roots.push(element.shadowRoot);
    const others = root.adoptedStyleSheets.filter((adopted) => adopted !== sheet);
    const isThere = others.length < root.adoptedStyleSheets.length;
    if (isWanted && !isThere && root.querySelector('select')) root.adoptedStyleSheets = [...others, sheet];
    if (!isWanted && isThere) root.adoptedStyleSheets = others;
  }
}

async function restyleFrame({ id, cdp }: Frame, isWanted: boolean): Promise<void> {
  const world = await cdp.send('Page.createIsolatedWorld', { frameId: id, worldName: 'wbt-live' });
  await cdp.send('Runtime.evaluate', { expression: `(${restyle})(${isWanted})`, contextId: world.executionContextId });
}

/** The list of a native select is a window of its own, which no screencast shows. This makes it part of the page. */
export async function drawSelectsInPage(tab: Tab, isWanted: boolean): Promise<void> {
  const frames = (await unlessClosed(tab.frames())) ?? [];
  await Promise.allSettled(frames.map((frame) => restyleFrame(frame, isWanted)));
}
