import { bare, squeeze } from '../base/text.js';
import { hasBackground } from './looks.js';
import { perLook } from './per-call-cache.js';
import { hasWords, linesOf, ownText, textOf } from './text.js';
import { contains, isVisible, referredTo } from './tree.js';

/** What an element can be called, from the surest kind of name to the least sure. */
export interface Names {
  labels: string[];
  hints: string[];
  codes: string[];
  nearby: string[];
}

function attributes(element: Element, ...names: string[]): string[] {
  return names.map((name) => squeeze(element.getAttribute(name) ?? '')).filter(Boolean);
}

export function labelElementsOf(element: Element): Element[] {
  const { labels } = element as HTMLInputElement;
  return labels instanceof NodeList ? [...labels] : [];
}

const NUMBERING = /^\(?\d{1,3}[.)] ?(?=\p{L})/u;

/** A label's own words, if it has others too: a number before them, a badge, smaller print, or text that is not drawn. */
export function plainNamesOf(label: Node): string[] {
  const whole = textOf(label);
  let plain = whole;
  if (label instanceof Element && label.childElementCount > 0) {
    const sizeOf = (part: Element): number => Number.parseFloat(getComputedStyle(part).fontSize);
    const worded = [label, ...label.querySelectorAll('*')].filter((part) => hasWords(ownText(part)) && isVisible(part));
    const size = Math.max(...worded.map(sizeOf));
    const isBadge = (part: Element): boolean => part !== label && hasBackground(part);
    const main = worded.filter((part) => sizeOf(part) === size && !isBadge(part) && !part.matches('option'));
    const isAside = (part: Element): boolean => !main.some((one) => contains(part, one));
    plain = linesOf(label, false, isAside)[0] ?? whole;
  }
  plain = plain.replace(NUMBERING, '');
  return plain !== whole && hasWords(plain) ? [plain] : [];
}

const labelsOf = perLook((element: Element): readonly string[] => {
  // A combobox often lists its own value among its labels.
  const others = referredTo(element, 'aria-labelledby').filter((label) => !contains(element, label));
  const labelledBy = others.map((label) => linesOf(label, !label.checkVisibility()).join(' ')).join(' ');
  const labelLines = labelElementsOf(element).map((label) => linesOf(label, !label.checkVisibility()));
  // A label that wraps its field often holds a line of help below the name.
  const labels = labelLines.flatMap((lines) => [lines[0] ?? '', lines.join(' ')]);
  const plain = [...labelElementsOf(element), ...others.slice(0, 1)].flatMap(plainNamesOf);
  return [...labels, labelledBy, ...attributes(element, 'aria-label'), ...plain].filter(hasWords);
});

/** Names given by markup: `aria-labelledby`, `aria-label` and `<label>`. */
export function declaredLabels(element: Element): string[] {
  return [...labelsOf(element)];
}

export function hintsOf(element: Element): string[] {
  return attributes(element, 'placeholder', 'aria-placeholder', 'data-placeholder', 'title');
}

/** An editor has no placeholder of its own, and has its style sheet draw one. */
export function drawnHintsOf(editor: Element): string[] {
  return [editor, ...(editor.firstElementChild ? [editor.firstElementChild] : [])].flatMap((part) => {
    const content = part.ownerDocument.defaultView?.getComputedStyle(part, '::before').content ?? '';
    return [/^"(.+)"$/.exec(content)?.[1] ?? '', ...hintsOf(part)].filter(hasWords);
  });
}

export function codesOf(element: Element): string[] {
  return attributes(element, 'name', 'id', 'data-testid');
}

/** A tab such as "Issues 45" keeps its name while the count in its badge changes. */
export function nameWithoutBadge(element: Element): string | undefined {
  const [, name, count] = /^(.*\p{L}.*) (\d[\d,.k+]*)$/u.exec(textOf(element)) ?? [];
  const isBadge = (part: Element): boolean =>
    textOf(part) === count && /badge|count|label|pill/i.test(part.getAttribute('class') ?? '');
  return count !== undefined && [...element.querySelectorAll('*')].some(isBadge) ? name : undefined;
}

/** What icons have said when the pointer rested on them. */
export const tooltips = new WeakMap<Element, string>();

export function namesOfPressable(element: Element): Names {
  const face = element instanceof HTMLInputElement ? element.value || element.alt || element.type : textOf(element);
  const icons = [...element.querySelectorAll('svg > title, [aria-label]')].map(
    (icon) => icon.getAttribute('aria-label') ?? squeeze(icon.textContent ?? ''),
  );
  return {
    labels: [face, ...declaredLabels(element), ...(face ? [] : icons)].filter(Boolean),
    hints: [tooltips.get(element) ?? [], hintsOf(element)].flat(),
    codes: codesOf(element),
    nearby: [],
  };
}

/** The words near a field are costly in a long table of tick boxes, and not needed to tell what a page says. */
export function withNearby(names: Omit<Names, 'nearby'>, find: () => string[]): Names {
  let nearby: string[] | undefined;
  return {
    ...names,
    get nearby(): string[] {
      nearby ??= find();
      return nearby;
    },
    set nearby(others: string[]) {
      nearby = others;
    },
  };
}

export function bestName(names: Names): string {
  return bare(names.labels[0] ?? names.nearby[0] ?? names.hints[0] ?? names.codes[0] ?? '');
}
