import { coverOf } from './pointer.js';
import { PRESSABLE } from './roles.js';
import { closest, contains, isLaidOut, isVisible, lineage, selectAll } from './tree.js';

/** What lies in front: an open dialog, a panel over the page, or a question that a click has brought up. */

export const DIALOGS = 'dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]';

let lastPress: { element: Element; url: string; namesakes: Element[] } | undefined;

function notePress(event: Event): void {
  const [target] = event.composedPath();
  if (!event.isTrusted || !(target instanceof Element)) return;
  const element = closest(target, PRESSABLE) ?? target;
  const words = element.textContent?.trim();
  const namesakes = [...document.querySelectorAll(PRESSABLE)].filter(
    (other) => other.textContent?.trim() === words && other.checkVisibility(),
  );
  lastPress = { element, url: location.href, namesakes };
}

addEventListener('pointerdown', notePress, true);

export function isLayer(box: Element): boolean {
  return /fixed|absolute|sticky/.test(getComputedStyle(box).position);
}

function hasBackdrop(): boolean {
  const corner = document.elementFromPoint(2, innerHeight - 2);
  if (!corner || getComputedStyle(corner).position !== 'fixed') return false;
  const { width, height } = corner.getBoundingClientRect();
  return width > innerWidth * 0.9 && height > innerHeight * 0.9;
}

function isOpenOrOpening(dialog: Element): boolean {
  const isMoving = (box: Element): boolean => box.getAnimations().some(({ playState }) => playState === 'running');
  return isVisible(dialog) || (isLaidOut(dialog) && lineage(dialog).some(isMoving));
}

/** While a modal dialog is open, nothing else can be used. */
export function openDialog(): Element | undefined {
  const declared = selectAll('dialog:modal, [aria-modal=true]').findLast(isOpenOrOpening);
  return declared ?? (hasBackdrop() ? selectAll(DIALOGS).findLast(isOpenOrOpening) : undefined);
}

/** For an element behind a modal dialog: whether that came by itself, or is the last click's and may still be filling. */
export function dialogOver(element: Element): 'unasked' | 'asked' | undefined {
  const cover = coverOf(element);
  if (cover && (contains(element, cover) || contains(cover, element))) return undefined;
  const dialog = openDialog();
  if (!dialog || contains(dialog, element) || !isLaidOut(element)) return undefined;
  return lastPress?.url === location.href && !contains(dialog, lastPress.element) ? 'asked' : 'unasked';
}

function layersOf(element: Element, apartFrom: Element): Element[] {
  return lineage(element).filter((box) => !contains(box, apartFrom) && (isLayer(box) || box.matches(DIALOGS)));
}

/** Of several with one name, those that a person would mean: the one in the layer that covers the others, or that asks again. */
export function foremost(twins: readonly Element[]): Element[] {
  const { element: pressed, namesakes = [] } = lastPress ?? {};
  const asksAgain = (twin: Element): boolean =>
    pressed !== undefined && twins.includes(pressed) && !namesakes.includes(twin) && layersOf(twin, pressed).length > 0;
  if (twins.some(asksAgain)) return twins.filter(asksAgain);
  const isUnderTwin = (twin: Element): boolean => {
    const cover = coverOf(twin);
    const layers = cover ? layersOf(cover, twin) : [];
    return layers.some((layer) => twins.some((other) => contains(layer, other)));
  };
  const covered = twins.filter(isUnderTwin);
  return twins.filter((twin) => !covered.includes(twin));
}
