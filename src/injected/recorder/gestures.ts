import { effectOfClick, effectOfEnter, isSearchBox } from '../click-effect.js';
import type { Field } from '../field.js';
import { stateOf } from '../field-state.js';
import { bestName } from '../names.js';
import { dismissalBy } from '../overlays.js';
import { groupOf, heldOf } from '../pointed-element.js';
import { type Held, hold } from '../references.js';
import { PRESSABLE } from '../roles.js';
import { namingsOf } from '../suggest-names.js';
import { closest, contains, lineage, parentOf } from '../tree.js';
import { Scenery } from './appearances.js';
import { fieldBeside, holdsSecret, isOfSignInForm, noteSecretBoxes, type Touched, Touches } from './field-edits.js';
import { markOf } from './marks.js';
import type { Mark, Report } from './reports.js';
import { aimAt, lineOf } from './targets.js';

const WITH_POP_UPS = ['text', 'listbox', 'date', 'dateParts', 'listPair'];

function showsHand(element: Element): boolean {
  return getComputedStyle(element).cursor === 'pointer';
}

/** A box that a script has made clickable is named by its words, and not by the icon in it. */
function pressedPart(held: Held): Held {
  if (held.element.matches(PRESSABLE) || held.element.textContent?.trim()) return held;
  const whole = lineage(held.element).find((box) => showsHand(box) && !showsHand(parentOf(box) ?? box));
  return whole ? { element: whole } : held;
}

/** Turns a person's real clicks and keys in one document into reports. Each comes before the page has acted on it. */
export class Gestures {
  private readonly scenery = new Scenery();
  private readonly touches = new Touches();
  private count = 0;
  private lastView = '';
  private isSignIn = false;
  private lastPressed?: Element;
  /** The field that is being worked on, and the one in whose pop-up that may be. */
  private current?: Touched;
  private outer?: Touched;

  constructor(private readonly report: (report: Report) => void) {}

  /** Tells what has changed since the last time. */
  catchUp(): void {
    if (!document.body) return;
    noteSecretBoxes();
    const view = this.scenery.look(this.count);
    this.isSignIn = view.isSignIn;
    for (const { number, state } of this.touches.changed()) this.report({ type: 'value', of: number, field: state });
    if (JSON.stringify(view) !== this.lastView) this.report(view);
    this.lastView = JSON.stringify(view);
  }

  press(hit: Element, isHeld: boolean): void {
    const title = this.scenery.hoveredTitleOf(hit);
    this.catchUp();
    const held = heldOf(hit);
    if (held?.field) this.touch(held.field, hit, false);
    if (!held || held.field) return;
    const pressed = pressedPart(held);
    const { element } = pressed;
    // A password that the browser has filled in is never touched.
    if (this.isSignIn && isOfSignInForm(element)) this.report({ type: 'secret', label: '' });
    const isControl = element.matches(PRESSABLE) || showsHand(element);
    const beside = isControl && !this.hostOf(hit) ? fieldBeside(element) : undefined;
    if (beside && !holdsSecret(beside)) this.touch(beside, hit, true);
    const within = beside && this.current?.field.control === beside.control ? this.current : this.hostOf(hit);
    const isByHovering = title && !(this.lastPressed && contains(parentOf(title) ?? title, this.lastPressed));
    const menu = isByHovering ? namingsOf(hold(heldOf(title) ?? { element: title })) : undefined;
    const namings = namingsOf(hold(pressed));
    this.count += 1;
    this.report({
      type: 'press',
      number: this.count,
      shownBy: this.scenery.shownBy(element),
      within: within?.number,
      aim: aimAt(namings.own, namings, 'click'),
      effect: effectOfClick(namings.own.ref),
      isControl,
      leadsToFile: namings.leadsToFile,
      dismissal: dismissalBy(element),
      hover: menu && aimAt(menu.own, menu, 'click'),
      isHeld,
    });
    this.lastPressed = element;
    this.current = within;
    this.outer = within;
  }

  /** Any key or paste in a field. */
  type(target: Element): void {
    const { current } = this;
    if (
      current &&
      !current.isBeside &&
      [current.field.face, current.field.control].some((part) => contains(part, target))
    )
      return;
    const field = heldOf(target)?.field;
    if (!field) return;
    this.catchUp();
    this.touch(field, target, false);
  }

  enter(target: Element, key: string, isHeld: boolean): void {
    const field = heldOf(target)?.field;
    if (!field && closest(target, PRESSABLE)) this.press(target, isHeld);
    else this.type(target);
    if (!field || (key === 'Enter' && (field.type === 'rich_text' || target.matches('textarea')))) return;
    this.catchUp();
    this.count += 1;
    const isSearch = isSearchBox(hold({ element: target }));
    const within = (this.outer ?? this.current)?.number;
    this.report({ type: 'enter', number: this.count, within, key, effect: effectOfEnter(target), isSearch, isHeld });
  }

  mark(hit: Element, purpose: Mark['purpose']): Mark | undefined {
    this.catchUp();
    const held = heldOf(hit);
    if (!held || (held.field && holdsSecret(held.field))) return undefined;
    const mark = markOf(purpose, namingsOf(hold(held)));
    this.report(mark);
    return mark;
  }

  private hostOf(element: Element): Touched | undefined {
    const { outer } = this;
    if (!outer || !WITH_POP_UPS.includes(outer.state.mechanism)) return undefined;
    return this.scenery.isInPopUp(element, outer.number) ? outer : undefined;
  }

  private touch(member: Field, hit: Element, isBeside: boolean): void {
    if (holdsSecret(member) || (this.isSignIn && isOfSignInForm(member.control))) {
      this.report({ type: 'secret', label: bestName(member.names) });
      return;
    }
    const field = groupOf(member) ?? member;
    const same = [this.current, this.outer].find((touched) => touched?.field.control === field.control);
    if (same && (isBeside || !same.isBeside)) {
      this.current = same;
      return;
    }
    const within = this.hostOf(hit);
    const namings = namingsOf(hold({ element: field.face, field }));
    this.count += 1;
    this.current = { number: this.count, field, state: stateOf(field), isBeside };
    this.outer = within ?? this.current;
    this.lastPressed = hit;
    this.touches.add(this.current);
    this.report({
      type: 'touch',
      number: this.count,
      shownBy: this.scenery.shownBy(field.face),
      within: within?.number,
      aim: aimAt(namings.own, namings, 'field'),
      field: this.current.state,
      isSearch: field.type === 'text_box' && isSearchBox(namings.own.ref),
      isBeside,
      line: lineOf(namings),
    });
  }
}
