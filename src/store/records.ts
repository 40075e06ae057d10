import type { Evidence } from '../decide/evidence.js';
import type { Findings, Lesson } from '../decide/lessons.js';
import type { Ending } from '../decide/list-end.js';
import type { Verified, Written } from '../decide/verdict.js';
import type { Definition } from '../definition/definition.js';
import type { Parameter, Values } from '../definition/inputs.js';
import type { FieldError } from '../definition/parameters.js';
import type { Locale } from '../definition/patterns.js';
import type { Step } from '../definition/steps.js';
import type { CollectedList } from '../engine/execution.js';
import type { FieldToSend } from '../engine/host.js';
import type { RowMark } from '../engine/lists/row-identity.js';
import type { Healed } from '../engine/memory.js';
import type { ReceiptFacts } from '../engine/receipt.js';
import type { SignInRecipe } from '../engine/sign-in/recipe.js';
import type { Method, Miss } from '../injected/strategies.js';

/** The shapes of what is stored in text and jsonb columns. Changing one needs a migration. */

export const RIGHTS = ['run', 'teach', 'answer'] as const;
export type Right = (typeof RIGHTS)[number];

export const BROWSER_CHOICES = ['managed', 'own'] as const;
export type BrowserChoice = (typeof BROWSER_CHOICES)[number];

/** All that makes an account, but its name and secrets. */
export interface AccountPlan {
  sign_in: SignInRecipe;
  origin: string;
  origins: string[];
  browser?: BrowserChoice;
  by_hand?: boolean;
  allow_http?: boolean;
}

export type RequestKind =
  | 'access'
  | 'approval'
  | 'change'
  | 'chrome'
  | 'code'
  | 'grant'
  | 'origin'
  | 'publish'
  | 'resend'
  | 'restore'
  | 'secret'
  | 'site_tool'
  | 'takeover';
export type RequestStatus = 'pending' | 'approved' | 'rejected' | 'expired' | 'withdrawn';

export type RecipientName = 'telegram' | 'webhook';

export type CatalogChange = { action: 'remove' } | { action: 'revert'; revision: number };

/** A WBT that the assistant has made of its calls. */
export interface NewWbt {
  action: 'publish';
  definition: Definition;
}

export const MISSED_CHOICES = ['skip', 'run'] as const;
export const NOTIFY_CHOICES = ['failures', 'changes', 'always'] as const;

/** All that is chosen of a schedule, but its WBT. */
export interface SchedulePlan {
  cron: string;
  time_zone: string;
  parameters: Record<string, unknown>;
  if_missed: (typeof MISSED_CHOICES)[number];
  notify: (typeof NOTIFY_CHOICES)[number];
}

export type ScheduleChange = ({ action: 'schedule' } & SchedulePlan) | { action: 'unschedule'; schedule_id: string };

/** `missed`: the server was not there in time. `skipped`: the schedule's last run had not ended. */
export type FiringFate = 'started' | 'missed' | 'skipped';
export type FiringNews = 'missed' | 'skipped' | 'failed' | 'succeeded' | 'changed';

/** A page of a sign-in, a puzzle in place of a page, or one in a form that is being filled. */
export type HeldPlace = 'sign_in' | 'wall' | 'form';

/** A token, a console login, an extension, Telegram or the webhook. */
export interface Connection {
  name: string;
  label: string;
}

/** Why a write may have been sent after a restored backup: the site has a record like it, or could not be searched. */
export type ResendReason = 'alike' | 'unknown';

/** What the site made of a code. `unseen`: the sign-in ended, or came to something else, without showing that. */
export interface CodeVerdict {
  fate: 'taken' | 'refused' | 'unseen';
  message: string;
}

export interface RequestSubject {
  run_id?: string;
  wbt?: string;
  wbt_id?: string;
  revision?: number;
  change?: CatalogChange | ScheduleChange | NewWbt;
  parameters?: Values;
  /** Of an approval of a loop: the rows that it would write. */
  rows?: { row: number; label: string; values: Parameter }[];
  /** Of an approval: steps have gone by the parameters, so these can no longer be changed. */
  has_begun?: true;
  draft_id?: string;
  /** Of a `chrome` request: the schedule that waits. */
  schedule_id?: string;
  account?: string;
  origins?: string[];
  /** Of a `takeover` in which the owner shows a chore: where they do so. */
  demonstration?: 'window' | 'live_view';
  /** They show one field only. */
  is_of_field?: true;
  /** Of a request for which a worker holds a page open: that worker, and what the page is. */
  held?: { by: string; place: HeldPlace };
  /** Of a `code` request that has been answered. */
  code_verdict?: CodeVerdict;
  /** For an account that does not exist yet, or that is to change. */
  plan?: AccountPlan;
  /** Of a `site_tool` request: the call, what the site says of the tool, and the page that offers it. */
  call?: { tool: string; input: Record<string, unknown>; description: string; page: string; cautions: string[] };
  /** Of the draft or the site's tool that the owner was shown. */
  fingerprint?: string;
  /** Of a site's tool: a digest of what its page held, and the read-only calls that led to that. */
  page_state?: { digest: string; calls: PastCall[] };
  /** Of a `change` that would store a sealed text: the `secret` request that it answers, and the text. */
  sealed_for?: string;
  sealed?: string;
  /** Of the requests that follow from a restore: when its backup was taken. */
  backup_at?: string;
  /** Of an `access` request: who is suspended. */
  connections?: Connection[];
  /** Of a `resend` request: why it is asked, and the `restore` request whose approval ends such questions. */
  resend?: { reason: ResendReason; restore_id: string };
  batch_id?: string;
}

