import { formOf } from './roles.js';
import { contains } from './tree.js';

/** Keeps our own keys from doing harm where they were not aimed. Each guard lapses by itself. */

const LAPSE_MS = 20_000;

let typing: { box: Element; until: number; hasStrayed: boolean } | undefined;
let holdsFormsUntil = 0;

function stop(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

// A page can move the focus between our check and our key, and the text would land in another field.
function refuseStrayKey(event: Event): void {
  const [target] = event.composedPath();
  if (!typing || performance.now() > typing.until || !event.isTrusted || !(target instanceof Element)) return;
  if (
    contains(typing.box, target) ||
    (target instanceof HTMLElement && target.isContentEditable && contains(target, typing.box))
  )
    return;
  typing.hasStrayed = true;
  stop(event);
}

function refuseSending(event: Event): void {
  const [target] = event.composedPath();
  const sends =
    event.type === 'submit' ||
    (target instanceof Element && 'type' in target && target.type === 'submit' && formOf(target));
  if (sends && performance.now() < holdsFormsUntil) stop(event);
}

for (const type of ['keydown', 'beforeinput']) addEventListener(type, refuseStrayKey, true);
for (const type of ['click', 'submit']) addEventListener(type, refuseSending, true);

export function guardTyping(box: Element): void {
  typing = { box, until: performance.now() + LAPSE_MS, hasStrayed: false };
}

/** True if every key went to the box. */
export function endTyping(): boolean {
  const hasStrayed = typing?.hasStrayed;
  typing = undefined;
  return !hasStrayed;
}

/** Enter makes a chip of what was typed, or sends the form if the widget does not take it. */
export function holdForms(isHeld: boolean): void {
  holdsFormsUntil = isHeld ? performance.now() + LAPSE_MS : 0;
}
