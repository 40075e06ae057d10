import { clip } from '../base/text.js';
import {
  APPROVAL,
  CODE,
  CODE_FROM_APP,
  CODE_WAS_SENT,
  MAYBE_CODE,
  OPTIONAL,
  OTHER_CODE,
  PUZZLE,
  USERNAME,
} from '../decide/sign-in-words.js';
import type { Field } from './field.js';
import { formOf } from './roles.js';

/** Reading what a sign-in asks for after the password. */

export interface CodeBoxes {
  fields: Field[];
  /** Its own name says what it is for, and not merely the page around it. */
  isNamed: boolean;
}

const LONGEST_PROMPT = 300;

export function wordsOf({ names, control }: Field): string {
  return [...Object.values(names).flat(), control.getAttribute('autocomplete'), control.getAttribute('type')].join(' ');
}

function splitBoxes(boxes: readonly Field[], lines: readonly string[]): Field[] {
  const isForOne = ({ control }: Field): boolean =>
    control.getAttribute('maxlength') === '1' || control.getBoundingClientRect().width < 70;
  const small = boxes.filter(isForOne);
  const isOneRow =
    small.length >= 4 && small.length <= 10 && new Set(small.map(({ control }) => formOf(control))).size === 1;
  return isOneRow && [...lines, ...small.map(wordsOf)].some((text) => MAYBE_CODE.test(text) || CODE.test(text))
    ? small
    : [];
}

/** `boxes` are the page's text boxes, without those for searching. */
export function codeBoxes(boxes: readonly Field[], lines: readonly string[]): CodeBoxes | undefined {
  const split = splitBoxes(boxes, lines);
  if (split.length > 0) return { fields: split, isNamed: true };
  const likely = boxes.filter((field) => !OTHER_CODE.test(wordsOf(field)) && !PUZZLE.test(wordsOf(field)));
  const named = likely.find((field) => CODE.test(wordsOf(field)));
  if (named) return { fields: [named], isNamed: true };
  const [only] = likely;
  const isAnnounced = lines.some(
    (line) => CODE.test(line) || (MAYBE_CODE.test(line) && (CODE_WAS_SENT.test(line) || CODE_FROM_APP.test(line))),
  );
  if (!only || likely.length > 1 || only.control.matches('[type=email], [type=password]')) return undefined;
  const isCalledCode = MAYBE_CODE.test(wordsOf(only)) && (isAnnounced || !USERNAME.test(wordsOf(only)));
  const isUnnamed = only.names.labels.length + only.names.hints.length === 0;
  return isCalledCode || (isAnnounced && isUnnamed) ? { fields: [only], isNamed: isAnnounced } : undefined;
}

export function isOptional({ fields: [field] }: CodeBoxes): boolean {
  return field !== undefined && !field.control.matches('[required]') && OPTIONAL.test(wordsOf(field));
}

/** The page's sentences about the code, and whether they say that it was sent rather than made by an app. */
export function codePrompt(lines: readonly string[]): { words: string; wasSent: boolean } {
  const sentences = lines.filter((line) => line.split(' ').length > 3 || line.length > 30);
  const about = sentences.filter((line) => MAYBE_CODE.test(line) || CODE.test(line) || CODE_WAS_SENT.test(line));
  // Links to other ways, such as "Use your authenticator app instead", say nothing about this one.
  const own = about.filter((line) => !/instead|another|stattdessen|\?/i.test(line));
  const wasSent = own.some((line) => CODE_WAS_SENT.test(line)) && !own.some((line) => CODE_FROM_APP.test(line));
  return { words: clip(own.slice(0, 2).join(' '), LONGEST_PROMPT), wasSent };
}

/** A request to approve on another device, with the number to match there. */
export function approvalPrompt(lines: readonly string[]): { words: string; number?: string } | undefined {
  const asking = lines.filter((line) => APPROVAL.test(line));
  if (asking.length === 0) return undefined;
  const inSentence = lines.map(
    (line) => /(?:number|code|zahl|numéro|número|tap|select)\D{0,20}\b(\d{1,4})\b/i.exec(line)?.[1],
  );
  const number = lines.find((line) => /^\d{1,6}$/.test(line)) ?? inSentence.find(Boolean);
  return { words: clip(asking.slice(0, 2).join(' '), LONGEST_PROMPT), number };
}
