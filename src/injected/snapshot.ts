import type { Reading } from '../decide/same-value.js';
import { wall } from './captcha.js';
import type { Field } from './field.js';
import { identityOf, isSecretBox, publicReading, readBox } from './field-state.js';
import { fieldsAmong, withoutMembers } from './fields.js';
import { DIALOGS } from './layers.js';
import { bestName } from './names.js';
import { forgetRefusals, type Notice, noticesOn } from './notices.js';
import { type FurtherSubmit, furtherSubmits, proseOf } from './outcome-signs.js';
import { newestTimerAt } from './pending-timers.js';
import { documentId } from './references.js';
import { BUTTONS, isTextEntry } from './roles.js';
import { offersSignOut, signInForm } from './sign-in-form.js';
import { hasWords, linesOf, textOf } from './text.js';
import { descendants, isVisible, selectAll } from './tree.js';

/** What a page says at one moment. Two of them, around a write, are the evidence of its outcome. */
export interface Snapshot {
  documentId: string;
  url: string;
  title: string;
  heading: string;
  lines: string[];
  /** Those of the lines that are no data and no control. */
  prose: string[];
  notices: Notice[];
  furtherSubmits: FurtherSubmit[];
  takenAt: number;
  newestTimerAt: number;
  fields: { identity: string; label: string; value: Reading }[];
  asksForSignIn?: 'surely' | 'perhaps';
  showsPuzzle: boolean;
  /** The text of an open dialog that offers a choice. */
  question?: string;
}

export function pageLines(): string[] {
  return document.body ? linesOf(document.body) : [];
}

export function mainHeading(): string {
  const headings = ['main h1, [role=main] h1', 'h1', 'h2'].map((kind) => selectAll(kind).findLast(isVisible));
  const heading = headings.find(Boolean);
  return heading ? textOf(heading) : '';
}

function isSignInPage(pool: readonly Element[]): boolean {
  const { username, password, saysSignIn } = signInForm(pool);
  if (!username && !password) return false;
  return saysSignIn || /\b(sign|log) ?in\b/i.test(`${document.title} ${mainHeading()}`);
}

function signInAsked(fields: readonly Field[], pool: readonly Element[]): Snapshot['asksForSignIn'] {
  const hasPasswordBox = fields.some(({ control }) => control.matches('input[type=password]'));
  if (!hasPasswordBox && fields.length > 4) return undefined;
  if (!offersSignOut(pool) && isSignInPage(pool)) return 'surely';
  return hasPasswordBox ? 'perhaps' : undefined;
}

function openQuestion(): string | undefined {
  const dialog = selectAll(DIALOGS).findLast(isVisible);
  const choices = dialog
    ? selectAll(BUTTONS, dialog).filter((button) => isVisible(button) && hasWords(textOf(button)))
    : [];
  const commits = choices.some((button) => /^(confirm|yes|submit|send|save|proceed)\b/i.test(textOf(button)));
  return dialog && (choices.length > 1 || commits) ? textOf(dialog) : undefined;
}

export function snapshot(isBeforeWrite = false): Snapshot {
  if (isBeforeWrite) forgetRefusals();
  const pool = descendants();
  const fields = withoutMembers(fieldsAmong(pool));
  return {
    documentId,
    url: location.href,
    title: document.title,
    heading: mainHeading(),
    lines: pageLines(),
    prose: isBeforeWrite ? [] : proseOf(pool),
    notices: noticesOn(fields, isBeforeWrite),
    furtherSubmits: furtherSubmits(pool),
    takenAt: Date.now(),
    newestTimerAt: newestTimerAt(),
    fields: fields.map((field) => ({
      identity: identityOf(field),
      label: bestName(field.names),
      value: publicReading(field),
    })),
    asksForSignIn: signInAsked(fields, pool),
    showsPuzzle: wall() !== undefined,
    question: openQuestion(),
  };
}

/** What the page's boxes show, which its lines leave out. */
export function boxTexts(): string[] {
  const boxes = selectAll('input, textarea').filter((box) => isTextEntry(box) && !isSecretBox(box) && isVisible(box));
  return boxes.map(readBox);
}
