import { datePatternIn, patternOfDate } from '../base/dates.js';
import { MASK } from '../base/secret.js';
import { squeeze } from '../base/text.js';
import type { Reading } from '../decide/same-value.js';
import type { FieldType } from '../definition/field-types.js';
import { chipsOf } from './chips.js';
import { searches } from './click-effect.js';
import { editorIn, hasUnseenBox } from './controls.js';
import { readParts } from './date-parts.js';
import { textBoxIn, wrappersOf } from './dropdown-box.js';
import type { Field } from './field.js';
import { formatHints } from './fields.js';
import { itemsOf } from './list-pairs.js';
import { classesOf } from './looks.js';
import { bestName, codesOf, labelElementsOf } from './names.js';
import { EDITORS, formOf, isTextEntry, TICKABLE } from './roles.js';
import { listUnderTitle, shownChoices } from './shown-choices.js';
import { linesOf, textOf } from './text.js';
import { closest, isBefore, isDisabled, isLaidOut } from './tree.js';

export interface Option {
  label: string;
  /** A shorter name for it: its first line, or the heading that it stands under. */
  title?: string;
  value?: string;
  chosen: boolean;
  disabled: boolean;
}

export interface FieldState {
  type: FieldType;
  label: string;
  /** Tells the field from the others after the page has been loaded anew. */
  identity: string;
  /** How a value gets in: typed, assigned, ticked, picked from a native list or from a scripted one. */
  mechanism:
    | 'text'
    | 'assigned'
    | 'tick'
    | 'select'
    | 'listbox'
    | 'group'
    | 'listPair'
    | 'file'
    | 'date'
    | 'dateParts'
    | 'slider'
    | 'place';
  /** The `type` of an `<input>`, else the tag. */
  kind: string;
  value: Reading;
  options: Option[];
  required: boolean;
  /** It hides what is typed. */
  isSecret: boolean;
  locked: boolean;
  /** It was found as a place, and not as a field. */
  isPlace: boolean;
  isReadOnly: boolean;
  /** The pointer says that a click on it does something. */
  invitesClicks: boolean;
  /** It is in a form that only asks for a page, or is a search box. */
  isSearch: boolean;
  isSearchBox: boolean;
  takesTyping: boolean;
  /** A text box that offers completions, or makes chips of what is typed. */
  suggests: boolean;
  /** The value of the hidden input in which such a box keeps what was picked. */
  key?: string;
  makesChips: boolean;
  /** A script draws something in the control's place. */
  hasStandIn: boolean;
  /** The box that a site is searched with. Its suggestions are links, and not values. */
  isSiteSearch: boolean;
  /** The browser's own date picker lies unseen over an icon beside it. */
  hasPicker: boolean;
  range?: { least: number; most: number };
  datePattern?: string;
  language: string;
}

/** Boxes that have held a secret stay masked when a "show password" button changes their type. */
export const secretBoxes = new WeakSet<Element>();

/** Boxes that have been seen to make a chip of what was typed. */
export const chipBoxes = new WeakSet<Element>();

export function isSecretBox(element: Element): boolean {
  return secretBoxes.has(element) || isMasked(element);
}

export function isMasked(element: Element): boolean {
  if (!(element instanceof HTMLInputElement)) return false;
  return (
    element.type === 'password' ||
    /disc|circle|square/.test(getComputedStyle(element).getPropertyValue('-webkit-text-security'))
  );
}

export function isTicked(control: Element): boolean {
  return control instanceof HTMLInputElement
    ? control.checked
    : control.matches('[aria-checked=true], [aria-selected=true], [aria-pressed=true]');
}

function optionsOf({ control, members, pair }: Field): Option[] {
  if (pair) {
    return [pair.offer, pair.chosen].flatMap((list) =>
      itemsOf(list).map(({ element, label }) => ({
        label,
        value: element.getAttribute('value') ?? undefined,
        chosen: list === pair.chosen,
        disabled: isDisabled(element),
      })),
    );
  }
  if (control instanceof HTMLSelectElement) {
    return [...control.options].map((option) => ({
      label: squeeze(option.label),
      value: option.value,
      chosen: option.selected,
      disabled: option.matches(':disabled'),
    }));
  }
  return members.map((member) => ({
    label: bestName(member.names),
    title: member.names.labels.length > 0 ? member.names.nearby[0] : undefined,
    value: member.control.getAttribute('value') ?? undefined,
    chosen: isTicked(member.control),
    disabled: isDisabled(member.control),
  }));
}

