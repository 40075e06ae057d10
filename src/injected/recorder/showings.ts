import { caseless, clip } from '../../base/text.js';
import type { LongTarget } from '../../definition/target.js';
import { daysAmong } from '../calendar.js';
import { chipsOf, isRemover } from '../chips.js';
import type { Field } from '../field.js';
import { isSecretBox, readBox, stateOf } from '../field-state.js';
import { isFloating, isOutlined } from '../looks.js';
import { labelElementsOf } from '../names.js';
import { isOn, nameOfAnswer, sliderIn } from '../place-parts.js';
import { asPlace, placesAlike, placesAmong } from '../places.js';
import { fieldsNow, heldOf } from '../pointed-element.js';
import { hold, type Ref } from '../references.js';
import { BUTTONS, isTextEntry, PRESSABLE } from '../roles.js';
import { adoptFocused, isWritable, notePlace, shownAt } from '../stand-ins.js';
import { namingsOf } from '../suggest-names.js';
import { CELLS } from '../tables.js';
import { elementsSaying, hasWords, linesOf, textOf } from '../text.js';
import { closest, contains, descendants, drawnInside, isVisible, lineage } from '../tree.js';
import { holdsSecret } from './field-edits.js';
import type { Aim, Move, Report, Showing } from './reports.js';
import { aimAt } from './targets.js';

/** Follows a person's moves on one place after another. What a recipe is made of: it knows no kind of widget. */

interface Followed {
  showing: Showing;
  ref: Ref;
  face: Element;
  answers: Element[];
  shownBefore: WeakSet<Element>;
  /** The box that is being typed in, and the keys so far, for a box that does not keep them. */
  typing?: { box: Element; keys: string };
  reported?: string;
}

const MOST_MOVES = 60;
const LONGEST_ITEM = 120;

function everything(): Element[] {
  return descendants(document.body ?? document);
}

function placeAt(hit: Element, places: readonly Field[]): Field | undefined {
  const label = closest(hit, 'label');
  const control = label instanceof HTMLLabelElement ? label.control : null;
  return (
    places.find(({ face }) => contains(face, hit)) ?? places.find(({ face }) => control && contains(face, control))
  );
}

function aimOf(field: Field): Aim {
  const namings = namingsOf(hold({ element: field.face, field }));
  return aimAt(namings.own, namings, 'field');
}

function isNamed({ names }: Field): boolean {
  return names.labels.length + names.nearby.length > 0;
}

function hangsOver(hit: Element, { shownBefore }: Followed): boolean {
  return lineage(hit).some((box) => isFloating(box) && !shownBefore.has(box));
}

/**
 * What a click has opened may be a form, or a new row of one. The rows of a list and the buttons under it are no fields,
 * nor is a box that floats over the place or stands in its stead.
 */
function isFieldOfItsOwn(place: Field, hit: Element, opener: Followed): boolean {
  const isCommand = place.face.matches(BUTTONS) && !place.face.matches('[aria-haspopup], [aria-expanded]');
  const standsApart = (isWritable(hit) || hit.matches('select')) && isVisible(opener.face) && !hangsOver(hit, opener);
  const isListed = closest(hit, `${standsApart ? '' : 'li, td, '}[role=listbox], [role=menu], [role=searchbox]`);
  return !isListed && (isCommand ? labelElementsOf(place.face).length > 0 : isNamed(place));
}

function touchesSecret(element: Element): boolean {
  const isHere = (field: Field): boolean => contains(element, field.control) && holdsSecret(field);
  return isSecretBox(element) || fieldsNow(true).some(isHere);
}

/** A button inside a place, by what stays the same from one value to the next. */
function partOf(hit: Element, face: Element): string | undefined {
  const part = closest(hit, 'button, [role=button]');
  if (!part || part === face || !contains(face, part)) return undefined;
  const selectors = [part.localName, ...[...part.classList].map((name) => `${part.localName}.${CSS.escape(name)}`)];
  const isFirst = (css: string): boolean => drawnInside(face).find((other) => other.matches(css)) === part;
  return selectors.find(isFirst) ?? `${part.localName}:last-of-type`;
}

function itemAt(hit: Element): Element {
  return closest(hit, `${PRESSABLE}, li, label`) ?? lineage(hit).find((box) => hasWords(textOf(box))) ?? hit;
}

function nameOfItem(item: Element): string {
  return clip(linesOf(item)[0] ?? '', LONGEST_ITEM);
}

export class Showings {
  /** The person has been asked for one field, so all that they do is part of it. */
  isOfOneField = false;
  private current?: Followed;
  private serial = 0;

  constructor(private readonly report: (report: Report) => void) {}

  press(hit: Element): void {
    this.catchUp();
    const current = this.follow(hit);
    if (!current) return;
    current.typing = undefined;
    this.add(this.clickOn(current, hit));
  }

  /** The second click of a double one. */
  pressAgain(): void {
    const last = this.current?.showing.moves.at(-1);
    const first = this.current?.showing.moves.at(-2);
    if (last?.does !== 'click' || first?.does !== 'click') return;
    first.count = 2;
    this.current?.showing.moves.pop();
  }

  type(box: Element, text: string): void {
    const current = isWritable(box) ? this.follow(box) : undefined;
    if (!current) return;
    if (touchesSecret(box)) this.current = undefined;
    adoptFocused(current.ref, (other) => !current.shownBefore.has(other));
    if (current.typing?.box !== box) {
      current.typing = { box, keys: '' };
      this.add({ does: 'type', text: '' });
    }
    current.typing.keys += text;
  }

