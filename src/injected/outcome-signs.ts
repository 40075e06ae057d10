import { clip } from '../base/text.js';
import { bestName, namesOfPressable } from './names.js';
import { BUTTONS, CONTROLS, formOf, NAVIGATION, PRESSABLE, TICKABLE } from './roles.js';
import { hasWords, linesOf, ownText } from './text.js';
import { closest, isDisabled, isVisible, lineage } from './tree.js';

/** What tells one page after a write from another, besides its messages. */

export interface FurtherSubmit {
  button: string;
  /** The values of its form's hidden inputs. */
  hidden: string[];
}

const FRAME = `${NAVIGATION}, aside, [role=complementary], [role=banner], body > :is(header, footer)`;
const DATA = 'table:has(th), [role=table], [role=grid], dl, li + li, li:has(+ li)';
const MOST_PROSE = 60;
const COMMITS =
  /^(confirm|submit|send|accept|agree|place|pay|finish|complete|bestätig|absenden|confirmer|envoyer|valider|confirmar|enviar|conferma|invia|bevestig)/i;
const LEAVES_ALONE =
  /\b(delete|remove|cancel|edit|change|back|print|copy|duplicate|archive|(un)?watch|(log|sign) ?out)\b/i;

/** The page's own words, as against its data and its controls. */
export function proseOf(pool: readonly Element[]): string[] {
  const blocks = new Set<Element>();
  for (const element of pool) {
    if (blocks.size === MOST_PROSE) break;
    if (!hasWords(ownText(element)) || closest(element, `${DATA}, ${FRAME}, ${PRESSABLE}, ${CONTROLS}, label, head`))
      continue;
    if (isVisible(element))
      blocks.add(lineage(element).find((box) => getComputedStyle(box).display !== 'inline') ?? element);
  }
  // A block that holds other blocks has only its first line to itself.
  return [...blocks].flatMap((block) => linesOf(block).slice(0, block.querySelector('br') ? 3 : 1));
}

function hasBoxes(form: HTMLFormElement): boolean {
  return [...form.querySelectorAll(CONTROLS)].some((control) => !control.matches(TICKABLE) && isVisible(control));
}

/** The buttons that send a form with nothing to fill in, or say that they commit: what a review page ends with. */
export function furtherSubmits(pool: readonly Element[]): FurtherSubmit[] {
  const buttons = pool.filter((element) => element.matches(BUTTONS) && !closest(element, `${FRAME}, ${DATA}`));
  return buttons.slice(0, 100).flatMap((button) => {
    const form = formOf(button);
    const posts =
      form?.getAttribute('method')?.toLowerCase() === 'post' && button.matches(':not([type]), [type=submit]');
    if ((!posts && !COMMITS.test(button.textContent?.trim() ?? '')) || !isVisible(button) || (form && hasBoxes(form)))
      return [];
    // What is done to the ticked rows of a list waits for nobody.
    if (isDisabled(button) && form?.querySelector(`:is(td, th) :is(${TICKABLE})`)) return [];
    const name = bestName(namesOfPressable(button));
    const hidden = [...(form?.querySelectorAll<HTMLInputElement>('input[type=hidden]') ?? [])].map(
      ({ value }) => value,
    );
    const isOther = !hasWords(name) || LEAVES_ALONE.test(name) || hidden.some((value) => /^delete$/i.test(value));
    return isOther ? [] : [{ button: clip(name, 100), hidden }];
  });
}
