import type { RowKey } from '../decide/key-column.js';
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
  rowKey?: RowKey;
  /** `find` comes from a parameter. */
  isRecord: boolean;
  isLoose?: boolean;
  /** With nothing else to go by, the page's only box to type in will do. */
  mayFallBack?: boolean;
  /** A field is meant as a place to click on, whatever its markup is. */
  isPlace?: boolean;
  /** No value was found, and the place where this record has none will do. */
  isBlank?: boolean;
  /** Inside `each`: the line of the form to look in. */
  line?: Line;
  isInRow?: boolean;
  /** A lone match is to be described, if it differs from `learnt`. */
  learns?: boolean;
  learnt?: Description;
  mayHeal?: boolean;
  isWrite?: boolean;
  /** Nothing answers to it, and the likeliest element is to be tried. */
  mayGuess?: boolean;
  /** The run's values, which a label may hold. */
  given?: string;
  /** A step is about to use it, so a lone match comes with its state and with what stands in its way. */
  isForStep?: boolean;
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
  /** It writes, and its new name says more than the taught one. */
  needsConsent?: boolean;
  state?: FieldState;
  dialog?: 'asked' | 'unasked';
  staleRecord?: { shown: string; wanted: string };
}

export interface Finding {
  matches: Match[];
  /** The rows that have the text, when the query names a row. */
  rows: string[];
  /** The column that the first of them has it in, among those of its table. */
  place?: { heading: string; headings: string[] };
  /** Those that answer to the target, but are known not to be the taught element. */
  impostors?: string[];
  /** Nothing was found, and the page may have closed shadow roots that have yet to be entered. */
  mayBeShutIn?: boolean;
  missing?: 'section' | 'column' | 'row' | 'element' | 'selector';
}
