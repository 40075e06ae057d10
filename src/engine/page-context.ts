import type { Frame } from '../browser/frame.js';
import type { PageTool, ToolReply } from '../browser/page-tools.js';
import type { Session } from '../browser/session.js';
import type { Reading } from '../decide/same-value.js';
import type { DateOrder } from '../definition/columns.js';
import type { Values } from '../definition/inputs.js';
import type { Step, StepOf } from '../definition/steps.js';
import type { Line } from '../injected/form-lines.js';
import type { Ref } from '../injected/references.js';
import type { FieldToSend, Host } from './host.js';
import type { RequestWatch } from './request-watch.js';

/** All that it takes to look at a page, wait for it and act on it. It knows of no step, parameter or list. */
export interface PageContext {
  session: Session;
  host: Host;
  watch: RequestWatch;
  /** How long to wait for something on an idle page. */
  patienceMs: number;
  filled: Filled[];
  notes: StepNotes;
}

/** What a step has done or found out besides its result, for whoever runs it. */
export interface StepNotes {
  /** Sentences for the step's report, such as that a banner was closed. */
  asides: string[];
  /** The kind of the step before. */
  lastDone?: Step['do'];
  call?: ToolCall;
  /** A step has picked a record, or used a value, so what follows can differ from run to run. */
  isSpecific?: boolean;
  /** Given by whoever runs the steps: a page that has what this step needs is the one that was taught. */
  nextStep?: Step;
  /** The heading of the column in which the last `row` was found. */
  rowColumn?: string;
  /** The last `row` that a whole list was seen to have only once. */
  onlyRow?: string;
  /** The order of day and month that the last collected dates proved. */
  dateOrder?: DateOrder;
  /** Given by a read-back, which counts the rows that pass each check where a run would refuse twins. */
  rowsPassing?: number[];
}

/** Where a step stands inside `each`. It is empty outside. */
export interface LoopPosition {
  /** The current element, as `lines[0]`. */
  readonly item?: string;
  /** The line of the form that the element goes into. */
  readonly line?: Line;
  /** Targets are meant in the row of a list that has been pinned in the page. */
  readonly isInRow?: boolean;
}

export interface Handle {
  frame: Frame;
  ref: Ref;
}

/** A call of one of the page's own tools. */
export interface ToolCall {
  tool: PageTool;
  input: Record<string, unknown>;
  /** The input as a preview shows it, and the texts by which its request is known. */
  fields: FieldToSend[];
  texts: string[];
  reply?: ToolReply;
}

/** A field that a step has dealt with since the last write. */
export interface Filled {
  step: StepOf<'fill'>;
  /** The input that its value came from. */
  input?: string;
  label: string;
  /** Where its target was looked for. */
  scope: { values: Values; loop: LoopPosition };
  /** It was filled before the page had caught up with an earlier box, and the page then turned out to have work left. */
  wentAhead?: boolean;
  mayBeOvertaken?: boolean;
  /** Absent when the step was skipped for want of a value. */
  held?: Handle & {
    identity: string;
    value: Reading;
    /** What its place showed once it held the value. */
    shown: Reading;
    original: Reading;
    isSearch: boolean;
    isFile: boolean;
    isSecret?: boolean;
    isPlace: boolean;
    /** WBT has ended its text with Enter. */
    wasEntered: boolean;
    takesKeys: boolean;
  };
}
