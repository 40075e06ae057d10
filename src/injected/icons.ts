import { gist, meaningOf, plainWords } from '../decide/meaning.js';
import { classesOf } from './looks.js';
import { declaredLabels } from './names.js';
import { PRESSABLE } from './roles.js';
import { hasWords, textOf } from './text.js';
import { isVisible, parentOf } from './tree.js';

/** An icon with no name, by what its markup calls its picture. */

const PICTURES: Record<string, string> = {
  delete: 'trash trashcan bin garbage 🗑',
  edit: 'pencil pen ✎ ✏',
  view: 'eye 👁',
  copy: 'clone duplicate',
  print: 'printer 🖨',
  setting: 'gear cog ⚙',
};
/** In pixels. */
const WIDEST = 64;

function showsHand(element: Element | undefined): boolean {
  return element !== undefined && getComputedStyle(element).cursor === 'pointer';
}

function isNamelessIcon(element: Element): boolean {
  if (!element.matches(PRESSABLE) && (!showsHand(element) || showsHand(parentOf(element)))) return false;
  const isNamed = hasWords(textOf(element)) || element.hasAttribute('title') || declaredLabels(element).length > 0;
  return !isNamed && element.getBoundingClientRect().width <= WIDEST && isVisible(element);
}

function wordsOfPicture(icon: Element): string[] {
  return [icon, ...icon.querySelectorAll('*')].flatMap((part) => {
    const source = part.getAttribute('src') ?? (part.matches('use') ? part.outerHTML : '');
    const names = [
      classesOf(part),
      part.getAttribute('data-icon'),
      part.getAttribute('data-testid'),
      source.split('/').at(-1),
    ];
    return [...plainWords(names.join(' ')), ...textOf(part), ...getComputedStyle(part, '::before').content];
  });
}

export function iconsCalled(name: string, pool: readonly Element[]): Element[] {
  const [meaning = '', other] = meaningOf(name);
  if (other !== undefined) return [];
  const wanted = [meaning, gist(name), ...(PICTURES[meaning]?.split(' ') ?? [])];
  const isWanted = (icon: Element): boolean => {
    const words = wordsOfPicture(icon);
    // A picture that is struck through means the opposite.
    return (
      words.some((word) => wanted.includes(word)) && !words.some((word) => /^(off|slash|restore|undo)$/.test(word))
    );
  };
  return pool.filter(isNamelessIcon).filter(isWanted);
}
