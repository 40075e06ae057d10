import { clip } from '../../base/text.js';
import { isFloating } from '../looks.js';
import { signInForm } from '../sign-in-form.js';
import { snapshot } from '../snapshot.js';
import { descendants, lineage, parentOf } from '../tree.js';
import type { View } from './reports.js';

const MARKED = /active|selected|checked/i;
const STATES = ['aria-pressed', 'aria-selected', 'aria-sort'];
const MOST_NOTICES = 3;

function digestOf(text: string): string {
  let hash = 0;
  for (const character of text) hash = (Math.imul(hash, 31) + (character.codePointAt(0) ?? 0)) | 0;
  return `${text.length} ${hash}`;
}

function stateOf(element: Element): string {
  const isMarked = MARKED.test(element.getAttribute('class') ?? '') && !element.matches('input, textarea, select');
  return `${Number(isMarked)}${STATES.map((name) => element.getAttribute(name) ?? '').join('')}`;
}

function isNewIn(shown: ReadonlyMap<Element, number>, box: Element): boolean {
  return !shown.has(box) && shown.has(parentOf(box) ?? box);
}

/** What the page shows, and after which gesture each part of it appeared. */
export class Scenery {
  private shown = new Map<Element, number>();
  private lastLoss = 0;
  /** What opened while the pointer rested on its title: a look can come between the hovering and the click. */
  private readonly hovered = new WeakSet<Element>();

  look(gesture: number): View {
    const elements = descendants(document.body ?? document).filter((element) =>
      element.checkVisibility({ visibilityProperty: true }),
    );
    const earlier = this.shown;
    this.shown = new Map(elements.map((element) => [element, earlier.get(element) ?? gesture]));
    for (const box of elements.filter((element) => isNewIn(earlier, element))) {
      if (box.previousElementSibling?.matches(':hover:not(:focus-within)')) this.hovered.add(box);
    }
    if ([...earlier].some(([element, since]) => since < gesture && !this.shown.has(element))) this.lastLoss = gesture;
    const fresh = elements.filter((element) => this.shown.get(element) === gesture && element.textContent?.trim());
    const { lines, notices, heading, asksForSignIn } = snapshot();
    const { code, canSignOut } = signInForm();
    const said = (isWanted: (tone: string) => boolean): string[] =>
      notices
        .filter(({ tone }) => isWanted(tone))
        .slice(0, MOST_NOTICES)
        .map(({ text }) => clip(text, 200));
    return {
      type: 'view',
      heading: clip(heading || document.title, 100),
      digest: digestOf(
        lines.join('\n') +
          elements
            .map(stateOf)
            .join('')
            .replace(/0+/g, (run) => `${run.length}.`),
      ),
      hasOnlyOpened:
        this.lastLoss < gesture && fresh.length > 0 && fresh.every((part) => this.isInPopUp(part, gesture)),
      errors: said((tone) => tone === 'error'),
      messages: said((tone) => tone === 'success' || tone === 'neutral'),
      isSignIn: asksForSignIn === 'surely' || (code?.isNamed === true && !canSignOut),
    };
  }

  shownBy(element: Element): number | undefined {
    return this.shown.get(element) || undefined;
  }

  /** Whether it lies in something that has opened over the page since that gesture. */
  isInPopUp(element: Element, gesture: number): boolean {
    return lineage(element).some((box) => (this.shown.get(box) ?? -1) >= gesture && isFloating(box));
  }

  /** The title of a menu that holds the element and that hovering has opened, since the last look or before it. */
  hoveredTitleOf(element: Element): Element | undefined {
    const menu = lineage(element).findLast((box) => isNewIn(this.shown, box) || this.hovered.has(box));
    return menu && isFloating(menu) ? (menu.previousElementSibling ?? undefined) : undefined;
  }
}
