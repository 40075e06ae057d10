import { around, page } from './page.js';
import { isNewWindow, loadBehind, openBehind } from './pop-ups.js';

/** Links and forms that ask for a new window get one as `pop-ups.ts` opens it. */

const submitNatively = HTMLFormElement.prototype.submit;
const FORM_ATTRIBUTES = ['action', 'method', 'enctype', 'accept-charset'];

function targetOf(element: Element): string {
  return element.getAttribute('target') ?? document.querySelector('base[target]')?.getAttribute('target') ?? '';
}

/** Calls `finish` once the page's listeners have had the event and left it to the browser. */
function afterListeners(event: Event, path: readonly EventTarget[], finish: () => void): void {
  const over = new AbortController();
  function hear(heard: Event): void {
    if (heard !== event || (!event.cancelBubble && event.currentTarget !== path.at(-1))) return;
    over.abort();
    if (!event.defaultPrevented) finish();
  }
  for (const node of path) node.addEventListener(event.type, hear, { signal: over.signal });
}

function followLink(event: MouseEvent): void {
  const path = event.composedPath();
  const link = path.find((node) => node instanceof HTMLAnchorElement || node instanceof HTMLAreaElement);
  // Chrome neither holds nor ties to ours a tab that is opened by the middle button or with a key held.
  const asksForTab = event.button === 1 || event.ctrlKey || event.metaKey || event.shiftKey;
  if (!link || event.button > 1) return;
  afterListeners(event, path, () => {
    const target = asksForTab ? '_blank' : targetOf(link);
    const { href, relList } = link;
    if (!/^(https?|blob):/.test(href) || link.hasAttribute('download') || !(asksForTab || isNewWindow(target))) return;
    event.preventDefault();
    const isCutOff = relList.contains('noopener') || relList.contains('noreferrer');
    if (page.handling === 'person') open(href, '_blank', 'noopener');
    else loadBehind(href, target, !isCutOff && (target !== '_blank' || relList.contains('opener')));
  });
}

function inputFor([name, value]: [string, FormDataEntryValue]): HTMLInputElement {
  const input = Object.assign(document.createElement('input'), { name });
  if (typeof value === 'string') return Object.assign(input, { type: 'hidden', value });
  const transfer = new DataTransfer();
  if (value.name) transfer.items.add(value);
  return Object.assign(input, { type: 'file', files: transfer.files });
}

/** Sends a copy, since the page may change or remove its form before the tab is there. False if no window is asked for. */
function sendBehind(form: HTMLFormElement, submitter: HTMLElement | null): boolean {
  const attribute = (name: string): string | null => submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name);
  const target = attribute('target') ?? targetOf(form);
  if (!isNewWindow(target) || attribute('method') === 'dialog') return false;
  const copy = document.createElement('form');
  for (const name of FORM_ATTRIBUTES) copy.setAttribute(name, attribute(name) ?? '');
  const name = target === '_blank' ? `tab${Math.random()}` : target;
  copy.target = name;
  copy.hidden = true;
  copy.append(...[...new FormData(form, submitter)].map(inputFor));
  openBehind(name, () => {
    document.documentElement.append(copy);
    submitNatively.call(copy);
    setTimeout(() => Element.prototype.remove.call(copy));
  });
  return true;
}

export function keepTargetsBehind(): void {
  for (const type of ['click', 'auxclick'] as const) addEventListener(type, followLink, true);
  addEventListener(
    'submit',
    (event) => {
      const { target: form, submitter } = event;
      if (!event.isTrusted || !(form instanceof HTMLFormElement)) return;
      afterListeners(event, event.composedPath(), () => sendBehind(form, submitter) && event.preventDefault());
    },
    true,
  );
  around(HTMLFormElement.prototype, 'submit', 'value', (proceed, form) =>
    sendBehind(form, null) ? undefined : proceed(),
  );
  // The click on a link that is in no document does not reach the window.
  around(HTMLElement.prototype, 'click', 'value', (proceed, element) => {
    if (!element.isConnected) element.addEventListener('click', followLink, { capture: true, once: true });
    return proceed();
  });
}
