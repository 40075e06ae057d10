import { around, page, signal } from './page.js';
import { OPENING_KEY, POP_UP_GUARDED } from './signals.js';
import { StandIn } from './stand-in.js';

/**
 * Chrome brings every new window to the front, unless it is opened while Ctrl and Enter are being pressed. So the page
 * asks the server for that key, opens a blank tab under it, and loads that once the server guards it.
 */

const nativeOpen = window.open.bind(window);
const standIns = new WeakMap<object, Window>();
const byName = new Map<string, Window>();
let openings: Promise<unknown> = Promise.resolve();

function next<Kind extends Event>(target: EventTarget, type: string, take: (event: Kind) => boolean): Promise<void> {
  const over = new AbortController();
  return new Promise((resolve) => {
    const hear = (event: Event): void => {
      if (!take(event as Kind)) return;
      over.abort();
      resolve();
    };
    target.addEventListener(type, hear, { capture: true, signal: over.signal });
  });
}

async function guardedTab(): Promise<Window | null> {
  let tab = null as Window | null;
  const pressed = next<KeyboardEvent>(window, 'keydown', (event) => {
    if (event.key !== OPENING_KEY) return false;
    event.preventDefault();
    event.stopImmediatePropagation();
    tab = nativeOpen();
    return true;
  });
  const guarded = next(performance, POP_UP_GUARDED, () => true);
  // The key goes to the frame that has the focus.
  if (!document.hasFocus() || document.activeElement?.matches('iframe, frame')) focus();
  signal('pop_up');
  await Promise.all([pressed, guarded]);
  return tab;
}

/** Opens a tab in the background, and has `load` send it on its way. */
export function openBehind(name: string, load: (tab: Window) => void): Window {
  const standIn = new StandIn();
  if (name) byName.set(name, standIn.window);
  const opening = openings.then(guardedTab).then((tab) => {
    if (!tab) return;
    tab.name = name;
    standIns.set(tab, standIn.window);
    load(tab);
    standIn.become(tab);
  });
  openings = Promise.allSettled([opening]);
  return standIn.window;
}

function holdsFrame(holder: Window, name: string): boolean {
  const nameOf = (frame: Window): string | undefined => {
    try {
      return frame.name;
    } catch {
      return undefined;
    }
  };
  const isNamed = [...document.querySelectorAll('iframe, frame')].some((frame) => frame.getAttribute('name') === name);
  const frames = Array.from({ length: holder.length }, (_unused, index) => holder[index] as Window);
  return isNamed || nameOf(holder) === name || frames.some((frame) => holdsFrame(frame, name));
}

/** Whether a link, form or script that names this target gets a new window. */
export function isNewWindow(target: string): boolean {
  if (page.handling === 'person' || /^(|_self|_parent|_top)$/i.test(target)) return false;
  const windows = [top, opener?.top].filter(Boolean);
  return byName.get(target)?.closed !== false && !windows.some((holder) => holdsFrame(holder, target));
}

export function loadBehind(url: string, target: string, hasOpener: boolean): Window {
  const address = url && new URL(url, document.baseURI).href;
  return openBehind(/^_blank$/i.test(target) ? '' : target, (tab) => {
    if (!hasOpener) tab.opener = null;
    if (address) tab.location.replace(address);
  });
}

export function keepPopUpsBehind(): void {
  around(window, 'open', 'value', (proceed, _self, [url = '', name, features = '']) => {
    const target = String(name || '_blank');
    const earlier = byName.get(target);
    if (earlier && !earlier.closed)
      return Object.assign(earlier, url && { location: new URL(String(url), document.baseURI).href });
    if (!isNewWindow(target)) return proceed();
    const hasOpener = !/\bno(opener|referrer)\b(?!=(0|no|false))/i.test(String(features));
    const popUp = loadBehind(String(url ?? ''), target, hasOpener);
    return hasOpener ? popUp : null;
  });
  // This is what `open` means in an attribute such as "onclick".
  around(Document.prototype, 'open', 'value', (proceed, _self, args) =>
    args.length < 3 ? proceed() : Reflect.apply(open, window, args),
  );
  around(MessageEvent.prototype, 'source', 'get', (proceed) => standIns.get(proceed() as object) ?? proceed());
  // A page may give up a file's address as soon as it has asked for the pop-up.
  around(URL, 'revokeObjectURL', 'value', (proceed) => void openings.then(proceed));
}
