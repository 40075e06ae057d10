import type { SentRequest } from './transport.js';

/** `plain` is unmarked text by a field, which matters only if it is new. */
export type Tone = 'error' | 'warning' | 'success' | 'neutral' | 'plain';

export interface Message {
  text: string;
  tone: Tone;
  /** The input, or else the label, of the field that it concerns. */
  field?: string;
  /** The label of the field that it concerns or names, where no step has filled that. */
  unfilled?: string;
  isBanner?: boolean;
  /** The markup says that a value is wrong, which red letters alone do not. */
  isMarkedInvalid?: boolean;
}

/** All that was seen between a write's click and now. Plain data, so that it can be kept and judged again. */
export interface Evidence {
  requests: SentRequest[];
  /** The page has set a timer since the click, so it may yet send. */
  hasTimers?: boolean;
  /** What was wrong with the write's request, if it did not hold the values that were meant. */
  objection?: string;
  urlBefore: string;
  url: string;
  /** Where to go on from after an interruption. Absent when opening that address could be the write again. */
  returnUrl?: string;
  /** The new page's title and heading, if they are new. */
  headline: string;
  pageStatus?: number;
  isNewDocument: boolean;
  /** The server drew this page for a GET, at an address that the run has not met, or where the values were not before. */
  isFreshFromServer?: boolean;
  /** The tab is now on an origin that may not be read, or on no page at all. */
  isUnreadable: boolean;
  newLines: string[];
  /** The first of the new lines that stand in no table, list or control: the page's own words, and not its data. */
  newProse: string[];
  newMessages: Message[];
  /** Field errors that were there before the click and still are. */
  standingErrors: Message[];
  /** What became of the filled fields; `none` when there were none. */
  form: 'kept' | 'cleared' | 'gone' | 'none';
  /** A new button sends a form that has nothing to fill in, as on a review page. */
  furtherSubmit?: { button: string; holdsValues: boolean };
  /** The page has what the next step needs. */
  leadsOn?: boolean;
  /** `perhaps` is a password box on a form that does not say what it is for. */
  asksForSignIn?: 'surely' | 'perhaps';
  /** A puzzle now stands in place of the page, or over it. */
  showsPuzzle?: boolean;
  /** A dialog in the page has opened, and offers a choice. */
  hasNewDialog: boolean;
  /** A question of the page that nobody taught an answer to, and that was declined. */
  declinedDialog?: string;
  /** The texts that were filled in. They prove nothing when the page repeats them in a sentence. */
  values: string[];
  /** The run's parameters and collected values, which differ from one record to the next. */
  parameters?: string[];
  /** Set when the write is a call of the page's own tool. `words` are its answer or its error. */
  call?: {
    tool: string;
    isForm: boolean;
    ending: 'answered' | 'threw' | 'refused' | 'left' | 'silent';
    words: string;
    isText: boolean;
  };
}
