import { clip, fold } from '../base/text.js';
import { DIALOGS, isLayer } from './layers.js';
import { classesOf } from './looks.js';
import { bestName, namesOfPressable } from './names.js';
import { coverOf } from './pointer.js';
import { heldBy, hold, type Ref } from './references.js';
import { formOf, PRESSABLE } from './roles.js';
import { linesOf, textOf } from './text.js';
import { contains, drawnInside, isVisible, lineage, selectAll } from './tree.js';

/** Cookie banners, tours and announcements that lie over a target, and the button that closes one and agrees to nothing. */

export interface Overlay {
  text: string;
  button: string;
  ref: Ref;
}

const TOPICS =
  /cookie|consent|privacy|datenschutz|\btour\b|welcome|what'?s new|\bnew (feature|look)|introducing|\btip\b|announc|newsletter|survey|\b\d+ (of|\/) \d+\b/i;
const WARNINGS = /\berror\b|warning|unsaved|duplicate|already|are you sure|expired|conflict|\bdelete/i;
/** In the order in which they are preferred. */
const NEUTRAL = [
  /^(reject|decline|refuse|deny)\b|\b(necessary|essential|required)( cookies)? only|\bonly (necessary|essential|required)|without accepting|ablehnen|nur notwendige|refuser|rechazar|rifiuta|weigeren/,
  /^([×✕✖x]|close|dismiss|skip|end tour|exit tour|no,? thanks?( you)?|not now|(maybe |remind me )?later|schließen|überspringen|fermer|cerrar|chiudi|sluiten)( (tour|banner|dialog|modal|tutorial|intro|for now|this))?$/,
];
/** These can be a yes to a question, so they close only what is known to be a notice. */
const ACKNOWLEDGING = /^(ok|okay|got it|ok,? got it|understood|i understand|done|verstanden)!?$/;

const CONSENTING = /^(accept|allow|agree|i agree|alle akzeptieren|akzeptieren|(tout )?accepter|aceptar|accetta)\b/;

function layersOver(element: Element, cover: Element | undefined): Element[] {
  const own = (cover ? lineage(cover) : []).filter(
    (box) => !contains(box, element) && (isLayer(box) || box.matches(DIALOGS)),
  );
  // What covers it is often only a backdrop, whose dialog or tooltip is another element.
  const isBackdrop = own.every((box) => textOf(box) === '');
  const floating = isBackdrop ? [...document.querySelectorAll('body > *, body > * > *')].filter(isLayer) : [];
  const others = [...selectAll(DIALOGS), ...floating].filter((box) => isVisible(box) && !contains(box, element));
  return [...own, ...(isBackdrop ? others.reverse() : [])];
}

function nameOf(button: Element): string {
  const name = bestName({ ...namesOfPressable(button), codes: [] });
  return name || (/close|dismiss/i.test(classesOf(button)) ? 'close' : '');
}

/** A button that sends a banner away. `consentTo` is how a cookie banner begins, if the button agrees to it. */
export function dismissalBy(button: Element): { consentTo?: string } | undefined {
  const layer = lineage(button).findLast(
    (box) => box.matches(DIALOGS) || (isLayer(box) && !box.querySelector('main, h1')),
  );
  if (!layer || layer === button) return undefined;
  const [name, text] = [fold(nameOf(button)), textOf(layer)];
  const sentence = linesOf(layer).find((line) => /cookie/i.test(line) && line.length > name.length);
  if (sentence && CONSENTING.test(name)) return { consentTo: sentence.slice(0, 60) };
  const patterns = [...NEUTRAL.slice(sentence ? 0 : 1), ...(TOPICS.test(text) ? [ACKNOWLEDGING] : [])];
  return patterns.some((pattern) => pattern.test(name)) ? {} : undefined;
}

/** `isUnprovoked`: nothing has been entered yet, so the overlay cannot be an answer to that. */
export function overlayOn(ref: Ref, isUnprovoked: boolean): Overlay | undefined {
  return overlayOver(heldBy(ref).element, isUnprovoked);
}

export function overlayOnFrames(isUnprovoked: boolean): Overlay | undefined {
  const covered = selectAll('iframe, frame').filter((frame) => isVisible(frame) && coverOf(frame) !== frame);
  return covered.map((frame) => overlayOver(frame, isUnprovoked)).find(Boolean);
}

function overlayOver(element: Element, isUnprovoked: boolean): Overlay | undefined {
  for (const layer of layersOver(element, coverOf(element))) {
    const text = textOf(layer);
    const isNotice = TOPICS.test(`${text} ${classesOf(layer)} ${layer.id}`);
    const isWarning = layer.matches('[role=alertdialog]') || WARNINGS.test(text) || text.includes('?');
    if (!/cookie/i.test(text) && (isNotice ? WARNINGS.test(text) : !isUnprovoked || isWarning)) continue;
    const sendsForm = (part: Element): boolean =>
      'type' in part && part.type === 'submit' && formOf(part) !== undefined && formOf(part) === formOf(element);
    const buttons = drawnInside(layer).filter(
      (part) =>
        (part.matches(`${PRESSABLE}, a`) || getComputedStyle(part).cursor === 'pointer') &&
        isVisible(part) &&
        !sendsForm(part),
    );
    for (const pattern of isNotice ? [...NEUTRAL, ACKNOWLEDGING] : NEUTRAL.slice(1)) {
      if (pattern === NEUTRAL[0] && !/cookie|consent|privacy|datenschutz/i.test(text)) continue;
      const button = buttons.find((part) => pattern.test(fold(nameOf(part))));
      if (button) return { text: clip(text, 80), button: nameOf(button), ref: hold({ element: button }) };
    }
  }
  return undefined;
}
