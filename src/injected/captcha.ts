import { clip, fold } from '../base/text.js';
import { PUZZLE, SIGN_OUT } from '../decide/sign-in-words.js';
import { namesOfPressable } from './names.js';
import { controlAt, documentId, type Ref } from './references.js';
import { BUTTONS, CONTROLS, formOf, isTextEntry } from './roles.js';
import { linesOf, ownText } from './text.js';
import { closest, descendants, isVisible, selectAll } from './tree.js';

/** Noticing a test that only a person may pass. Nothing here answers one. */

export interface Puzzle {
  documentId: string;
  words: string;
  /** `perhaps` is a box with something typed in it, which only the site can judge. */
  isSolved?: 'surely' | 'perhaps';
}

const MARKS = /captcha|turnstile|arkose|geetest|challenges\.cloudflare|human-?check/i;
/** These score a visitor unseen, and ask nothing. */
const UNSEEN = /size=invisible|badge/i;
const ANSWERS =
  ':is(input[type=hidden], textarea):is([name*=captcha i], [name*=turnstile i]):is([name*=response i], [name*=solution i])';
const PLAYABLE = `${CONTROLS}, button, [role=button], canvas, iframe, img, svg, [draggable=true], [onclick], [onpointerdown], [onmousedown]`;
const ENTRIES =
  'input:not([type=hidden], [type=submit], [type=button], [type=image], [type=checkbox], [type=radio], [type=range]), textarea, select';
const MOST_WALL_ELEMENTS = 600;
const MOST_WALL_CHARACTERS = 700;
const LONGEST_PROMPT = 160;

function marksOf(element: Element): string {
  const names = element.localName === 'iframe' ? ['src', 'title'] : ['id', 'class', 'name', 'alt'];
  return names.map((name) => element.getAttribute(name)).join(' ');
}

function isWidget(element: Element): boolean {
  const marks = marksOf(element);
  if (!MARKS.test(marks) || UNSEEN.test(marks) || element.matches('html, body, form, a, button, [type=submit]'))
    return false;
  if (closest(element, '[class*=captcha-badge], [data-size=invisible], a[href]') || !isVisible(element)) return false;
  // A frame in a closed shadow root cannot be seen, but it takes up room.
  const isDrawn = element.getBoundingClientRect().height >= 50 && linesOf(element).length === 0;
  return element.matches(PLAYABLE) || selectAll(PLAYABLE, element).some(isVisible) || isDrawn;
}

/** "Protected by reCAPTCHA" is a notice, and a link or a row of data asks nothing. */
function isPrompt(element: Element): boolean {
  const text = ownText(element).replace(/’/g, "'");
  if (text.length > LONGEST_PROMPT || !PUZZLE.test(text) || /protected by|privacy|geschützt/i.test(text)) return false;
  return !closest(element, 'a[href], td, li, dd, textarea, select, [contenteditable]') && isVisible(element);
}

function controlsOf(part: Element): Element[] {
  const label = closest(part, 'label');
  const labelled = label instanceof HTMLLabelElement && label.control ? [label.control] : [];
  return [part, ...selectAll(CONTROLS, part), ...labelled];
}

function stateOf(parts: readonly Element[], root: ParentNode): Puzzle['isSolved'] {
  if (selectAll(ANSWERS, root).some((answer) => 'value' in answer && answer.value)) return 'surely';
  const controls = parts.flatMap(controlsOf);
  if (controls.some((control) => control.matches(':checked, [aria-checked=true]'))) return 'perhaps';
  return controls.some((control) => isTextEntry(control) && control.value !== '') ? 'perhaps' : undefined;
}

function puzzleOf(parts: readonly Element[], root: ParentNode): Puzzle | undefined {
  if (parts.length === 0) return undefined;
  const words = parts.map((part) => linesOf(part)[0]).find(Boolean) ?? 'CAPTCHA';
  return { documentId, words: clip(words, LONGEST_PROMPT), isSolved: stateOf(parts, root) };
}

/** A puzzle that is part of a form: a widget, or a label that asks for proof. */
export function puzzleWithin(form: Element): Puzzle | undefined {
  const asks = (element: Element): boolean => closest(element, 'label, legend') !== undefined && isPrompt(element);
  return puzzleOf(
    descendants(form).filter((element) => isWidget(element) || asks(element)),
    form,
  );
}

export function puzzleBeside(field: Ref | undefined): Puzzle | undefined {
  if (field === undefined) return wall();
  const control = controlAt(field);
  return puzzleWithin(formOf(control) ?? closest(control, 'dialog, [role=dialog], main') ?? document.body);
}

function wallIn(root: Element): Puzzle | undefined {
  if (root.getElementsByTagName('*').length > MOST_WALL_ELEMENTS) return undefined;
  const pool = descendants(root);
  const parts = pool.filter((element) => isWidget(element) || isPrompt(element));
  if (parts.length === 0) return undefined;
  const text = linesOf(root).join(' ');
  if (text.length > MOST_WALL_CHARACTERS || !pool.some((element) => element.matches(PLAYABLE) || parts.some(isWidget)))
    return undefined;
  const own = parts.flatMap(controlsOf);
  const others = pool.filter((element) => element.matches(ENTRIES) && isVisible(element) && !own.includes(element));
  // With fields of its own it is a form that holds a puzzle. A wall in mere words may have one for the answer.
  const isForm = others.length > (parts.some((part) => isWidget(part) || closest(part, 'label')) ? 0 : 1);
  // A record may well be named after one; words alone must ask for something.
  const isMentioned =
    !parts.some(isWidget) && parts.every((part) => !PUZZLE.test(ownText(part).replace(/captcha/gi, '')));
  const isContent = isMentioned && (SIGN_OUT.test(text) || !/solve|enter|type|complete|verify|prove/i.test(text));
  return isForm || isContent ? undefined : puzzleOf(parts, root);
}

/** A puzzle that stands in place of the page, or in a dialog over it. */
export function wall(): Puzzle | undefined {
  const dialog = [...document.querySelectorAll('dialog[open], [role=dialog], [aria-modal=true]')].findLast(isVisible);
  return (dialog && wallIn(dialog)) ?? (document.body ? wallIn(document.body) : undefined);
}

export function hasButtonAmong(names: string[]): boolean {
  const wanted = names.map(fold);
  const isWanted = (button: Element): boolean =>
    namesOfPressable(button).labels.some((label) => wanted.includes(fold(label)));
  return selectAll(BUTTONS).some((button) => isVisible(button) && isWanted(button));
}
