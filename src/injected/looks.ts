import { isVisible } from './tree.js';

/** How an element is drawn. */

function isClear(colour: string): boolean {
  return /^rgba\(.*, 0\)$/.test(colour);
}

export function classesOf(element: Element): string {
  return element.getAttribute('class') ?? '';
}

export function isFloating(element: Element): boolean {
  return /absolute|fixed/.test(getComputedStyle(element).position);
}

export function hasBackground(element: Element): boolean {
  return !isClear(getComputedStyle(element).backgroundColor);
}

export function isOutlined(element: Element): boolean {
  const { borderBottomWidth, borderBottomColor, boxShadow } = getComputedStyle(element);
  const hasBorder = Number.parseFloat(borderBottomWidth) > 0 && !isClear(borderBottomColor);
  return (hasBorder || boxShadow !== 'none') && isVisible(element);
}

export function isFaint(element: Element): boolean {
  const [red = 0, green = 0, blue = 0, alpha = 1] = (getComputedStyle(element).color.match(/[\d.]+/g) ?? []).map(
    Number,
  );
  return 255 - (255 - (red + green + blue) / 3) * alpha > 112;
}
