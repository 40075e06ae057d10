import { isIsoDate } from '../../base/dates.js';
import { caseless } from '../../base/text.js';
import { showsTyped } from '../../decide/same-value.js';
import { daysIn } from '../../decide/spellings.js';
import { valueAsText } from '../../definition/inputs.js';
import type { FieldState } from '../../injected/field-state.js';
import type { Press, Touch } from '../../injected/recorder/reports.js';
import { lessonOf } from './recipe.js';
import { isOf, type UserAction } from './user-actions.js';
import { saysSave } from './writes.js';

/** Makes one action of all that went into setting a field: the clicks in its dropdown or calendar, and every keystroke. */

const CONFIRMERS = ['ok', 'done', 'apply'];

function isWidget({ mechanism, makesChips }: FieldState): boolean {
  return makesChips || ['listbox', 'date', 'dateParts', 'listPair'].includes(mechanism);
}

function holdsSomething({ value }: FieldState): boolean {
  return valueAsText(value) !== '';
}

function labelsOf(actions: readonly UserAction[]): string[] {
  return actions.flatMap(({ event }) => ('aim' in event ? caseless(event.aim.label) : []));
}

function isDifferent(one: FieldState, other: FieldState): boolean {
  return JSON.stringify(one.value) !== JSON.stringify(other.value);
}

function goesBeyond(action: UserAction, { field, isBeside }: Touch): boolean {
  const isOwnRequest = isWidget(field) && !isBeside && !isOf(action, 'enter') && !saysSave(action);
  const isHeld = 'isHeld' in action.event && action.event.isHeld;
  return isHeld || action.arrivals.length > 0 || (action.requests.length > 0 && !isOwnRequest);
}

/** The actions after a touch that did nothing but set its field. */
function partsOf(touch: UserAction<Touch>, later: readonly UserAction[]): UserAction[] {
  const end = later.findIndex((action) => action.within !== touch || goesBeyond(action, touch.event));
  const inner = later.slice(0, end < 0 ? undefined : end);
  if (isWidget(touch.event.field) && !touch.event.isBeside) return inner;
  // By a text box, a button or Enter can be the chore's next step. It is the field's only if it gave or confirmed its value.
  const given = touch.readings.filter(({ field }) => holdsSomething(field));
  const endings = given.flatMap(({ field }) => [caseless(valueAsText(field.value)), ...CONFIRMERS]);
  const endsPopUp = (action: UserAction): boolean =>
    !touch.event.isBeside && labelsOf([action]).some((label) => endings.includes(label));
  const last = inner.findLastIndex((action) => endsPopUp(action) || given.some(({ during }) => during === action));
  return inner.slice(0, last + 1);
}

/** A dropdown can show several choices as one text. The options that were clicked tell that from one with a comma. */
function withChoicesApart(field: FieldState, parts: readonly UserAction[]): FieldState {
  const { value, mechanism } = field;
  const items = mechanism === 'listbox' && typeof value === 'string' ? value.split(', ') : [];
  const clicked = labelsOf(parts);
  const isSeveral = items.length > 1 && items.some((item) => clicked.includes(caseless(item)));
  return isSeveral ? { ...field, value: items } : field;
}

function finalState(
  touch: UserAction<Touch>,
  parts: readonly UserAction[],
  next: UserAction | undefined,
): FieldState | undefined {
  const { readings, event } = touch;
  const own = readings.findLast(({ during }) => (during === touch && !event.isBeside) || parts.includes(during));
  // Some dropdowns take their value only as the next click closes them.
  const late = readings.find(({ during, field }) => during === next && holdsSomething(field));
  const state = (own ?? (isWidget(event.field) && !event.isBeside ? late : undefined))?.field;
  return state && isDifferent(state, event.field) ? withChoicesApart(state, parts) : undefined;
}

/** A menu can look like a dropdown. With no value taken, opening it was a click. */
function asPress({ number, aim }: Touch): Press {
  return { type: 'press', number, aim, effect: 'unclear', isControl: true, leadsToFile: false, isHeld: false };
}

/** Clicks on what is no field by its markup are one all the same, if a named place then shows what was typed or chosen. */
function asTouch(action: UserAction, later: readonly UserAction[]): UserAction[] | undefined {
  const { report, last } = action.showing ?? {};
  const { recipe = [], value } = (report && lessonOf(report)) ?? {};
  const parts = later.slice(0, later.indexOf(last ?? action) + 1);
  const isTyped = recipe.at(-1)?.do === 'type' || recipe.at(-1)?.do === 'press';
  if (!report || !isOf(action, 'press') || value === undefined || recipe[0]?.do !== 'click') return undefined;
  const { aim, before, shown, isLabelled } = report;
  const showsIt =
    showsTyped(String(value), shown, before.language) ||
    caseless(valueAsText(shown)).includes(caseless(valueAsText(value))) ||
    daysIn(String(value)).length > 0;
  const goesOn = [action, ...parts].some(({ arrivals }) => arrivals.length > 0) || parts.some(saysSave);
  if (!showsIt || goesOn || !(isLabelled || isTyped) || !isDifferent(before, { ...before, value: shown }))
    return undefined;
  const type = (isIsoDate(String(value)) && 'date') || (isTyped ? 'text_box' : 'dropdown');
  const field: FieldState = { ...before, type, value: Array.isArray(value) ? value : String(value) };
  const event: Touch = {
    type: 'touch',
    number: action.event.number,
    aim,
    field: before,
    isSearch: false,
    isBeside: false,
  };
  const requests = [action, ...parts].flatMap((part) => part.requests);
  Object.assign(action as UserAction, { event, requests, readings: [{ field, during: action }] });
  return parts;
}

/** Each touch that is left has one reading: the value that the person gave the field. */
export function folded(actions: readonly UserAction[]): UserAction[] {
  const kept: UserAction[] = [];
  const absorbed = new Set<UserAction>();
  for (const [index, action] of actions.entries()) {
    if (absorbed.has(action)) continue;
    if (!isOf(action, 'touch')) {
      for (const part of asTouch(action, actions.slice(index + 1)) ?? []) absorbed.add(part);
      kept.push(action);
      continue;
    }
    const parts = partsOf(action, actions.slice(index + 1));
    const field = finalState(action, parts, actions[index + parts.length + 1]);
    if (field) {
      for (const part of parts) absorbed.add(part);
      const requests = [action, ...parts].flatMap((part) => part.requests);
      kept.push(Object.assign(action, { requests, readings: [{ field, during: action }] }));
    } else if (action.event.field.mechanism === 'listbox' && !action.event.isBeside) {
      kept.push(Object.assign(action as UserAction, { event: asPress(action.event) }));
    }
  }
  return kept;
}