function keyBeside(control: Element): HTMLInputElement | undefined {
  const parent = control.matches('input:is([type=text], [type=search], :not([type]))') ? control.parentElement : null;
  const holder = parent?.matches('label') ? parent : control;
  const near = [
    holder.nextElementSibling,
    holder.nextElementSibling?.nextElementSibling,
    holder.previousElementSibling,
    control.nextElementSibling,
  ];
  const inBox = parent && wrappersOf(control).includes(parent) ? [...parent.children] : [];
  const isKey = (other: unknown): other is HTMLInputElement =>
    other instanceof HTMLInputElement && other.type === 'hidden' && !/csrf|token|nonce/i.test(other.name);
  return parent ? [...inBox, ...near].find(isKey) : undefined;
}

function suggests(control: Element): boolean {
  if (!control.matches('input')) return false;
  const keepsKey = control.matches('[autocomplete=off]') && keyBeside(control) !== undefined;
  return keepsKey || control.matches('[aria-autocomplete=list], [aria-autocomplete=both]');
}

function makesChips({ control, type }: Field): boolean {
  if (type !== 'text_box' || !control.matches('input')) return false;
  if (chipBoxes.has(control)) return true;
  const wrappers = wrappersOf(control);
  const isClassed = wrappers.slice(0, 3).some((box) => /(^|[^a-z])(tag|chip|token)/i.test(classesOf(box)));
  return isClassed || (wrappers.length > 1 && chipsOf(control).some(({ element }) => isBefore(element, control)));
}

export function pickerBeside(control: Element): Element | undefined {
  const box = isTextEntry(control) ? wrappersOf(control).at(-1) : undefined;
  return box && [...box.querySelectorAll('input[type=date]')].find((picker) => isLaidOut(picker));
}

export function readBox(box: Element): string {
  if (box instanceof HTMLInputElement || box instanceof HTMLTextAreaElement) return box.value;
  const editor = editorIn(box) ?? (box instanceof HTMLElement && box.isContentEditable ? box : undefined);
  // biome-ignore lint/performance/useDomNodeTextContent: its breaks are wanted, also those that are characters.
  const lines = editor?.innerText.split('\n').map(squeeze).filter(Boolean);
  return (lines ?? linesOf(box)).join('\n');
}

function readField(field: Field): Reading {
  const { control, face, type, parts, names } = field;
  if (field.isPlace && isSecretBox(textBoxIn(face) ?? face)) return MASK;
  if (field.isPlace && (face.matches(EDITORS) || editorIn(face))) return readBox(face);
  if (field.isPlace && hasUnseenBox(face)) return linesOf(face);
  if (parts) return readParts(parts);
  if (control.matches(TICKABLE)) return isTicked(control);
  if (control instanceof HTMLSelectElement || field.members.length > 0 || field.pair) {
    const members = field.members.filter((member) => isTicked(member.control));
    const chosen = optionsOf({ ...field, members }).filter((option) => option.chosen && option.value !== '');
    const labels = chosen.map((option) => option.label);
    return type === 'multi_selection_checkboxes' ? labels : (labels[0] ?? '');
  }
  if (type === 'dropdown')
    return shownChoices(face, field.isTitled ? listUnderTitle(face) : undefined, [...names.labels, ...names.nearby]);
  if (control.matches('[role=slider]:not(input)')) return String(Number(control.getAttribute('aria-valuenow')));
  const chips = makesChips(field) ? chipsOf(control) : [];
  if (chips.length > 0) return chips.map(({ label }) => label);
  if (control instanceof HTMLInputElement && control.files) return [...control.files].map((file) => file.name);
  return readBox(control);
}

/** As `readField`, for values that leave the engine. */
export function publicReading(field: Field): Reading {
  const value = readField(field);
  return value && isSecretBox(field.control) ? MASK : value;
}

/** For the engine, which may see a password that a step has given, but none from the vault. */
export function readingOf(field: Field): Reading {
  return secretBoxes.has(field.control) ? publicReading(field) : readField(field);
}

