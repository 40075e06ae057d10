import { fold } from '../base/text.js';
import { saysBreakdown } from './message-words.js';
import { isBusyStatus } from './retry-after.js';
import { ABOUT_CODE, ABOUT_PASSWORD, PUZZLE, UNAVAILABLE, USERNAME } from './sign-in-words.js';

/** Tells what is at fault when a form of a sign-in has not led on. The wire counts first, then the form, then its words. */

export interface FailedForm {
  /** What each request that carried the form was answered with. Undefined stands for no answer. */
  answers: (number | undefined)[];
  /** Of the page that the tab has loaded since. */
  pageStatus?: number;
  /** Of the site's other requests since. */
  otherStatuses: number[];
  complaint: string;
  labels: { username?: string; password?: string; extra?: string };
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
function names(complaint: string, label = ''): boolean {
  const words = fold(label).match(/\p{Lo}{2,}|\p{L}{4,}/gu) ?? [];
  return words.some((word) => fold(complaint).includes(word.slice(0, Math.max(4, word.length - 2))));
}

export function blameFor(form: FailedForm): Blame {
  const { answers, pageStatus = 200, otherStatuses, complaint, labels, marked, extra } = form;
  if (answers.length > 0 && answers.every(isSiteTrouble)) return answers.every(isBusyStatus) ? 'busy' : 'site';
  if (isSiteTrouble(pageStatus) || UNAVAILABLE.test(complaint) || saysBreakdown(complaint)) return 'site';
  const isNamed = (label?: string): boolean => marked.some((one) => one === label) || names(complaint, label);
  const namesPassword = ABOUT_PASSWORD.test(complaint) || isNamed(labels.password);
  const namesUser = USERNAME.test(complaint) || isNamed(labels.username);
  if (!extra) return !namesPassword && otherStatuses.some(isSiteTrouble) ? 'site' : 'secret';
  const isOtherMarked = marked.some((label) => label !== labels.username && label !== labels.password);
  const namesExtra = ABOUT_CODE.test(complaint) || PUZZLE.test(complaint) || isOtherMarked;
  // "Wrong user name or password" is what many sites say to a wrong puzzle too.
  const isCatchAll = namesExtra || names(complaint, labels.extra) || (extra === 'puzzle' && namesUser);
  if (namesPassword) return isCatchAll ? 'unclear' : 'secret';
  return namesExtra || (form.wasCodeBlamed && complaint !== '') ? 'extra' : 'unclear';
}
