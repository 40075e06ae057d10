import type { Draft, Guidance, Place } from './types.js';

/** The server's guidance, in words for one who points at the page. */

type Heading = [title: string, advice: string];

const AT_PLACE: Record<Place['how'], Heading> = {
  replace: ['Replace a step', 'The page is as it is just before that step. Click the right element in it.'],
  before: ['Add steps before this one', 'The page is as it is just before that step. Click in it what is to be added.'],
};

const FIND_FORM: Heading = [
  'Point at the page',
  'Click the links that lead to the form, then each field that you fill in, and last the button that sends it.',
];
const WHOLE: Heading = ['Is that the whole chore?', 'If it is, publish it. If not, click in the page what comes next.'];
const CHANGE: Heading = [
  'Change what you need',
  'Replace or remove a step below, or click in the page to add one. Then publish.',
];

const COMPOSED: Heading = ['It only uses other tools', 'You can remove a step below. Your assistant can add one.'];

const HEADINGS: Record<Draft['guidance']['code'], Heading> = {
  not_opened: ['The page has not been opened', 'Discard this draft, and start again with an address that works.'],
  sign_in_needed: [
    'The site asks for a sign-in',
    'WBT keeps the password encrypted, and signs in by itself for every run.',
  ],
  needs_test: CHANGE,
  editing: CHANGE,
  find_data: [
    'Point at the page',
    'Click the links that lead to the data, then the value, list, table or file that you want.',
  ],
  data_read: WHOLE,
  find_form: FIND_FORM,
  filling: FIND_FORM,
  in_loop: FIND_FORM,
  composing: COMPOSED,
  review_reached: ['Nothing is saved yet', 'The site shows the entry for review. Click the button that sends it.'],
  written: WHOLE,
  write_verified: WHOLE,
};

/** The guidance of a look at the page comes before the draft's own, since only it knows of a sign-in. */
export function headingOf(draft: Draft, place: Place | undefined, ofPage: Guidance | undefined): Heading {
  if (!draft.has_page) return COMPOSED;
  if (place) return AT_PLACE[place.how];
  return HEADINGS[ofPage?.code === 'sign_in_needed' ? ofPage.code : draft.guidance.code];
}

export const MENDS: Partial<Record<NonNullable<Guidance['cause']>, string>> = {
  posts_form: 'If it saves something, add it as the submit button. If it only searches, say so under More options.',
  pager_posts_form: 'If it only turns the page, say so under More options.',
  sends_something: 'Does it save? Say so under More options of that step, and try again.',
  unanswered_dialog: 'Choose the answer under More options.',
  ambiguous_date: 'Choose the order of dates under More options.',
  already_sent: 'Change an example under Inputs to send other values, or add the step without sending.',
};

export const LACKS: Partial<Record<NonNullable<Guidance['lacks']>, string>> = {
  write: 'It sends nothing yet. Add the submit button first.',
  final_submit: 'The last button only leads to a review page. Add the button that sends it first.',
  row_write: 'A loop sends nothing yet. Add its submit button first.',
  data: 'It reads nothing yet. Add a value, list, table or download first.',
};
