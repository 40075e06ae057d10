import type { ErrorCode } from '../../base/errors.js';
import type { FailureDetails } from '../../engine/failure.js';
import type { RequestView } from '../../requests/requests.js';
import type { Dispatcher } from '../../runs/dispatcher.js';
import type { Run } from '../../store/runs.js';
import type { CreatorArguments } from './arguments.js';
import type { DraftBrowser } from './draft-browser.js';
import type { Guidance, Setback } from './guidance.js';
import type { DraftAccess } from './permission.js';

/** One testing point. */
export interface Check {
  step_id: string;
  ok: boolean;
  tested: string;
  seen: string;
  /** The page's address, after a step that leads on or fails. */
  url?: string;
  /** The first row of a list that was collected, as JSON. */
  first_row?: string;
  last_row?: string;
}

/** What an action returns. Each adds keys of its own, such as `page` or `proposal`. */
export interface ActionResult
  extends Record<string, unknown>,
    Pick<FailureDetails, 'nearest' | 'candidates' | 'errors'> {
  ok: boolean;
  /** The code of an error in the call itself, as opposed to a testing point that failed. */
  error?: ErrorCode;
  message?: string;
  request?: RequestView;
  /** The call goes on, and `status` waits for its reply. */
  running?: true;
  /** Of `look`: the page asks for a sign-in, or offers one. */
  sign_in?: 'form' | 'entrance';
  /** Of `look`: the page is still the form, and not the one that a run would have come to. */
  after_unsent_submit?: true;
  drafts?: { draft_id: string; name: string; steps: number; used_at: string }[];
  /** The change that `undo` took back had sent a test submission, which stays on the site. */
  leaves_submission?: true;
  guidance?: Guidance;
  /** What to do next, in words for an agent. */
  next: string;
  /** A JPEG in base64; it travels beside the reply, not in it. */
  image?: string;
}

export interface CreatorReply extends ActionResult {
  draft_id?: string;
  checks: Check[];
}

/** One call to the creator, and all that it works with. */
export interface ActionContext extends DraftAccess {
  dispatcher: Dispatcher;
  draftBrowser: DraftBrowser;
  /** The runs of the draft's test submissions, by their keys. */
  submissions: Map<string, Run>;
  /** The testing points of this call so far. They are reported however it ends. */
  checks: Check[];
  /** The last step that a failed call has added all the same, because it wrote. */
  keptThrough?: string;
}

export type Action = (context: ActionContext, args: CreatorArguments) => Promise<ActionResult>;

/** Ends a call at a testing point that did not pass. */
export class FailedCheck extends Error {
  constructor(
    readonly guidance: Setback,
    readonly details: FailureDetails,
  ) {
    super('A testing point failed.');
  }
}