function mechanismOf({ control, face, type, members, pair, parts, isPlace }: Field): FieldState['mechanism'] {
  if (isPlace) return 'place';
  if (pair) return 'listPair';
  if (parts) return 'dateParts';
  if (control.matches('[role=slider]:not(input)')) return 'slider';
  if (type === 'date' && !control.matches('[type=date]')) return 'date';
  if (members.length > 0) return 'group';
  if (control.matches(TICKABLE)) return 'tick';
  if (type === 'file') return 'file';
  if (control instanceof HTMLSelectElement) return face === control ? 'select' : 'listbox';
  if (type === 'dropdown') return 'listbox';
  return control instanceof HTMLInputElement && !isTextEntry(control) ? 'assigned' : 'text';
}

function isRequired({ control, members, names }: Field): boolean {
  const controls = [control, ...members.map((member) => member.control)];
  if (controls.some((element) => element.matches('[required], [aria-required=true]'))) return true;
  const marked = labelElementsOf(control).some((label) => label.matches('.required') || textOf(label).includes('*'));
  return marked || [...names.labels, ...names.nearby].some((label) => label.includes('*'));
}

export function isSearch({ control, names }: Field): boolean {
  if (control.matches('[type=search], [role=searchbox]') || closest(control, '[role=search], search')) return true;
  const form = formOf(control);
  return (
    form?.getAttribute('method')?.toLowerCase() === 'get' ||
    names.codes.some((code) => /^(q|query|search)$/i.test(code))
  );
}

export function identityOf({ names, members, control }: Field): string {
  const [code = bestName(names)] = members.length > 0 ? names.codes : codesOf(control);
  return members.length === 0 && control.matches(TICKABLE) ? `${code}=${control.getAttribute('value') ?? ''}` : code;
}

function rangeOf(slider: Element): FieldState['range'] {
  return {
    least: Number(slider.getAttribute('aria-valuemin')),
    most: Number(slider.getAttribute('aria-valuemax') ?? 100),
  };
}

/** From what the box says of its format, or else from a date that it holds or gives as an example. */
function datePatternOf(control: Element): string | undefined {
  const hints = formatHints(control);
  const samples = [
    isTextEntry(control) ? control.value : '',
    control.getAttribute('placeholder') ?? '',
    ...(hints.match(/\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}/g) ?? []),
  ];
  return (
    datePatternIn(hints) ?? samples.map((sample) => patternOfDate(sample, document.documentElement.lang)).find(Boolean)
  );
}

export function stateOf(field: Field): FieldState {
  const { control, type } = field;
  const mechanism = mechanismOf(field);
  return {
    type,
    label: bestName(field.names) || (field.isPlace ? textOf(control) : ''),
    identity: identityOf(field),
    mechanism,
    kind: control instanceof HTMLInputElement ? control.type : control.localName,
    value: readingOf(field),
    options: optionsOf(field),
    required: isRequired(field),
    locked: isDisabled(control) || (!['listbox', 'date', 'place'].includes(mechanism) && control.matches('[readonly]')),
    isPlace: field.isPlace === true,
    isReadOnly: control.matches('[readonly]') && !isDisabled(control),
    invitesClicks:
      getComputedStyle(control).cursor === 'pointer' ||
      getComputedStyle(control.parentElement ?? control).cursor === 'pointer',
    isSecret: isSecretBox(control),
    isSearch: isSearch(field),
    isSearchBox: searches(control),
    takesTyping: textBoxIn(control.matches('select') ? field.face : control)?.readOnly === false,
    suggests: suggests(control),
    key: keyBeside(control)?.value,
    makesChips: makesChips(field),
    hasStandIn: field.face !== control,
    isSiteSearch:
      control.matches('input:is([type=search], [name=q], [name=search])') &&
      isSearch(field) &&
      formOf(control)?.method === 'get' &&
      control.hasAttribute('name'),
    hasPicker: pickerBeside(control) !== undefined,
    range: mechanism === 'slider' ? rangeOf(control) : undefined,
    datePattern: ['text', 'date', 'place'].includes(mechanism) ? datePatternOf(control) : undefined,
    language: document.documentElement.lang,
  };
}
