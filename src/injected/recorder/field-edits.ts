import { CODE } from '../../decide/sign-in-words.js';
import type { Field } from '../field.js';
import { type FieldState, identityOf, isSecretBox, secretBoxes, stateOf } from '../field-state.js';
import { withoutMembers } from '../fields.js';
import { fieldsNow } from '../pointed-element.js';
import { heldBy } from '../references.js';
import { wordsOf } from '../second-factor.js';
import { signInForm } from '../sign-in-form.js';
import { contains, lineage } from '../tree.js';

export interface Touched {
  number: number;
  field: Field;
  /** As last reported. */
  state: FieldState;
  isBeside: boolean;
}

const CARD_SECRET = /cc-(number|csc)|\b(cv[vc]2?|pin)\b/i;
const MOST_FOLLOWED = 4;
const MOST_LEVELS = 4;

export function holdsSecret(field: Field): boolean {
  const { control, type } = field;
  if (type !== 'text_box') return false;
  const words = wordsOf(field);
  const { code } = signInForm();
  const isCodeBox = code?.isNamed && code.boxes.some(({ ref }) => heldBy(ref).field?.control === control);
  return (
    isSecretBox(control) ||
    /(current|new)-password/.test(words) ||
    CODE.test(words) ||
    CARD_SECRET.test(words) ||
    isCodeBox === true
  );
}

/** Whether it is a box or the button of the page's sign-in form. The rest of such a page can be a chore. */
export function isOfSignInForm(element: Element): boolean {
  const { username, password, code, remember, button } = signInForm();
  return [username, password, button, ...remember, ...(code?.boxes ?? [])].some((part) => {
    const held = part && heldBy(part.ref);
    return held?.element === element || held?.field?.control === element;
  });
}

/** A "show password" button changes a box's type, so each is noted while it is still masked. */
export function noteSecretBoxes(): void {
  for (const { control } of fieldsNow(false)) if (isSecretBox(control)) secretBoxes.add(control);
}

/** The only field in the box around a control, such as the date that a calendar's button belongs to. */
export function fieldBeside(element: Element): Field | undefined {
  const fields = withoutMembers(fieldsNow(true));
  for (const box of lineage(element).slice(1, MOST_LEVELS + 1)) {
    const [only, other] = fields.filter(({ face }) => contains(box, face));
    if (only) return other || box.matches('body, form, main') ? undefined : only;
  }
  return undefined;
}

/** The fields that the person has lately put a hand to. No other field's change is theirs. */
export class Touches {
  private followed: Touched[] = [];

  add(touched: Touched): void {
    const others = this.followed.filter(({ field }) => field.control !== touched.field.control);
    // The first of them can be the dropdown in whose pop-up the others are.
    this.followed = [...others, touched].slice(-MOST_FOLLOWED);
  }

  /** Those whose value is no longer the reported one. */
  changed(): Touched[] {
    return this.followed.filter((touched) => {
      const { field, state: earlier } = touched;
      const isSame = (other: Field): boolean => other.type === field.type && identityOf(other) === earlier.identity;
      const now = field.control.isConnected ? field : fieldsNow(true).find(isSame);
      if (!now || isSecretBox(now.control)) return false;
      touched.state = stateOf(now);
      return JSON.stringify(touched.state.value) !== JSON.stringify(earlier.value);
    });
  }
}
