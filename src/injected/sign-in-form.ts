import { clip, fold, unique } from '../base/text.js';
import * as WORDS from '../decide/sign-in-words.js';
import { type Puzzle, puzzleWithin, wall } from './captcha.js';
import type { Field } from './field.js';
import { isSearch, isSecretBox, readBox } from './field-state.js';
import { fieldsAmong } from './fields.js';
import { bestName, namesOfPressable } from './names.js';
import { documentId, hold, type Ref } from './references.js';
import { BUTTONS, formOf, isTextEntry, PRESSABLE } from './roles.js';
import { approvalPrompt, type CodeBoxes, codeBoxes, codePrompt, isOptional, wordsOf } from './second-factor.js';
import { linesOf, ownText, textOf } from './text.js';
import { closest, contains, descendants, isVisible, lineage } from './tree.js';

export interface Part {
  ref: Ref;
  label: string;
}

/** What a page asks of someone who is on the way in. `Box` is how its elements are named. */
export interface SignInForm<Box = Part> {
  documentId: string;
  username?: Box;
  password?: Box;
  /** One box for a one-time code, or one for each of its characters. */
  code?: { boxes: Box[]; words: string; wasSent: boolean; isNamed: boolean };
  /** "Keep me logged in", "Trust this device". */
  remember: Box[];
  button?: Box;
  /** The browser or a password manager has filled in every box that asks. */
  isFilled: boolean;
  /** The form's own button says that it signs in. */
  saysSignIn: boolean;
  canSignOut: boolean;
  /** A "Log in" link or button outside any such form, on a page with no way to sign out. */
  entrance?: Box;
  /** The page's only "Sign in with …". */
  provider?: Box;
  /** The answer to a question on the way, such as "Stay signed in?". */
  onward?: Box;
  /** "Not now", to an offer on a short page. */
  skip?: Box;
  approval?: { words: string; number?: string };
  passkey?: string;
  puzzle?: Puzzle;
  /** The label of a further empty box beside the password: an optional one, or a puzzle that nothing marks as such. */
  spare?: string;
  saysExpired: boolean;
  /** By its address or title, it is a page of a sign-in. */
  isOnTheWayIn: boolean;
  /** It is short, or a short dialog lies over it. */
  isQuestion: boolean;
  hasControls: boolean;
}

/** A page that says more than this is the site itself, and no step of a sign-in. */
const MOST_LINES = 60;
const FEW_LINES = 25;
const MOST_ELEMENTS = 3000;

function partOf(field: Field): Part {
  return { ref: hold({ element: field.face, field }), label: bestName(field.names) };
}

function pressablePart(element: Element | undefined): Part | undefined {
  return element && { ref: hold({ element }), label: bestName(namesOfPressable(element)) };
}

function says(pattern: RegExp): (element: Element) => boolean {
  return (element) => namesOfPressable(element).labels.some((label) => pattern.test(fold(label)));
}

function holderOf({ control }: Field): Element {
  return (
    formOf(control) ??
    lineage(control).find((box) => box.querySelector(BUTTONS) && box.querySelectorAll('input').length > 1) ??
    document.body
  );
}

function isWithin(holder: Element | undefined): (element: Element) => boolean {
  return (element) => holder !== undefined && (contains(holder, element) || formOf(element) === holder);
}

/** The lines of the open dialog and those of the page, where they are few. */
function promptsOf(pool: readonly Element[]): string[][] {
  const dialog = pool.findLast((element) => element.matches('dialog[open], [role$=dialog]') && isVisible(element));
  const roots = [dialog, pool.length <= MOST_ELEMENTS ? document.body : undefined].flatMap((root) => root ?? []);
  return roots
    .map((root) => linesOf(root).map((line) => line.replace(/’/g, "'")))
    .filter((lines) => lines.length <= MOST_LINES);
}

function passwordAmong(passwords: readonly Field[], shown: readonly Element[]): Field | undefined {
  // Two password boxes in one form are there to choose a password, not to give one.
  const lone = passwords.filter(
    (field) => passwords.filter(({ control }) => contains(holderOf(field), control)).length === 1,
  );
  const signsIn = (field: Field): boolean => shown.filter(isWithin(holderOf(field))).some(says(WORDS.SIGN_IN));
  return lone.find(signsIn) ?? lone[0];
}

