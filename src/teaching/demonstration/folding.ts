import { caseless } from '../../base/text.js';
import { valueAsText } from '../../definition/inputs.js';
import type { FieldState } from '../../injected/field-state.js';
import type { Press, Touch } from '../../injected/recorder/reports.js';
import { type Deed, isOf } from './deeds.js';
import { saysSave } from './writes.js';

/** Makes one deed of all that went into setting a field: the clicks in its dropdown or calendar, and every keystroke. */

const CONFIRMERS = ['ok', 'done', 'apply'];

function isWidget({ mechanism, makesChips }: FieldState): boolean {
  return makesChips || ['listbox', 'date', 'dateParts', 'listPair'].includes(mechanism);
}

function holdsSomething({ value }: FieldState): boolean {
  return valueAsText(value) !== '';
}

function labelsOf(deeds: readonly Deed[]): string[] {
  return deeds.flatMap(({ act }) => ('aim' in act ? caseless(act.aim.label) : []));
}

function isDifferent(one: FieldState, other: FieldState): boolean {
  return JSON.stringify(one.value) !== JSON.stringify(other.value);
}

function goesBeyond(deed: Deed, { field, isBeside }: Touch): boolean {
  const isOwnRequest = isWidget(field) && !isBeside && !isOf(deed, 'enter') && !saysSave(deed);
  const isHeld = 'isHeld' in deed.act && deed.act.isHeld;
  return isHeld || deed.arrivals.length > 0 || (deed.requests.length > 0 && !isOwnRequest);
}

/** The deeds after a touch that did nothing but set its field. */
function partsOf(touch: Deed<Touch>, later: readonly Deed[]): Deed[] {
  const end = later.findIndex((deed) => deed.within !== touch || goesBeyond(deed, touch.act));
  const inner = later.slice(0, end < 0 ? undefined : end);
  if (isWidget(touch.act.field) && !touch.act.isBeside) return inner;
  // By a text box, a button or Enter can be the chore's next step. It is the field's only if it gave or confirmed its value.
  const given = touch.readings.filter(({ field }) => holdsSomething(field));
  const endings = given.flatMap(({ field }) => [caseless(valueAsText(field.value)), ...CONFIRMERS]);
  const endsPopUp = (deed: Deed): boolean =>
    !touch.act.isBeside && labelsOf([deed]).some((label) => endings.includes(label));
  const last = inner.findLastIndex((deed) => endsPopUp(deed) || given.some(({ during }) => during === deed));
  return inner.slice(0, last + 1);
}

/** A dropdown can show several choices as one text. The options that were clicked tell that from one with a comma. */
function withChoicesApart(field: FieldState, parts: readonly Deed[]): FieldState {
  const { value, mechanism } = field;
  const items = mechanism === 'listbox' && typeof value === 'string' ? value.split(', ') : [];
  const clicked = labelsOf(parts);
  const isSeveral = items.length > 1 && items.some((item) => clicked.includes(caseless(item)));
  return isSeveral ? { ...field, value: items } : field;
}

function finalState(touch: Deed<Touch>, parts: readonly Deed[], next: Deed | undefined): FieldState | undefined {
  const { readings, act } = touch;
  const own = readings.findLast(({ during }) => (during === touch && !act.isBeside) || parts.includes(during));
  // Some dropdowns take their value only as the next click closes them.
  const late = readings.find(({ during, field }) => during === next && holdsSomething(field));
  const state = (own ?? (isWidget(act.field) && !act.isBeside ? late : undefined))?.field;
  return state && isDifferent(state, act.field) ? withChoicesApart(state, parts) : undefined;
}

/** A menu can look like a dropdown. With no value taken, opening it was a click. */
function asPress({ number, aim }: Touch): Press {
  return { type: 'press', number, aim, effect: 'unclear', isControl: true, leadsToFile: false, isHeld: false };
}

/** Each touch that is left has one reading: the value that the person gave the field. */
export function folded(deeds: readonly Deed[]): Deed[] {
  const kept: Deed[] = [];
  const absorbed = new Set<Deed>();
  for (const [index, deed] of deeds.entries()) {
    if (absorbed.has(deed)) continue;
    if (!isOf(deed, 'touch')) {
      kept.push(deed);
      continue;
    }
    const parts = partsOf(deed, deeds.slice(index + 1));
    const field = finalState(deed, parts, deeds[index + parts.length + 1]);
    if (field) {
      for (const part of parts) absorbed.add(part);
      const requests = [deed, ...parts].flatMap((part) => part.requests);
      kept.push(Object.assign(deed, { requests, readings: [{ field, during: deed }] }));
    } else if (deed.act.field.mechanism === 'listbox' && !deed.act.isBeside) {
      kept.push(Object.assign(deed as Deed, { act: asPress(deed.act) }));
    }
  }
  return kept;
}
