import type { Reading } from '../../decide/same-value.js';
import type { LongTarget } from '../../definition/target.js';
import type { Effect } from '../click-effect.js';
import type { FieldState } from '../field-state.js';
import type { ColumnSample } from '../lists/naming.js';
import type { Thing } from '../pointed-element.js';

/** What the recorder in a page tells the server. */

export const WORLD = 'wbt-recorder';
export const BINDING = 'wbtReport';

/** What the next click does. `hold` records it and keeps it from the page. */
export type Mode = 'record' | 'collect' | 'proof' | 'hold' | 'off';

/** The targets that found an element, and it alone, at the moment when it was used. */
export interface Aim {
  kind: Thing['kind'];
  label: string;
  target?: LongTarget;
  /** The texts that its row alone has, each with what to say besides `row`. */
  rows: { text: string; column?: string; target: LongTarget }[];
}

interface Gesture {
  /** Counts from 1 in each document. */
  number: number;
  /** The gesture after which its element appeared. */
  shownBy?: number;
  /** The touch of a field, if this happened in that field's pop-up or beside it. */
  within?: number;
}

export interface Press extends Gesture {
  type: 'press';
  aim: Aim;
  effect: Effect;
  /** It is a link or a button, or the pointer says that it can be clicked. */
  isControl: boolean;
  leadsToFile: boolean;
  dismissal?: { consentTo?: string };
  /** The pointer had to rest there for the element to show. */
  hover?: Aim;
  isHeld: boolean;
}

export interface Enter extends Gesture {
  type: 'enter';
  key: string;
  effect: Effect;
  isSearch: boolean;
  isHeld: boolean;
}

export interface Touch extends Gesture {
  type: 'touch';
  aim: Aim;
  /** As it was before. */
  field: FieldState;
  isSearch: boolean;
  /** Only a control beside the field was pressed, such as a calendar's button. */
  isBeside: boolean;
  line?: { find: string; index: number; count: number; isBlank: boolean };
}

/** One thing that a person did to a field. */
export type Move =
  | {
      does: 'click';
      /** `answer` is one of those that stand beside the place, and `opened` is anything that has come since the first move. */
      on: 'place' | 'answer' | 'opened' | 'day' | 'remover' | 'other';
      text: string;
      count: number;
      part?: string;
      target?: LongTarget;
      /** What stood beside it in its list. */
      others?: string[];
    }
  | { does: 'type'; text: string }
  | { does: 'press'; key: string };

/** How a field was filled, with no regard to what kind of field it is. It is reported anew as it grows. */
export interface Showing {
  type: 'showing';
  /** Counts from 1 in each document. */
  serial: number;
  aim: Aim;
  /** For the question, where the place is one of its answers. */
  question?: Aim;
  /** Something else than its own words names it. */
  isLabelled: boolean;
  before: FieldState;
  moves: Move[];
  shown: Reading;
  hasSlider: boolean;
  /** Where the last text shows, if the place does not show it. */
  elsewhere?: LongTarget;
}

export interface Mark {
  type: 'mark';
  purpose: 'collect' | 'proof';
  text: string;
  isMessage: boolean;
  value?: Aim & { isLabelled: boolean };
  list?: { target: string; columns: ColumnSample[] };
}

export interface View {
  type: 'view';
  heading: string;
  /** Equal for two moments at which the page showed the same. */
  digest: string;
  /** Since the last gesture, something has opened over the page and nothing else has changed. */
  hasOnlyOpened: boolean;
  errors: string[];
  messages: string[];
  isSignIn: boolean;
}

export type Report =
  | Press
  | Enter
  | Touch
  | Showing
  | Mark
  | View
  | { type: 'value'; of: number; field: FieldState }
  /** A password or a code was entered. Nothing of it is told but the label. */
  | { type: 'secret'; label: string }
  | { type: 'mode'; mode: Mode };

/** `ordinal` counts the reports of one document. */
export type PageReport = Report & { document: string; origin: string; ordinal: number };
