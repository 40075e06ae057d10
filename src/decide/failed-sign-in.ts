import { fold } from '../base/text.js';
import { saysBreakdown } from './message-words.js';
import { isBusyStatus } from './retry-after.js';
import { ABOUT_CODE, ABOUT_PASSWORD, PUZZLE, UNAVAILABLE } from './sign-in-words.js';

/** Tells what is at fault when a form of a sign-in has not led on. The wire counts first, then the form, then its words. */

export interface FailedForm {
  /** What each request that carried the form was answered with. Undefined stands for no answer. */
  answers: (number | undefined)[];
  /** Of the page that the tab has loaded since. */
  pageStatus?: number;
  /** Of the site's other requests since. */
  otherStatuses: number[];
  complaint: string;
  /** Of the boxes for the user name and the password. */
  labels: string[];
  /** The labels of the boxes that the page marks as wrong. */
  marked: string[];
  /** What else in the form can have been wrong or missing. */
  extra?: 'puzzle' | 'code';
  /** The site has let this password pass before, and blamed the code. */
  wasCodeBlamed?: boolean;
}

/**
 * `busy`: the site did not look at the form. `site`: it failed, perhaps after it had counted a wrong try.
 * `secret`: what the form is there for is wrong. `extra`: its puzzle or code is. `unclear`: one of those two.
 */
export type Blame = 'busy' | 'site' | 'secret' | 'extra' | 'unclear';

export function isSiteTrouble(status: number | undefined): boolean {
  return status === undefined || status === 429 || status >= 500;
}

/** A page names a box by its label, in whatever language. A word's ending may change. */
function names(complaint: string, label: string): boolean {
  const words = fold(label).match(/\p{Lo}{2,}|\p{L}{4,}/gu) ?? [];
  return words.some((word) => fold(complaint).includes(word.slice(0, Math.max(4, word.length - 2))));
}

export function blameFor(form: FailedForm): Blame {
  const { answers, pageStatus = 200, otherStatuses, complaint, labels, marked, extra } = form;
  if (answers.length > 0 && answers.every(isSiteTrouble)) return answers.every(isBusyStatus) ? 'busy' : 'site';
  if (isSiteTrouble(pageStatus) || UNAVAILABLE.test(complaint) || saysBreakdown(complaint)) return 'site';
  const namesSecret =
    ABOUT_PASSWORD.test(complaint) || labels.some((label) => marked.includes(label) || names(complaint, label));
  if (!extra) return !namesSecret && otherStatuses.some(isSiteTrouble) ? 'site' : 'secret';
  const namesExtra =
    ABOUT_CODE.test(complaint) || PUZZLE.test(complaint) || marked.some((label) => !labels.includes(label));
  if (namesSecret) return namesExtra ? 'unclear' : 'secret';
  return namesExtra || (form.wasCodeBlamed && complaint !== '') ? 'extra' : 'unclear';
}
