import type { Notation } from '../../definition/notation.js';
import type { FileChoices } from './files/read.js';
import type { Content } from './files/table.js';

/** What only the owner can say about a file. The terminal and the console ask it in the same words. */

export const SEND_OR_SKIP = ['send', 'skip'] as const;
export const SHOWN_OR_STORED = ['shown', 'stored'] as const;

type SendOrSkip = (typeof SEND_OR_SKIP)[number];

export interface Answers extends Notation, FileChoices {
  rounded?: (typeof SHOWN_OR_STORED)[number];
  hidden?: SendOrSkip;
  totals?: SendOrSkip;
  changed?: SendOrSkip;
  repeats?: SendOrSkip;
}

export interface Question {
  name: keyof Answers;
  text: string;
  options: [value: string, words: string][];
  /** Nothing is sent until it is answered. */
  isOpen: boolean;
}

function wordingsFor({ sheets = [], encodings = [] }: Content): Record<keyof Answers, [string, Question['options']]> {
  const { entries } = Object;
  return {
    sheet: ['Which sheet?', sheets.map(({ name, isHidden }) => [name, isHidden ? `${name} (hidden)` : name])],
    encoding: [
      'Which of these is spelt right?',
      encodings.map(({ name, region, sample }) => [name, `${sample} (${region})`]),
    ],
    hidden: ['Are the hidden rows meant too?', entries({ skip: 'No, leave them out', send: 'Yes, send them' })],
    totals: ['Are these rows totals?', entries({ skip: 'Yes, leave them out', send: 'No, send them' })],
    dates: [
      'What does 03/04 mean in this file?',
      entries({ day_first: '3 April: the day is first', month_first: 'March 4: the month is first' }),
    ],
    decimal: [
      'How does this file write one and a half?',
      entries({ point: '1.5: with a point', comma: '1,5: with a comma' }),
    ],
    rounded: [
      'Some numbers are shown rounded. Which are meant?',
      entries({ shown: 'The numbers as they are shown', stored: 'The numbers with all their digits' }),
    ],
    changed: [
      'Some rows are like ones that were sent before. What are they?',
      entries({ skip: 'The same records, corrected: do not send them', send: 'Other records: send them' }),
    ],
    repeats: [
      'Some rows were sent before. Are they meant once more?',
      entries({ skip: 'No, send only the new rows', send: 'Yes, send them once more' }),
    ],
  };
}

/** The open ones, those that were answered, and the choice of a sheet wherever there are several. */
export function questionsFor(content: Content, answers: Answers, faults: readonly { ask?: string }[]): Question[] {
  const wordings = wordingsFor(content);
  return (Object.keys(wordings) as (keyof Answers)[]).flatMap((name) => {
    const [text, options] = wordings[name];
    const isOpen = faults.some(({ ask }) => ask === name);
    const isOffered = options.length > 1 && (name === 'sheet' || answers[name] !== undefined);
    return isOpen || isOffered ? { name, text, options, isOpen } : [];
  });
}
