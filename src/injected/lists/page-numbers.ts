import { plainDigits } from '../../decide/list-counts.js';
import { ownText, textOf } from '../text.js';
import { contains, isBefore, isVisible, lineage } from '../tree.js';
import { isOff } from './controls.js';

const CURRENT =
  '[aria-current]:not([aria-current=false]), [class*=active i], [class*=current i], [class*=selected i], [class*=this-page i]';

export interface PageNumbers {
  /** Absent on the last page. */
  next?: Element;
  /** The lowest that is offered before the marked one. */
  earlier?: Element;
}

export function pageNumbersAmong(controls: readonly Element[]): PageNumbers | undefined {
  const numberOf = (element: Element): number =>
    Number(/^(?:page )?(\d{1,6})$/i.exec(plainDigits(textOf(element)))?.[1] ?? Number.NaN);
  for (const control of controls.filter((element) => numberOf(element) > 0)) {
    for (const strip of lineage(control)
      .slice(1, 4)
      .filter((box) => (box.textContent?.length ?? 0) < 1500)) {
      const numbers = [...strip.querySelectorAll('*')].filter(
        (part) => /^\p{Nd}+$/u.test(ownText(part)) && isVisible(part),
      );
      const isMarked = (part: Element): boolean =>
        lineage(part)
          .slice(0, lineage(part).indexOf(strip))
          .some((box) => box.matches(CURRENT) && textOf(box) === textOf(part));
      const isPlain = (part: Element): boolean => !controls.some((other) => contains(other, part) && !isOff(other));
      const loose = [...strip.childNodes].flatMap((node) =>
        node instanceof Text ? (/^[\s|[(]*(\d+)[\s|\])]*$/.exec(plainDigits(node.data))?.[1] ?? []) : [],
      );
      const marked = numbers.find(isMarked) ?? numbers.find(isPlain);
      const at = marked ? Number(plainDigits(ownText(marked))) : Number(loose[0]);
      const own = controls.filter((other) => contains(strip, other));
      if (!own.some((other) => Math.abs(numberOf(other) - at) === 1)) continue;
      const dots = own.findLast(
        (other) => /^(\.\.\.|…)$/.test(textOf(other)) && marked !== undefined && isBefore(marked, other),
      );
      return {
        next: own.find((other) => numberOf(other) === at + 1) ?? dots,
        earlier: own.find((other) => numberOf(other) > 0 && numberOf(other) < at),
      };
    }
  }
  return undefined;
}
