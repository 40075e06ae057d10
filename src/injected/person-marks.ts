import { type Marks, nameIn } from '../decide/person.js';
import { SIGN_OUT } from '../decide/sign-in-words.js';
import { PRESSABLE } from './roles.js';
import { ownText } from './text.js';
import { closest, descendants, lineage, selectAll } from './tree.js';

/** Sites name the person beside the way to sign out, or in a corner of their frame that the markup calls theirs. */

const FRAME =
  'header, nav, aside, [role=banner], [role=navigation], [id*=header], [id*=top], [class*=navbar], [class*=topbar]';
const CONTENT = 'main, [role=main], article, table:has(th), textarea, input:not([type=hidden], [type=submit])';
const OF_THE_PAGE =
  'h1, h2, time, option, script, style, [class*=crumb], [aria-current], [class*=notif], [role=status], [role=alert]';
const OF_A_PERSON = /user|avatar|profile|whoami|logged|signed.?in/i;
const LEAVING = /(log|sign)[-_]?(out|off)/i;
const MOST_ELEMENTS = 80;
const LONGEST_NAME = 80;

function isSignOut(element: Element): boolean {
  const address = element.getAttribute('href') ?? element.closest('form')?.getAttribute('action') ?? '';
  return LEAVING.test(address) || SIGN_OUT.test(element.textContent?.trim() ?? '');
}

function isSmall(element: Element): boolean {
  return (
    element.getElementsByTagName('*').length <= MOST_ELEMENTS &&
    !element.matches(CONTENT) &&
    !element.querySelector(CONTENT)
  );
}

/** The menu around it, with the button that opens that. In a bare page, its neighbours. */
function cornerOf(signOut: Element): Element[] {
  const corner = lineage(signOut)
    .slice(1, 6)
    .findLast((box) => box !== document.body && !box.contains(document.body) && isSmall(box));
  if (corner && corner.textContent?.trim() !== signOut.textContent?.trim()) return [corner];
  const { previousElementSibling } = corner ?? signOut;
  return previousElementSibling && isSmall(previousElementSibling) ? [previousElementSibling] : [];
}

function isPersonal(element: Element): boolean {
  const names = ['id', 'class', 'data-testid', 'itemprop'].map((name) => element.getAttribute(name));
  return (OF_A_PERSON.test(names.join(' ')) || /^\S+@\S+\.\w+$/.test(ownText(element))) && isSmall(element);
}

export function personMarks(): Marks {
  const marks: Marks = {};
  const note = (place: string, text: string): void => {
    if (text && text.length <= LONGEST_NAME && !marks[place]?.includes(text))
      marks[place] = [...(marks[place] ?? []), text];
  };
  for (const { name, content } of document.querySelectorAll('meta'))
    if (/user.?(login|name|id)$/i.test(name)) note(`id ${name}`, content);
  const framed = selectAll(FRAME).filter((part) => !closest(part, 'main, [role=main], article'));
  const corners = [
    ...selectAll(PRESSABLE).filter(isSignOut).flatMap(cornerOf),
    ...framed.flatMap((part) => descendants(part)).filter(isPersonal),
  ];
  for (const element of new Set(corners.flatMap((corner) => [corner, ...descendants(corner)]))) {
    if (closest(element, OF_THE_PAGE)) continue;
    const place = lineage(element)
      .slice(0, 3)
      .map(({ localName }) => localName)
      .join(' ');
    for (const text of [ownText(element), element.getAttribute('alt') ?? '']) note(place, nameIn(text));
  }
  return marks;
}
