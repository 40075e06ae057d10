/** Walking the page as it is drawn: through shadow roots and their slots. */

/** Only the browser's protocol can hand a closed root over. */
const closedRoots = new WeakMap<Element, ShadowRoot>();
const askedAbout = new WeakSet<Element>();
const MOST_HOSTS = 200;

export function shadowOf(element: Element): ShadowRoot | undefined {
  return element.shadowRoot ?? closedRoots.get(element);
}

export function keepClosedRoot(root: ShadowRoot): void {
  closedRoots.set(root.host, root);
}

/** The custom elements that may have a closed root. */
export function possibleHosts(): Element[] {
  const isPossible = (element: Element): boolean =>
    element.localName.includes('-') && !shadowOf(element) && !askedAbout.has(element) && element.matches(':defined');
  return descendants().filter(isPossible).slice(0, MOST_HOSTS);
}

export function takePossibleHosts(): Element[] {
  const hosts = possibleHosts();
  for (const host of hosts) askedAbout.add(host);
  return hosts;
}

export function descendants(root: ParentNode = document, into: Element[] = []): Element[] {
  const own = root instanceof Element && shadowOf(root);
  if (own) descendants(own, into);
  const elements = root.querySelectorAll('*');
  // By index, which is several times as quick as the list's iterator.
  for (let index = 0; index < elements.length; index += 1) {
    const element = elements[index] as Element;
    into.push(element);
    const shadow = shadowOf(element);
    if (shadow) descendants(shadow, into);
  }
  return into;
}

export function selectAll(selector: string, root: ParentNode = document): Element[] {
  const all = descendants(root);
  const hasShadows = (root instanceof Element && shadowOf(root)) || all.some(shadowOf);
  return hasShadows ? all.filter((element) => element.matches(selector)) : [...root.querySelectorAll(selector)];
}

export function parentOf(node: Element | Text): Element | undefined {
  const parent = node.assignedSlot ?? node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : undefined;
}

export function childrenOf(element: Element): Node[] {
  if (element instanceof HTMLSlotElement) return element.assignedNodes({ flatten: true });
  return [...(shadowOf(element) ?? element).childNodes];
}

/** What is drawn inside an element. Unlike `descendants`, that includes what is slotted into it from outside. */
export function drawnInside(element: Element): Element[] {
  const children = childrenOf(element).filter((child) => child instanceof Element);
  return children.flatMap((child) => [child, ...drawnInside(child)]);
}

/** The element and its ancestors, innermost first. */
export function lineage(element: Element): Element[] {
  const line: Element[] = [];
  for (let at: Element | undefined = element; at; at = parentOf(at)) line.push(at);
  return line;
}

export function closest(element: Element, selector: string): Element | undefined {
  return lineage(element).find((ancestor) => ancestor.matches(selector));
}

export function contains(outer: Element, inner: Element): boolean {
  if (outer.contains(inner)) return true;
  const isInPlainTree = inner.getRootNode() === document && outer.getRootNode() === document;
  return !isInPlainTree && lineage(inner).includes(outer);
}

export function isBefore(first: Element, second: Element): boolean {
  return (first.compareDocumentPosition(second) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
}

export function commonAncestor(elements: readonly Element[]): Element {
  const [first = document.body] = elements;
  return lineage(first).find((ancestor) => elements.every((element) => contains(ancestor, element))) ?? document.body;
}

/** Those that hold none of the others. */
export function innermost(elements: readonly Element[]): Element[] {
  const holders = new Set(elements.flatMap((element) => lineage(element).slice(1)));
  return elements.filter((element) => !holders.has(element));
}

/** The elements that an attribute such as `aria-describedby` lists by id. */
export function referredTo(element: Element, attribute: string): Element[] {
  const root = element.getRootNode() as Document | ShadowRoot;
  const ids = element.getAttribute(attribute)?.split(/\s+/) ?? [];
  return ids.flatMap((id) => root.getElementById(id) ?? []);
}

/** A code editor keeps the box that takes its keys in a holder of no height. */
function isClippedAway(element: Element): boolean {
  const holder = element.localName === 'textarea' ? element.parentElement : null;
  return holder?.clientHeight === 0 && getComputedStyle(holder).overflow === 'hidden';
}

/** Takes up room where a person could scroll to, even if it only shows under the pointer. */
export function isLaidOut(element: Element): boolean {
  if (!element.checkVisibility({ visibilityProperty: true })) {
    return getComputedStyle(element).display === 'contents' && [...element.children].some(isLaidOut);
  }
  const box = element.getBoundingClientRect();
  // A link around floated or positioned content has no size of its own.
  if (box.width === 0 || box.height === 0) {
    return getComputedStyle(element).overflow === 'visible' && [...element.children].some(isLaidOut);
  }
  if (box.width <= 1 || box.height <= 1 || isClippedAway(element)) return false;
  if (box.right + scrollX > 0 && box.bottom + scrollY > 0) return true;
  // Off the page's top or left: hidden there, unless a box around it was scrolled.
  return lineage(element).some(
    (box) => box !== document.scrollingElement && (box.scrollTop > 0 || box.scrollLeft !== 0),
  );
}

export function isVisible(element: Element): boolean {
  if (!isLaidOut(element)) return false;
  return element.checkVisibility({ opacityProperty: true }) || getComputedStyle(element).display === 'contents';
}

export function isDisabled(element: Element): boolean {
  return element.matches(':disabled') || closest(element, '[aria-disabled=true], [inert]') !== undefined;
}

export function focusedElement(): Element | undefined {
  return document.activeElement ? focusedIn(document.activeElement) : undefined;
}

/** The element itself, unless the focus is inside its shadow root. */
export function focusedIn(element: Element): Element {
  const inner = shadowOf(element)?.activeElement;
  return inner ? focusedIn(inner) : element;
}
