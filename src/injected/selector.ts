import type { Ref } from './references.js';
import { controlAt } from './references.js';
import { descendants } from './tree.js';

export interface Selector {
  css: string;
  /** Which of its matches is meant, where shadow roots are so alike that no selector tells them apart. */
  nth?: number;
}

function shortSelectors(element: Element): string[] {
  const tag = CSS.escape(element.localName);
  const byAttribute = ['name', 'aria-label', 'placeholder', 'type'].flatMap((name) => {
    const value = element.getAttribute(name);
    return value && !/["\\\n{]/.test(value) ? [`${tag}[${name}="${value}"]`] : [];
  });
  return [...(element.id ? [`#${CSS.escape(element.id)}`] : []), ...byAttribute];
}

function cssOf(element: Element, pool: readonly Element[]): string {
  const isUnique = (css: string): boolean => pool.every((other) => other === element || !other.matches(css));
  const short = shortSelectors(element).find(isUnique);
  if (short) return short;
  const { parentElement, parentNode, localName } = element;
  const kin = [...(parentNode?.children ?? [])].filter((other) => other.localName === localName);
  const own = CSS.escape(localName) + (kin.length > 1 ? `:nth-of-type(${kin.indexOf(element) + 1})` : '');
  return parentElement && localName !== 'body' ? `${cssOf(parentElement, pool)} > ${own}` : own;
}

/** A CSS selector that matches this element and no other in its frame. */
export function selectorFor(element: Element): Selector {
  const pool = descendants();
  const css = cssOf(element, pool);
  const matches = pool.filter((other) => other.matches(css) && (other === element || other.checkVisibility()));
  return { css, nth: matches.length > 1 ? matches.indexOf(element) + 1 : undefined };
}

export function selectorOf(ref: Ref): Selector {
  return selectorFor(controlAt(ref));
}
