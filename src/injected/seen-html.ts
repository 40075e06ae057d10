import { fold } from '../base/text.js';
import type { Query } from './query.js';
import { heldBy, type Ref } from './references.js';
import { HEADINGS } from './roles.js';
import { sectionNamed } from './sections.js';
import { textOf } from './text.js';
import { childrenOf, descendants, isVisible, parentOf, selectAll } from './tree.js';

/** What a person sees of a page, or of a part of it, as plain HTML with whole addresses. */

const LEFT_OUT = 'script, style, noscript, template, svg, input, textarea, select, iframe, object, canvas';
const KEPT =
  /^(h[1-6]|p|br|hr|a|img|b|strong|i|em|s|del|code|pre|blockquote|[uo]l|li|table|thead|tbody|tfoot|tr|t[hd]|caption)$/;

function escaped(text: string): string {
  return text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

function attributesOf(element: Element): string {
  const address = (name: string, url: string): string =>
    /^(https?|mailto|tel):/.test(url) ? ` ${name}="${escaped(url)}"` : '';
  if (element instanceof HTMLAnchorElement) return address('href', element.href);
  return element instanceof HTMLImageElement ? `${address('src', element.src)} alt="${escaped(element.alt)}"` : '';
}

function htmlOf(node: Node): string {
  if (node instanceof Text) return escaped(node.data);
  if (!(node instanceof Element) || node.matches(LEFT_OUT)) return '';
  const { display } = getComputedStyle(node);
  if (display !== 'contents' && !node.checkVisibility({ visibilityProperty: true })) return '';
  const isFolded = node instanceof HTMLDetailsElement && !node.open;
  const children = childrenOf(node).filter((child) => !isFolded || child instanceof Element);
  const plain = display.startsWith('inline') || display === 'contents' ? 'span' : 'div';
  const tag = KEPT.test(node.localName) ? node.localName : plain;
  const start = `<${tag}${attributesOf(node)}>`;
  return /^(br|hr|img)$/.test(tag) ? start : `${start}${children.map(htmlOf).join('')}</${tag}>`;
}

/** A heading stands for all that is under it. Each text is one match. */
export function seenHtml({ css, find }: Pick<Query, 'css' | 'find'>): string[] {
  if (css !== undefined) return selectAll(css).filter(isVisible).map(htmlOf);
  const headings = selectAll(HEADINGS).filter((one) => isVisible(one) && fold(textOf(one)) === fold(find ?? ''));
  if (headings.length !== 1) return headings.map(htmlOf);
  const inside = new Set(sectionNamed(find ?? '', descendants()));
  const outermost = [...inside].filter((element) => !inside.has(parentOf(element) ?? document.body));
  const [heading] = headings;
  // Text can stand bare between the elements of a section.
  const withText = outermost.flatMap((element) => {
    const { previousSibling: before, nextSibling: after } = element;
    return [before, element, after].filter((node) => node === element || node instanceof Text);
  });
  const bare = heading?.nextSibling instanceof Text ? [heading.nextSibling] : [];
  const nodes = [...new Set([heading, ...bare, ...withText])].filter((node) => node !== null && node !== undefined);
  return [
    nodes
      .filter((node) => node === heading || !heading?.contains(node))
      .map(htmlOf)
      .join(''),
  ];
}

export function seenHtmlAt(ref: Ref): string {
  return htmlOf(heldBy(ref).element);
}