  key(target: Element, key: string): void {
    const current = this.isOfOneField && !this.current ? this.follow(target) : this.current;
    const breaksLine = key === 'Enter' && isWritable(target) && !target.matches('input');
    if (!current || breaksLine) return;
    this.catchUp();
    current.typing = undefined;
    this.add({ does: 'press', key });
  }

  catchUp(): void {
    const { current } = this;
    if (!current?.face.isConnected && !current?.typing?.box.isConnected) return;
    const { showing, typing, face } = current;
    const last = showing.moves.at(-1);
    if (typing && last?.does === 'type')
      last.text = (typing.box.isConnected && isVisible(typing.box) && readBox(typing.box)) || typing.keys;
    const slider = sliderIn(face);
    showing.shown = slider ? (slider.getAttribute('aria-valuenow') ?? readBox(slider)) : shownAt(current.ref);
    if (this.isOfOneField) showing.elsewhere = this.elsewhere(current);
    if (JSON.stringify(showing) !== current.reported) this.report(showing);
    current.reported = JSON.stringify(showing);
  }

  private add(move: Move): void {
    const moves = this.current?.showing.moves;
    if (moves && moves.length < MOST_MOVES) moves.push(move);
    this.catchUp();
  }

  /** The showing that an element belongs to, which is begun if it is a new one. */
  private follow(hit: Element): Followed | undefined {
    const { current } = this;
    const isOwn = current && [current.face, ...current.answers].some((part) => contains(part, hit));
    if (current && (isOwn || this.isOfOneField)) return current;
    const pool = everything();
    const places = placesAmong(pool);
    const found = placeAt(hit, places);
    if (current && !current.shownBefore.has(hit) && !(found && isFieldOfItsOwn(found, hit, current))) return current;
    const bare = closest(hit, CELLS) ?? lineage(hit).slice(0, 3).find(isOutlined) ?? hit;
    const place = found ?? (this.isOfOneField || isWritable(hit) ? asPlace(bare, []) : undefined);
    this.current = place && !touchesSecret(place.face) ? this.begin(place, places, pool) : undefined;
    return this.current;
  }

  private begin(place: Field, places: readonly Field[], pool: readonly Element[]): Followed {
    const { face } = place;
    const alike = placesAlike(face);
    const first = places.find((other) => other.face === alike[0]);
    const isAnswer = alike.length > 1 && alike.some((other) => isOn(other) !== undefined || this.isOfOneField);
    const question =
      isAnswer && first?.names.nearby.length ? { ...first, names: { ...first.names, labels: [] } } : undefined;
    const ref = hold({ element: face, field: place });
    notePlace(ref);
    this.serial += 1;
    const before = stateOf(place);
    const showing: Showing = {
      type: 'showing',
      serial: this.serial,
      aim: aimOf(place),
      question: question && aimOf(question),
      isLabelled: isNamed(place),
      before,
      moves: [],
      shown: before.value,
      hasSlider: sliderIn(face) !== undefined,
    };
    const answers = question
      ? alike.filter((other) => !other.querySelector('input:not([type=radio], [type=checkbox])'))
      : [];
    return { showing, ref, face, answers, shownBefore: new WeakSet(pool.filter(isVisible)) };
  }

  private clickOn(followed: Followed, hit: Element): Move {
    const { face, answers, shownBefore } = followed;
    const click = { does: 'click', count: 1, text: '' } as const;
    const isChip = chipsOf(face).some(({ remover }) => remover && contains(remover, hit));
    if (
      isChip ||
      (contains(face, hit) &&
        lineage(hit)
          .slice(0, 2)
          .some((part) => part !== face && isRemover(part)))
    )
      return { ...click, on: 'remover' };
    const fresh = everything().filter((element) => !shownBefore.has(element) && isVisible(element));
    const hangs = hangsOver(hit, followed) || closest(hit, '[role=option]');
    const isOpened = fresh.includes(hit) && (!contains(face, hit) || hangs);
    const answer = answers.find((other) => contains(other, hit));
    if (answer && !isOpened)
      return { ...click, on: 'answer', text: nameOfAnswer(answer), others: answers.map(nameOfAnswer) };
    if (!isOpened && (contains(face, hit) || closest(hit, 'label')))
      return { ...click, on: 'place', part: partOf(hit, face) };
    const item = itemAt(hit);
    if (/^\d\d?$/.test(textOf(item)) && daysAmong(fresh).length > 0) return { ...click, on: 'day', text: textOf(item) };
    const held = heldOf(hit);
    const namings = held && namingsOf(hold(held));
    const others = [...(item.parentElement?.children ?? [])].filter(isVisible).slice(0, 10).map(nameOfItem);
    const { target } = namings ? aimAt(namings.own, namings, 'click') : {};
    return { ...click, on: isOpened ? 'opened' : 'other', text: nameOfItem(item), target, others };
  }

  private elsewhere({ showing, face, shownBefore }: Followed): LongTarget | undefined {
    const texts = showing.moves.flatMap((move) => ('text' in move && move.text ? [move.text] : []));
    if (texts.some((text) => caseless(String(showing.shown)).includes(caseless(text)))) return undefined;
    const pool = everything().filter((element) =>
      lineage(element).every((box) => shownBefore.has(box) || !isFloating(box)),
    );
    const saying = texts.flatMap((text) => [
      ...pool.filter((box) => isTextEntry(box) && box.value === text && isVisible(box)),
      ...elementsSaying(pool, text, (said) => said === text),
    ]);
    const [nearest] = lineage(face).flatMap((box) => saying.filter((element) => contains(box, element)));
    const held = nearest && heldOf(nearest);
    const namings = held && namingsOf(hold(held));
    return namings?.value && aimAt(namings.value, namings, 'value').target;
  }
}
