import type { Reading } from '../decide/same-value.js';
import type { Description } from '../definition/learnt.js';
import type { Purpose } from './candidates.js';
import type { FieldState } from './field-state.js';
import type { Line } from './form-lines.js';
import type { Ref } from './references.js';
import type { Detection } from './strategies.js';

/** What the engine asks the finder for, and what it gets back. */

export interface Query {
  purpose: Purpose;
  find?: string;
  css?: string;
  within?: string;
  role?: string;
  nth?: number;
  row?: string;
  column?: string;
  /** `find` comes from a parameter. */
  isRecord: boolean;
  isLoose?: boolean;
  /** With nothing else to go by, the page's only box to type in will do. */
  mayFallBack?: boolean;
  /** Inside `each`: the line of the form to look in. */
  line?: Line;
  isInRow?: boolean;
  /** A lone match is to be described, if it differs from `learnt`. */
  learns?: boolean;
  learnt?: Description;
  mayHeal?: boolean;
  isWrite?: boolean;
  /** A lone field is to come with its state, which saves a call. */
  wantsState?: boolean;
}

export interface Match {
  ref: Ref;
  rank: number;
  /** For people: `button "Save"`. */
  summary: string;
  /** What tells it from its twins: its row or its heading. */
  place?: string;
  value: Reading;
  link?: string;
  disabled: boolean;
  language: string;
  detection: Detection;
  healed?: { was: string; now: string; confidence: number };
  description?: Description;
  state?: FieldState;
}

export interface Finding {
  matches: Match[];
  /** The rows that have the text, when the query names a row. */
  rows: string[];
  /** The heading of the column that the first of them has it in. */
  column?: string;
  /** Those that answer to the target, but are known not to be the taught element. */
  impostors?: string[];
  missing?: 'section' | 'column' | 'row' | 'element' | 'selector';
}