export type FinalStatus =
  | 'succeeded'
  | 'previewed'
  | 'invalid_input'
  | 'validation_error'
  | 'submit_error'
  | 'not_found'
  | 'ambiguous'
  | 'broken'
  | 'unknown'
  | 'denied'
  | 'cancelled'
  | 'failed';
export type RunStatus = 'queued' | 'running' | 'waiting' | FinalStatus;

/** A call that a site's page has had. */
export interface PastCall {
  hash: string;
  tool: string;
  input: Record<string, unknown>;
  isReadOnly: boolean;
}

/** What shows a write. It is begun with the intent, so one in doubt has the time and the values at least. */
export interface Receipt extends ReceiptFacts {
  at: string;
}

export interface WriteRecord {
  step_id: string;
  written: Written;
  /** Of a part: its row, from 1, and its run. */
  row?: number;
  run_id?: string;
  /** A part keeps its own. Its run has a copy of the latest. */
  receipt?: Receipt;
}

/** Where a run goes on from, so that a new sign-in, a pause or a corrected call repeats no write. */
export interface Checkpoint {
  /** Its own latest write, and the page that this led to. */
  after_step_id?: string;
  url?: string;
  /** What that page held, where it had stayed through the write. */
  held?: FieldToSend[];
  collected: Values;
  message?: string;
  verified?: Verified;
  /** Of its latest loop, for its outcome. `has_gaps`: a row was held back, since another run has it. */
  rows?: RowReport[];
  has_gaps?: boolean;
  /** The latest step since then that runs parts. */
  parts?: {
    step_id: string;
    is_done?: true;
    /** The steps that bring back the page that was left for it, if any can. */
    route?: Step[];
    /** The numbers of the rows that the owner has approved. */
    approved?: number[];
  };
  /** What takes its place if the write that is in doubt turns out to be saved. */
  if_saved?: Checkpoint;
}

/** A collected list as later steps need it, in whichever session. That of a used WBT is named `NAME.LIST`. */
export interface KeptList extends Omit<CollectedList, 'testOf' | 'markOf'> {
  marks?: (RowMark | null)[];
}

/** Whose memory of rows an `only_new` goes by, and what the names of its lists begin with there. */
export interface DeliveryScope {
  wbt_id: string;
  prefix: string;
}

/** A run's place in another: it is the WBT of a `use`, or one row of a loop. */
export interface Part {
  step_id: string;
  scope?: DeliveryScope;
  row?: {
    number: number;
    /** The steps to the page on which it begins. A `collect` among them stands for going to the row with the `mark`. */
    route?: Step[];
    mark?: RowMark;
    /** What `only_new` is to remember once it is done. */
    delivery?: { wbt_id: string; list: string; key: string };
  };
}

/** What became of one row of a loop that writes. */
export interface RowReport {
  row: number;
  label: string;
  status: RunStatus | 'not_sent';
  written: Written;
  run_id?: string;
  message?: string;
  /** Where it collected lists. */
  complete?: boolean;
  /** What its steps collected. A row of a collected list has that in the run's `data` instead. */
  data?: Values;
}

/** What a run has seen of its site. It is learnt once it is known whether the last write was saved. */
export interface RunLessons {
  writes: (Lesson & { isInDoubt?: boolean })[];
  findings: Findings;
  /** Digests of the operations that steps sent undeclared, and that may or may not save. */
  unclear: string[];
  locale?: Locale;
}

/** Marks a run as a draft's test submission, until that draft is published. */
export interface TestSubmission {
  draft_id: string;
  /** A digest of the form and its values. */
  key: string;
  /** The step's target and key. */
  button: string;
  /** What followed the click, so that it can be judged again when the step is changed. */
  evidence?: Evidence;
  lesson?: Lesson;
  collected?: Values;
}

/** A run's place in one attempt at an extraction plan. It also has one in each later attempt for which it stands in. */
export interface PlanStep {
  attempt: string;
  client: string;
  /** A digest of the plan. */
  plan: string;
  position: number;
  /** When the attempt began, in milliseconds. */
  at: number;
  hasWorked?: true;
}

export interface ActionReport {
  type: string;
  target?: string;
  success: boolean;
  message: string;
}

/** What a field workflow adds to its outcome. */
export interface WorkflowReport {
  success: boolean;
  field_filled: boolean;
  field_selector: string | null;
  detection_method: Method | null;
  confidence: number;
  misses: Miss[];
  guessed?: true;
  actions_executed: ActionReport[];
  execution_time: number;
  tab_id?: string;
}

/** How a list ended: by what its end was proven, or why it is not whole. */
export interface ListReport extends Pick<Ending, 'end' | 'message' | 'total'> {
  name: string;
  rows: number;
}

/** How a run ended. */
export interface Outcome extends Partial<WorkflowReport> {
  status: FinalStatus;
  message: string;
  /** Of a step that failed: the facts in `message`, without the step's sentence and the advice for an agent. */
  seen?: string;
  verified?: Verified;
  /** The write was made after a restored backup was taken, and not by this run. */
  repeated?: true;
  step_id?: string;
  data?: Values;
  /** Where lists were collected: whether each was read to its end, and each of its rows was done. */
  complete?: boolean;
  lists?: ListReport[];
  /** Of its latest loop that writes. Rows that an earlier run has done are left out. */
  rows?: RowReport[];
  errors?: FieldError[];
  candidates?: string[];
  preview?: FieldToSend[];
  healed?: Healed[];
  /** Where a site's own tool was called. */
  notice?: string;
  next?: string;
}
