import type { KeptFile } from '../base/kept-file.js';
import type { Secret } from '../base/secret.js';
import type { Frame } from '../browser/frame.js';
import type { PageTool, ToolReply } from '../browser/page-tools.js';
import type { Session } from '../browser/session.js';
import type { DateOrder } from '../definition/columns.js';
import type { Values } from '../definition/inputs.js';
import type { Step, StepOf } from '../definition/steps.js';
import type { Target } from '../definition/target.js';
import type { Reading } from '../injected/field-state.js';
import type { Match } from '../injected/find.js';
import type { Line } from '../injected/lines.js';
import type { Ref } from '../injected/references.js';
import type { RowTest } from './lists/row-identity.js';
import type { Memory } from './memory.js';

export type SecretName = 'username' | 'password';

export interface Handle {
  frame: Frame;
  ref: Ref;
}

export interface FieldToSend {
  field: string;
  value: Reading;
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

export interface FilePlace {
  /** Lends a private folder for the browser to write into, and removes it afterwards. */
  withInbox<T>(use: (folder: string) => Promise<T>): Promise<T>;
  /** Keeps a copy, under a name that is made safe and free. */
  keep(path: string, name: string, isForOwner: boolean): Promise<KeptFile>;
}

/** What the engine is handed by whoever runs it. It has no other way to the owner, the vault or the database. */
export interface Host {
  mayAct(origin: string): Promise<boolean>;
  /** The real path of a file that may be uploaded, or why it may not. */
  uploadPath(path: string): Promise<{ path: string } | { problem: string }>;
  files: FilePlace;
  /** Given only to a sign-in. */
  secret?(name: SecretName, origin: string): Promise<Secret>;
  /** Tells whether an earlier run has returned the row of this list that has a key. */
  delivered?(list: string): Promise<(key: string) => boolean>;
  /** `isSuspicious` says that a step has failed or found nothing, so that a hint is enough. */
  isSignedOut?(isSuspicious: boolean): Promise<boolean>;
  /** Gives the page to the owner until `isOver`. Without it, puzzles are not looked for. */
  handOver?(why: string, isOver: () => Promise<boolean>): Promise<void>;
  /** Another address to open in place of this one. */
  addressFor?(url: string): string;
  /** The last thing before a write. `send` may be answered only once the intent is on disk. */
  beforeWrite(step: Step, fields: FieldToSend[]): Promise<'send' | 'hold'>;
}

/** A field that a step has dealt with since the last write. */
export interface Filled {
  step: StepOf<'fill'>;
  /** The input that its value came from. */
  input?: string;
  label: string;
  /** Where its target was looked for. */
  scope: Pick<Execution, 'values' | 'line'>;
  /** Absent when the step was skipped for want of a value. */
  held?: Handle & { identity: string; value: Reading; original: Reading; isSearch: boolean; isFile: boolean };
}

/** What is known of a collected list besides its rows. */
export interface CollectedList {
  step: StepOf<'collect'>;
  /** Why it was left before its end. */
  stopped?: string;
  /** For `only_new`: the key of each row. */
  keys: string[];
  /** The rows that an `each` could not do. */
  failures: { index: number; message: string }[];
  /** Finds the row at an index again on the page. */
  testOf(index: number): RowTest | undefined;
  way: Step[];
}

/** One pass through a list of steps: a run, a testing point, a read-back or a sign-in. */
export interface Execution {
  session: Session;
  host: Host;
  /** Parameters, and what has been collected so far. */
  values: Values;
  collected: Values;
  /** Which of the values the caller gives. */
  inputNames?: string[];
  filled: Filled[];
  /** How long a step waits for its target on an idle page. */
  patienceMs: number;
  lists: Map<string, CollectedList>;
  /** The steps that led to the page, from the last address that was opened. None of them writes. */
  way: Step[];
  /** When the last of them began. */
  arrivedAt: number;
  /** A list has been paged through, so the page is no longer the one that the way leads to. */
  hasLeftListStart?: boolean;
  /** The order of day and month that the last collected dates proved. */
  dateOrder?: DateOrder;
  memory?: Memory;
  /** Inside `each`: the current element, as `lines[0]`, and the line of the form that it goes into. */
  item?: string;
  line?: Line;
  /** Targets are meant in the row of a list that has been pinned in the page. */
  isInRow?: boolean;
  /** A one-off field workflow, whose words nobody has tried on this page. */
  isLoose?: boolean;
  /** Whether the page's only box to type in may be taken for a field that nothing names. */
  mayFallBack?: boolean;
  /** The element that a step has last found. */
  located?: Match & Handle;
  /** What the current step calls. */
  call?: ToolCall;
  /** Whether a call that does not say that it writes may turn out to. */
  mayCallWriters?: boolean;
  /** The buttons of the writes to come. A puzzle beside one of them is part of the form, and not a wall. */
  writeTargets?: Target[];
  /** The document whose puzzle the owner has dealt with. */
  solvedIn?: string;
  /** What was done on the way, beyond the step itself. */
  asides: string[];
  /** Teaching looks for a field even when it has no value to put in. */
  isTeaching?: boolean;
  /** The heading of the column in which the last `row` was found. */
  rowColumn?: string;
  /** A read-back counts the rows that pass a check, where a run would refuse twins. */
  rowsPassing?: number[];
}

export function newExecution(session: Session, host: Host, values: Values, patienceMs: number): Execution {
  return {
    session,
    host,
    values: { ...values },
    collected: {},
    filled: [],
    asides: [],
    lists: new Map(),
    way: [],
    arrivedAt: 0,
    patienceMs,
  };
}

/** Does what a step was prepared for, and says what was seen. */
export type Action = () => Promise<string>;

/** Finds all that a step needs without changing anything, so that a write can still be held back. */
export type Preparation<Kind extends Step['do']> = (execution: Execution, step: StepOf<Kind>) => Promise<Action>;

export type RunStep = (execution: Execution, step: Step) => Promise<unknown>;
