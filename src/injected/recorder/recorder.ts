import { clip } from '../../base/text.js';
import { editorIn } from '../controls.js';
import { heldOf } from '../pointed-element.js';
import { documentId } from '../references.js';
import { selectAll } from '../tree.js';
import { Bar } from './bar.js';
import { Gestures } from './gestures.js';
import { BINDING, type Mode, type PageReport, type Report } from './reports.js';
import { Showings } from './showings.js';

/**
 * Runs in an isolated world of every frame. A script can raise trusted `input`, `change` and `submit` events, so a report
 * begins only with a trusted pointer, key, `beforeinput` or drop, and values are read from the fields themselves.
 */

const REST_MS = 250;
const LONGEST_UNREST_MS = 1500;
const MOST_REPEATED = 50;
const MOVING_KEYS = ['Tab', 'Shift', 'Escape'];
const OF_WIDGETS = /^(Enter|Tab|F2|Arrow(Up|Down)|Page(Up|Down))$/;
const OF_A_CLICK = ['mousedown', 'pointerup', 'mouseup', 'click', 'touchstart', 'touchend'];

const reported: string[] = [];
let mode: Mode = 'record';
let isSwallowing = false;
let timer: number | undefined;
let restlessSince: number | undefined;

/** A frame that is one rich text field of the page around it, which records it. */
function isEditor(): boolean {
  return frameElement !== null && editorIn(frameElement) !== undefined;
}

function send(json: string): void {
  (Reflect.get(globalThis, BINDING) as ((json: string) => void) | undefined)?.(json);
}

function report(body: Report): void {
  if (isEditor()) return;
  const whole: PageReport = { ...body, document: documentId, origin: self.origin, ordinal: reported.length };
  const json = JSON.stringify(whole);
  reported.push(json);
  send(json);
}

/** What is reported while the debugger is away reaches nobody. */
export function repeat(): void {
  reported.slice(-MOST_REPEATED).forEach(send);
}

const gestures = new Gestures(report);
const showings = new Showings(report);
const bar = new Bar(self === top, choose);

export function setMode(next: Mode): void {
  if (mode === 'off') reported.length = 0;
  else {
    gestures.catchUp();
    showings.catchUp();
  }
  listenInEditors();
  mode = next;
  bar.show(mode);
}

export function askForOneField(): void {
  showings.isOfOneField = true;
  bar.askForOneField();
}

function choose(next: Mode): void {
  setMode(next);
  report({ type: 'mode', mode: next });
}

function catchUpSoon(): void {
  restlessSince ??= performance.now();
  if (performance.now() - restlessSince > LONGEST_UNREST_MS) return;
  clearTimeout(timer);
  timer = window.setTimeout(() => {
    restlessSince = undefined;
    setMode(mode);
  }, REST_MS);
}

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function listen<Name extends keyof WindowEventMap>(
  name: Name,
  hear: (event: WindowEventMap[Name], target: Element) => void,
): void {
  function filtered(event: WindowEventMap[Name]): void {
    const [target] = event.composedPath();
    if (mode !== 'off' && event.isTrusted && target instanceof Element && target !== bar.host) hear(event, target);
  }
  addEventListener(name, filtered, { capture: true, passive: false });
}

function hearEditor({ isTrusted, currentTarget }: Event): void {
  const frame = (currentTarget as Window).frameElement;
  if (isTrusted && frame && mode === 'record') {
    gestures.type(frame);
    showings.type(frame, '');
  }
  catchUpSoon();
}

/** An editor writes its frame anew as it starts, which removes every listener. */
function listenInEditors(): void {
  for (const frame of selectAll('iframe')) {
    const view = editorIn(frame)?.ownerDocument.defaultView;
    for (const name of ['pointerdown', 'keydown', 'beforeinput']) view?.addEventListener(name, hearEditor, true);
  }
}

function mark(target: Element, purpose: 'collect' | 'proof'): void {
  const made = gestures.mark(target, purpose);
  if (!made) return;
  choose('record');
  bar.say(`Noted: ${clip(made.text, 60)}`);
}

listen('pointerdown', (event, target) => {
  isSwallowing = mode !== 'record';
  if (isSwallowing) swallow(event);
  if (mode === 'collect' || mode === 'proof') mark(target, mode);
  else if (event.button < 2) gestures.press(target, mode === 'hold');
  if (mode === 'record' && event.button === 0) showings.press(target);
  catchUpSoon();
});
listen('dblclick', () => showings.pressAgain());
for (const name of OF_A_CLICK) listen(name as 'click', (event) => isSwallowing && swallow(event));
listen('pointermove', (_event, target) => {
  if (mode === 'collect' || mode === 'proof') bar.frame(heldOf(target, true)?.element);
});
listen('keydown', (event, target) => {
  const { key, ctrlKey, metaKey, repeat, isComposing } = event;
  isSwallowing = false;
  if (mode === 'hold') swallow(event);
  if (key === 'Escape' && mode !== 'record') choose('record');
  else if (key === 'Enter' && !repeat && !isComposing)
    gestures.enter(target, ctrlKey || metaKey ? 'Control+Enter' : key, mode === 'hold');
  else if (key === ' ' && !heldOf(target, true)?.field) gestures.press(target, false);
  else if (!MOVING_KEYS.includes(key)) gestures.type(target);
  if (mode === 'record' && OF_WIDGETS.test(key)) showings.key(target, key);
  else if (mode === 'record' && key.length === 1 && !ctrlKey && !metaKey) showings.type(target, '');
  catchUpSoon();
});
for (const name of ['beforeinput', 'drop'] as const) listen(name, (_event, target) => gestures.type(target));
listen('beforeinput', ({ data, inputType }, target) =>
  showings.type(target, /Line|Paragraph/.test(inputType) ? '\n' : (data ?? '')),
);
for (const name of ['input', 'change'] as const) listen(name, catchUpSoon);
addEventListener('beforeunload', () => setMode(mode));
addEventListener('blur', () => setMode(mode));
addEventListener('DOMContentLoaded', () => setMode(mode));
new MutationObserver(catchUpSoon).observe(document, { childList: true, subtree: true });
catchUpSoon();