/** It shows who is signing in. An empty box may be read-only just until it has the focus, to put off autofill. */
function isSettled({ control }: Field): boolean {
  return control.matches(':disabled') || (isTextEntry(control) && control.readOnly && control.value !== '');
}

function isProvider(element: Element): boolean {
  return says(WORDS.PROVIDER)(element) && !says(WORDS.OWN_WAY)(element);
}

function buttonAmong(own: readonly Element[], isForCode: boolean): Element | undefined {
  const asides = [WORDS.PASSKEY, isForCode ? WORDS.NOT_CONFIRM : WORDS.ASIDE];
  const fitting = own.filter((element) => !isProvider(element) && !asides.some((words) => says(words)(element)));
  const buttons = fitting.filter((element) => element.matches(BUTTONS));
  const submits = buttons.find((element) => 'type' in element && element.type === 'submit' && formOf(element));
  const worded = [WORDS.SIGN_IN, WORDS.GO_ON, isForCode ? WORDS.CONFIRM : WORDS.SIGN_IN_AND_MORE].map((words) =>
    buttons.find(says(words)),
  );
  // A tab above the boxes can say the same as the button below them.
  return worded.find(Boolean) ?? submits ?? (isForCode ? undefined : fitting.findLast(says(WORDS.SIGN_IN)));
}

/** Text that is dressed as a button, and is none. */
function isMakeshift(element: Element): boolean {
  if (!WORDS.SIGN_IN.test(fold(ownText(element))) || closest(element, PRESSABLE)) return false;
  return getComputedStyle(element).cursor === 'pointer' || element.matches('a, [onclick], [tabindex="0"]');
}

function entranceAmong(shown: readonly Element[]): Element | undefined {
  const isOwnWay = (element: Element): boolean => says(WORDS.PROVIDER)(element) && !isProvider(element);
  return shown.find(isOwnWay) ?? shown.find(says(WORDS.SIGN_IN));
}

function onwardAmong(shown: readonly Element[], lines: readonly string[]): Element | undefined {
  const asksToStay = lines.some((line) => /[?？]$/.test(line) && WORDS.REMEMBER.test(line));
  const mentionsPasskey = lines.some((line) => WORDS.PASSKEY.test(line));
  return [
    asksToStay && shown.find(says(WORDS.YES)),
    mentionsPasskey && (shown.find(says(WORDS.USE_PASSWORD)) ?? shown.find(says(WORDS.NOT_NOW))),
    shown.find((element) => element.matches(BUTTONS) && says(WORDS.SEND_CODE)(element)),
  ].find((element) => element instanceof Element);
}

function codeOf(code: CodeBoxes, lines: readonly string[], pressables: readonly Element[]): SignInForm['code'] {
  const labels = pressables.map(textOf).filter(Boolean);
  const isSaid = (line: string): boolean => /[.。] |[.。]$/.test(line) || !labels.some((label) => line.includes(label));
  return { boxes: code.fields.map(partOf), isNamed: code.isNamed, ...codePrompt(lines.filter(isSaid)) };
}

export function offersSignOut(pool: readonly Element[]): boolean {
  return pool.some((element) => element.matches(PRESSABLE) && WORDS.SIGN_OUT.test(element.textContent?.trim() ?? ''));
}

