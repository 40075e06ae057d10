import { squeeze } from '../base/text.js';
import { childrenOf, innermost, isVisible, parentOf } from './tree.js';

const WORDLESS = new Set(['script', 'style', 'noscript', 'template', 'select', 'textarea', 'datalist', 'svg', 'head']);

const RAISED = '\u0001';

/** Raised digits after a price are its cents. After any other figure they must not pass for more of its digits. */
function joined(parts: readonly string[]): string {
  const text = parts.join('');
  if (!text.includes(RAISED)) return text;
  return text
    .replace(new RegExp(`(?<=\\p{Sc} ?[\\d,]+)${RAISED}(?=\\d\\d\\b)`, 'gu'), '.')
    .replace(new RegExp(`(?<=\\d)${RAISED}`, 'g'), '^')
    .replaceAll(RAISED, '');
}

/** Text for screen readers alone is `spoken`: it is rendered, but clipped to nothing. */
type Scope = 'seen' | 'spoken' | 'hidden';

/** Clipped to nothing, moved off the page, or commands that show only under the pointer. */
function isOutOfSight(element: Element, { position, overflow, opacity }: CSSStyleDeclaration): boolean {
  if (opacity === '0' && (element.matches('a, button') || element.querySelector('a, button'))) return true;
  if (position === 'static') return false;
  if (position === 'absolute' && overflow !== 'visible' && element.clientWidth <= 1) return true;
  const [own, around] = [element, parentOf(element) ?? element].map((box) => box.getBoundingClientRect().x);
  return Math.abs((own ?? 0) - (around ?? 0)) > innerWidth * 2;
}

function collectText(node: Node, parts: string[], scope: Scope, isLeftOut?: (element: Element) => boolean): void {
  if (node instanceof Text) parts.push(node.data.replace(/\s+/g, ' '));
  if (!(node instanceof Element) || WORDLESS.has(node.localName) || isLeftOut?.(node)) return;
  const style = getComputedStyle(node);
  const { display, visibility } = style;
  const isHidden = display !== 'contents' && (visibility !== 'visible' || !node.checkVisibility());
  if (isHidden && scope !== 'hidden') return;
  if (scope === 'seen' && isOutOfSight(node, style)) return;
  if (node instanceof HTMLImageElement) parts.push(` ${node.alt} `);
  if (node.localName === 'sup' && /^\d+$/.test(node.textContent ?? '')) parts.push(RAISED);
  let edge = '\n';
  if (display === 'inline' || display === 'contents') edge = node.localName === 'br' ? '\n' : '';
  else if (display.startsWith('inline') || display === 'table-cell') edge = ' ';
  parts.push(edge);
  for (const child of childrenOf(node)) collectText(child, parts, scope, isLeftOut);
  parts.push(edge);
}

/** The lines that a person sees in a node. Unlike `innerText`, it enters shadow roots and ignores `text-transform`. */
export function linesOf(node: Node, withHidden = false, isLeftOut?: (element: Element) => boolean): string[] {
  const parts: string[] = [];
  collectText(node, parts, withHidden ? 'hidden' : 'spoken', isLeftOut);
  return joined(parts).split('\n').map(squeeze).filter(Boolean);
}

export function textOf(node: Node): string {
  return linesOf(node).join(' ');
}

/** Without what is there for screen readers alone, unless that is all there is. */
export function seenTextOf(node: Node): string {
  const parts: string[] = [];
  collectText(node, parts, 'seen');
  return squeeze(joined(parts)) || textOf(node);
}

export function hasWords(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text);
}

/** The text that stands directly in an element, not in its children. */
export function ownText(element: Element): string {
  if (WORDLESS.has(element.localName)) return '';
  const texts = childrenOf(element).filter((node) => node instanceof Text);
  return squeeze(texts.map((node) => node.data).join(' '));
}

/** The innermost visible elements whose whole text passes `isWanted`. */
export function elementsSaying(
  pool: readonly Element[],
  wanted: string,
  isWanted: (text: string) => boolean,
): Element[] {
  // Laying text out is costly, so only what is near a text of about the right length is read.
  const longest = wanted.length + 30;
  const inPool = new Set(pool);
  const read = new Set<Element>();
  const found: Element[] = [];
  for (const start of pool) {
    const own = start instanceof HTMLImageElement ? start.alt : ownText(start);
    if (!own || own.length > longest || !wanted.toLowerCase().includes(firstLetter(own))) continue;
    for (let at: Element | undefined = start; at && inPool.has(at) && !read.has(at); at = parentOf(at)) {
      read.add(at);
      const text = textOf(at);
      if (text.length > longest) break;
      if (isWanted(text) && isVisible(at)) found.push(at);
    }
  }
  return innermost(found);
}

function firstLetter(text: string): string {
  return /[\p{L}\p{N}]/u.exec(text)?.[0].toLowerCase() ?? '';
}
