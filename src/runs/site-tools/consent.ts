import { type Caller, clientInWords, OWNER } from '../../access/caller.js';
import { fingerprint } from '../../base/json.js';
import { clip, quote, quoteAll, squeeze } from '../../base/text.js';
import type { PageTool } from '../../browser/page-tools.js';
import { StepFailure } from '../../engine/failure.js';
import type { Question } from '../../requests/requests.js';
import type { Db } from '../../store/database.js';
import type { PastCall } from '../../store/records.js';
import { latestOnTopic, type OwnerRequest } from '../../store/requests.js';
import type { Run } from '../../store/runs.js';
import { type Share, setAlways } from '../../store/shared-sites.js';
import { startApproved } from '../approvals.js';
import type { Dispatcher } from '../dispatcher.js';
import { callOf } from './call.js';
import { isRepeatable } from './page-history.js';

/** The owner's word on a tool that the site does not mark as read-only. */

/** What is about to be called. */
export interface ToolUse {
  share: Share;
  tool: PageTool;
  page: string;
  /** What is selected or entered on it, and the calls that it has had. */
  chosen: string[];
  history: readonly PastCall[];
}

const MOST_NAMED = 8;

function stateOf({ chosen, history }: ToolUse): string {
  return fingerprint([chosen, history.map(({ hash }) => hash)]);
}

export function isAlwaysAllowed({ always }: Share, tool: PageTool): boolean {
  return always.some((entry) => entry.tool === tool.name && entry.digest === fingerprint(tool));
}

function questionFor(run: Run, use: ToolUse, hasLapsed: boolean): Question {
  const { share, tool, page, chosen, history } = use;
  const earlier = history.slice(-3).map((call) => `${call.tool} ${clip(JSON.stringify(call.input), 200)}`);
  const { input, follows } = callOf(run);
  const description = clip(squeeze(tool.description), 500);
  const cautions = [
    ...(hasLapsed ? ['The site has changed this tool since you allowed it always.'] : []),
    ...(follows ? [`It was called already for the same plan, with other input, in run ${follows}.`] : []),
    ...(chosen.length > 0 ? [`Selected on the page: ${quoteAll(chosen.slice(0, MOST_NAMED))}.`] : []),
    ...(earlier.length > 0 ? [`The last calls on this page: ${earlier.join('; ')}.`] : []),
  ];
  const sentences = [
    `${clientInWords(run.client)} wants to call the tool ${quote(tool.name)} of ${page}${share.account ? ` as "${share.account}"` : ''}, with ${JSON.stringify(input)}.`,
    `It may change something there. The site describes it as ${JSON.stringify(description)}.`,
    ...cautions,
  ];
  const subject = {
    run_id: run.id,
    account: share.account ?? undefined,
    origins: [share.origin],
    call: { tool: tool.name, input, description, page, cautions },
    fingerprint: fingerprint(tool),
    page_state: { digest: stateOf(use), calls: isRepeatable(history) ? [...history] : [] },
  };
  return { kind: 'site_tool', topic: run.id, client: run.client, message: sentences.join(' '), subject };
}

/** The calls that bring a page which has been closed since back to what the owner was asked about. */
export async function callsBeforeAsking(db: Db, run: Run): Promise<PastCall[]> {
  const asked = await latestOnTopic(db, run.id);
  return (asked?.status === 'approved' && asked.subject.page_state?.calls) || [];
}

/** What the owner has to be asked first, if anything. A yes holds for the tool, the page with its selection, and the account that they were shown. */
export async function openQuestion(db: Db, run: Run, use: ToolUse): Promise<Question | undefined> {
  const { share, tool, page } = use;
  if (run.client === OWNER.name) return undefined;
  const asked = await latestOnTopic(db, run.id);
  if (asked?.status === 'approved') {
    const { call, account = null, fingerprint: digest, page_state } = asked.subject;
    const isSamePage = call?.page === page && page_state?.digest === stateOf(use);
    if (digest === fingerprint(tool) && isSamePage && account === share.account) return undefined;
    throw new StepFailure(
      'failed',
      'The tool or its page has changed since the owner was asked, so it was not called. Make no other call there while one waits.',
    );
  }
  const isAllowed = isAlwaysAllowed(share, tool);
  if (isAllowed && !callOf(run).follows) return undefined;
  const hasLapsed = !isAllowed && share.always.some((entry) => entry.tool === tool.name);
  if (hasLapsed) await db.transaction((transaction) => setAlways(transaction, share.origin, tool.name));
  return questionFor(run, use, hasLapsed);
}

export function allowCall(
  dispatcher: Dispatcher,
  request: OwnerRequest,
  caller: Caller,
  isAlways: boolean,
): Promise<void> {
  return startApproved(dispatcher, request, caller, isAlways ? 'always' : 'approve', async (db, run) => {
    if (isAlways) await setAlways(db, run.site, callOf(run).tool, request.subject.fingerprint);
  });
}
