import { formOf } from './roles.js';
import { contains, focusedElement, focusedIn } from './tree.js';

/** Keeps our own keys from doing harm where they were not aimed. Each guard lapses by itself. */

const LAPSE_MS = 20_000;

let typing: { box: Element; until: number; hasStrayed: boolean } | undefined;
let awaitingKey: { box: Element; refocus(): void; until: number } | undefined;
let isKeyLost = false;
let holdsFormsUntil = 0;
let hasHeldForm = false;

function stop(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function targetOfKey(event: Event): Element | undefined {
  const [target] = event.composedPath();
  return target instanceof Element ? focusedIn(target) : undefined;
}

// A page can move the focus between our check and our key, and the text would land in another field.
function refuseStrayKey(event: Event): void {
  const target = targetOfKey(event);
  if (!typing || performance.now() > typing.until || !event.isTrusted || !target) return;
  if (
    contains(typing.box, target) ||
    (target instanceof HTMLElement && target.isContentEditable && contains(target, typing.box))
  )
    return;
  typing.hasStrayed = true;
  stop(event);
}

function forgetKey(): void {
  awaitingKey = undefined;
}

function keepFocus(): void {
  const { box, refocus, until = 0 } = awaitingKey ?? {};
  const focused = focusedElement();
  if (box?.isConnected && performance.now() < until && !(focused && contains(box, focused))) refocus?.();
}

function takeKey(event: Event): void {
  const target = targetOfKey(event);
  if (!awaitingKey || !event.isTrusted || !target) return;
  isKeyLost = performance.now() < awaitingKey.until && !contains(awaitingKey.box, target);
  if (!/^(Control|Shift|Alt|Meta)$/.test((event as KeyboardEvent).key)) forgetKey();
  if (isKeyLost) stop(event);
}

function refuseSending(event: Event): void {
  const [target] = event.composedPath();
  const sends =
    event.type === 'submit' ||
    (target instanceof Element && 'type' in target && target.type === 'submit' && formOf(target));
  if (!sends || performance.now() >= holdsFormsUntil) return;
  hasHeldForm = true;
  stop(event);
}

for (const type of ['keydown', 'beforeinput']) addEventListener(type, refuseStrayKey, true);
addEventListener('keydown', takeKey, true);
addEventListener('pointerdown', forgetKey, true);
addEventListener('focusout', () => awaitingKey && setTimeout(keepFocus), true);
addEventListener('focusin', () => awaitingKey && queueMicrotask(keepFocus), true);
for (const type of ['click', 'submit']) addEventListener(type, refuseSending, true);

export function guardTyping(box: Element): void {
  forgetKey();
  typing = { box, until: performance.now() + LAPSE_MS, hasStrayed: false };
}

export function guardKey(box: Element, refocus: () => void): void {
  awaitingKey = { box, refocus, until: performance.now() + LAPSE_MS };
  isKeyLost = false;
}

export function wasKeyLost(): boolean {
  const wasLost = isKeyLost;
  isKeyLost = false;
  return wasLost;
}

/** True if every key went to the box. */
export function endTyping(): boolean {
  const hasStrayed = typing?.hasStrayed;
  typing = undefined;
  return !hasStrayed;
}

/** Enter makes a chip of what was typed, or sends the form if the widget does not take it. Says whether that was tried meanwhile. */
export function holdForms(isHeld: boolean): boolean {
  const wasTried = hasHeldForm;
  hasHeldForm = false;
  holdsFormsUntil = isHeld ? performance.now() + LAPSE_MS : 0;
  return wasTried;
}