/** Finds the parts of any one page of an ordinary sign-in. */
export function signInForm(pool: readonly Element[] = descendants()): SignInForm {
  const fields = fieldsAmong(pool);
  const prompts = promptsOf(pool);
  const [shortest] = prompts;
  const lines = unique(prompts.flat());
  const pressables = pool.filter((element) => element.matches(PRESSABLE));
  const makeshifts = pool.length <= MOST_ELEMENTS ? pool.filter(isMakeshift) : [];
  const shown = [...pressables, ...makeshifts].filter(isVisible);
  const boxes = fields.filter(
    (field) =>
      isTextEntry(field.control) &&
      field.control.localName === 'input' &&
      (isSecretBox(field.control) || !isSearch(field)),
  );
  const masked = boxes.filter(({ control }) => isSecretBox(control));
  const found = codeBoxes(boxes, lines);
  // A site may call its only password a passcode, and then asks for a user name beside it.
  const isPassword =
    found?.fields.length === 1 && masked.length === 1 && masked[0] === found.fields[0] && boxes.length > 1;
  const code = isPassword || (found && isOptional(found)) ? undefined : found;
  const password = passwordAmong(
    masked.filter((field) => !code?.fields.includes(field)),
    shown,
  );
  const others = boxes.filter((field) => !masked.includes(field) && !found?.fields.includes(field));
  const named = others.filter((field) => WORDS.USERNAME.test(wordsOf(field)));
  const anchor = password ?? code?.fields[0] ?? (masked.length === 0 && others.length <= 2 ? named[0] : undefined);
  const holder = anchor && holderOf(anchor);
  const isOwn = isWithin(holder);
  const before = others.filter(
    (field) =>
      isOwn(field.control) && !isSettled(field) && (!password || boxes.indexOf(field) < boxes.indexOf(password)),
  );
  const button = buttonAmong(shown.filter(isOwn), code !== undefined && !password);
  const saysSignIn = button !== undefined && says(WORDS.SIGN_IN)(button);
  const asksName =
    password !== undefined || (!code && button !== undefined && (saysSignIn || says(WORDS.GO_ON)(button)));
  const username = asksName ? (before.findLast((field) => named.includes(field)) ?? before.at(-1)) : undefined;
  const canSignOut = offersSignOut(pressables);
  const providers = canSignOut ? [] : shown.filter((element) => isProvider(element) && !says(WORDS.PASSKEY)(element));
  const ticks = anchor || lines.length > 0 ? unique(fields.flatMap((field) => [field, ...field.members])) : [];
  const isQuestion = shortest !== undefined && shortest.length <= FEW_LINES;
  const isBare = boxes.length === 0;
  const asking = [username, password].filter((field) => field !== undefined);
  const spare =
    password &&
    others.find(
      (field) => field !== username && isOwn(field.control) && !isSettled(field) && readBox(field.control) === '',
    );
  const passkey = isBare ? lines.find((line) => WORDS.PASSKEY.test(line)) : undefined;
  return {
    documentId,
    username: username && partOf(username),
    password: password && partOf(password),
    code: code?.fields.every(({ control }) => isOwn(control)) ? codeOf(code, lines, shown) : undefined,
    remember: ticks
      .filter(
        (field) =>
          field.type === 'checkbox' &&
          WORDS.REMEMBER.test(fold(wordsOf(field))) &&
          !WORDS.FORGET.test(fold(wordsOf(field))),
      )
      .map(partOf),
    button: pressablePart(button),
    isFilled:
      asking.length > 0 && asking.every(({ control }) => control.matches(':autofill') || readBox(control) !== ''),
    saysSignIn,
    canSignOut,
    entrance: canSignOut ? undefined : pressablePart(entranceAmong(shown.filter((element) => element !== button))),
    provider: pressablePart(providers.length === 1 ? providers[0] : undefined),
    onward: isBare && lines.length > 0 ? pressablePart(onwardAmong(shown, lines)) : undefined,
    skip: isQuestion && !canSignOut ? pressablePart(shown.find(says(WORDS.NOT_NOW))) : undefined,
    approval: isBare ? approvalPrompt(lines) : undefined,
    passkey: passkey && clip(passkey, 200),
    puzzle: (holder && puzzleWithin(holder)) ?? wall(),
    spare: spare && bestName(spare.names),
    isQuestion,
    hasControls: fields.length > 0 || shown.some((element) => element.matches(BUTTONS)),
    saysExpired: lines.some((line) => line.length < 200 && WORDS.EXPIRED.test(line)),
    isOnTheWayIn: WORDS.ON_THE_WAY_IN.test(`${location.pathname} ${location.hash.split('?')[0]} ${document.title}`),
  };
}
